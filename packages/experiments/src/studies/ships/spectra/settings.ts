import { z } from 'zod';

export const spectraSchema = z.object({
  classifier: z
    .enum(['largestClass', 'logisticRegression', 'svm', 'shapeViews', 'allViews'])
    .default('allViews')
    .describe('for the deepship task'),
  estimator: z.enum(['harmonicSum', 'demon']).default('demon').describe('for the shaft task'),
  looks: z
    .number()
    .min(1)
    .default(1)
    .describe('an answer needs this many times the evidence, as after a search of so many bands'),
});
export type SpectraSettings = z.infer<typeof spectraSchema>;
