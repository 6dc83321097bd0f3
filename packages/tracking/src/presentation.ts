import { z } from 'zod';

/** The data behind a result. */
export const dataSourceSchema = z.object({
  /** Printed with every table, so generated data must say that it is. */
  name: z.string(),
  /** Changes whenever the data does. */
  digest: z.string(),
  /** A caveat, or how to get better data. */
  note: z.string().optional(),
});
export type DataSource = z.infer<typeof dataSourceSchema>;

export const metricSchema = z.object({
  /** With its unit: "SI-SNR (dB)". */
  label: z.string(),
  better: z.enum(['higher', 'lower']),
});
export type Metric = z.infer<typeof metricSchema>;

/** One of the arrays that a row's first seed saved. */
const panel = z.object({ label: z.string(), row: z.string(), array: z.string() });

export const figureSchema = z.discriminatedUnion('kind', [
  /** A logged value against the step: a line for each row and seed that logged it. */
  z.object({
    kind: z.literal('curves'),
    title: z.string(),
    history: z.string(),
    label: z.string(),
  }),
  /** Panels of points on shared, equal axes. Each array is [points, 2]. */
  z.object({
    kind: z.literal('scatter'),
    title: z.string(),
    x: z.string(),
    y: z.string(),
    panels: z.array(panel),
  }),
  /** A strip of images for each panel. Each array is [images, height, width], black 0, white 1. */
  z.object({ kind: z.literal('images'), title: z.string(), panels: z.array(panel) }),
]);
export type Figure = z.infer<typeof figureSchema>;
