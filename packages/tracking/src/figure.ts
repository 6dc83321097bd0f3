// Figures, as data. A label names its unit: "depth (m)".
import { z } from 'zod';

const label = z.string();
const option = z.boolean().optional();

/** With `x` or `y` alone, a line across the plot; with both, a point. In the axes' units. */
const markSchema = z.object({
  x: z.number().optional(),
  y: z.number().optional(),
  /** Written beside a line. Points of one label share an entry in the legend. */
  label: label.optional(),
});
export type Mark = z.infer<typeof markSchema>;

/** What is saved with an array, so that it can be drawn on its real axes. */
export const annotationsSchema = z.object({
  /** Where the first and the last sample lie or, for lines, every sample. By default 0, 1, 2… */
  x: z.array(z.number()).readonly().optional(),
  y: z.array(z.number()).readonly().optional(),
  /** In a heat map, the label of this array's own colour bar. */
  colour: label.optional(),
  /** Of the lines, or of the classes. */
  names: z.array(z.string()).readonly().optional(),
  marks: z.array(markSchema).readonly().optional(),
});
export type Annotations = z.infer<typeof annotationsSchema>;

/** One of the arrays that a row's first run saved. */
const panelSchema = z.object({ label, row: z.string(), array: z.string() });
export type Panel = z.infer<typeof panelSchema>;

const figure = <Kind extends string, Shape extends z.ZodRawShape>(kind: Kind, shape: Shape) =>
  z.object({ kind: z.literal(kind), title: z.string(), ...shape });
const panels = z.array(panelSchema);
const range = z.tuple([z.number(), z.number()]).optional();

export const figureSchema = z.discriminatedUnion('kind', [
  /** A logged value against the step: a line for each run that logged it. */
  figure('curves', {
    history: z.string(),
    label,
    /** "training step" by default. */
    x: label.optional(),
    logY: option,
  }),
  /** A metric against the rows' `at`, with its interval: a line for each of their `series`. */
  figure('trend', {
    metric: z.string(),
    x: label,
    logX: option,
    logY: option,
    /** All by default. */
    series: z.array(z.string()).optional(),
  }),
  /** Each array is [samples] or [lines, samples]. A NaN is a gap. */
  figure('lines', {
    panels,
    x: label,
    y: label,
    logX: option,
    logY: option,
    /** Of y. */
    range,
    /** One chart for all the panels. */
    together: option,
    /** x runs down the page, as depth does. */
    downward: option,
  }),
  /** Each array is [y, x], and its first row is at the top. */
  figure('heat', {
    panels,
    x: label,
    y: label,
    colour: label,
    /** For signed values: blue through white, at zero, to red. */
    diverging: option,
    /** Of the colours. By default that of the values. */
    range,
    /** The share of the values that may saturate, such as 0.01 for a seismic section. */
    clip: z.number().optional(),
    /** A range of colours for each panel, in place of one for all. */
    ownScales: option,
    /** The arrays are [x, y], as traces × samples are. */
    transposed: option,
    /** The first row is at the bottom. */
    upward: option,
    /** A unit is as long along x as along y. */
    toScale: option,
  }),
  /** Each array is counts, [true class, predicted class], and is summed over the row's runs. */
  figure('confusion', { panels }),
  /** Each array is [points, 2], on shared and equal axes, or [points, 3] with a class from 0. */
  figure('scatter', { panels, x: label, y: label }),
  /** A strip of images for each panel. Each array is [images, height, width], black 0, white 1. */
  figure('images', { panels }),
]);
export type Figure = z.infer<typeof figureSchema>;
