// What a study declares about its results, as data, so that a report needs none of its code.
import { z } from 'zod';

export const metricSchema = z.object({
  /** With its unit: "SI-SNR (dB)". */
  label: z.string(),
  better: z.enum(['higher', 'lower']),
  /** The smallest difference that matters. */
  leastEffect: z.number().optional(),
});
export type Metric = z.infer<typeof metricSchema>;

/** One of the arrays that a row's first run saved. */
const panelSchema = z.object({ label: z.string(), row: z.string(), array: z.string() });
export type Panel = z.infer<typeof panelSchema>;

const title = z.string();
const panels = z.array(panelSchema);

export const figureSchema = z.discriminatedUnion('kind', [
  /** A logged value against the step: a line for each run that logged it. */
  z.object({ kind: z.literal('curves'), title, history: z.string(), label: z.string() }),
  /** Panels of points on shared, equal axes. Each array is [points, 2]. */
  z.object({ kind: z.literal('scatter'), title, x: z.string(), y: z.string(), panels }),
  /** A strip of images for each panel. Each array is [images, height, width], black 0, white 1. */
  z.object({ kind: z.literal('images'), title, panels }),
]);
export type Figure = z.infer<typeof figureSchema>;

/** A sentence made testable: one row of a table is better than another, on a metric. */
export const claimSchema = z.object({
  statement: z.string(),
  better: z.string(),
  than: z.string(),
  on: z.string(),
  /** Whose claim it is, and what of the method or the data is a reconstruction. */
  note: z.string().optional(),
});
export type Claim = z.infer<typeof claimSchema>;

/** The artifacts that mean something to siglab itself. All are safetensors files. */
export const artifactNames = {
  model: 'model.safetensors',
  array: (name: string) => `${name}.array.safetensors`,
};
