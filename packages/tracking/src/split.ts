import { z } from 'zod';

/** One of `count` parts, counted from 0. */
const foldSchema = z.object({ index: z.int(), count: z.int() });
export type Fold = z.infer<typeof foldSchema>;

/** What a trial is scored on. A trial with no split is scored on the study's own test data. */
export const splitSchema = z.object({
  /** This fold takes the place of the study's test data. */
  outer: foldSchema.optional(),
  /** The trial is scored on this fold of its training data, and never sees the test data. */
  inner: foldSchema.optional(),
  stratified: z.boolean(),
  grouped: z.boolean(),
});
export type Split = z.infer<typeof splitSchema>;
