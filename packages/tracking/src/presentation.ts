// What a study declares about its results, as data, so that a report needs none of its code.
import { z } from 'zod';

export const metricSchema = z.object({
  /** With its unit: "SI-SNR (dB)". */
  label: z.string(),
  better: z.enum(['higher', 'lower']),
  /** The smallest difference that matters. */
  leastEffect: z.number().optional(),
  /** It comes from a clock, so no second run gives the same value. */
  timed: z.boolean().optional(),
  /** Two more values that a trial returns: the ends of its own 95% interval, as from counting errors. */
  bounds: z.tuple([z.string(), z.string()]).optional(),
});
export type Metric = z.infer<typeof metricSchema>;

/**
 * A sentence made testable: one row of a table is better than another, on a metric. Two series are
 * compared by their means over the points that both have.
 */
export const claimSchema = z.object({
  statement: z.string(),
  better: z.string(),
  than: z.string(),
  on: z.string(),
  /** Whose claim it is, and what of the method or the data is a reconstruction. */
  note: z.string().optional(),
  /** The claim is the study's own, and not its paper's. */
  ours: z.boolean().optional(),
});
export type Claim = z.infer<typeof claimSchema>;

/** The paper behind a study. */
export const paperSchema = z.object({
  citation: z.string(),
  /** Where the study does not follow it, or fills a gap in it. */
  departures: z.array(z.object({ what: z.string(), why: z.string() })),
});
export type Paper = z.infer<typeof paperSchema>;

/** The artifacts that mean something to siglab itself. */
export const artifactNames = {
  model: 'model.safetensors',
  sharedResult: 'shared.bin',
  array: (name: string) => `${name}.array.safetensors`,
};
