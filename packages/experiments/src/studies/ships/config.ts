import { shipSourceSchema } from '@siglab/datasets';
import { shipFeatureSettings } from '@siglab/dsp';
import { shipClassifierSchema } from '@siglab/models';
import { z } from 'zod';
import { memoryLimit, trainingSchema } from '../../training/index.ts';
import { spectraSchema } from './spectra/settings.ts';

const share = z.number().min(0).max(1);
const shares = z.array(share).min(1).max(20);

const decomposition = shipFeatureSettings.shape.decomposition
  .unwrap()
  .default('bands')
  .describe('what splits the band into modes; none gives classic DEMON');

/** All that turns audio into logits. A saved model carries it. */
export const recogniserSchema = z.object({
  features: shipFeatureSettings.extend({ decomposition }).prefault({}),
  withLogMel: z.boolean().default(true).describe('adds the log-mel spectrum as one more channel'),
  network: shipClassifierSchema.prefault({}),
});
export type RecogniserSettings = z.infer<typeof recogniserSchema>;

const lossSchema = z.object({
  kind: z
    .enum(['crossEntropy', 'focal', 'balancedFocal', 'logitAdjusted', 'adjustable', 'tuned'])
    .default('logitAdjusted')
    .describe('adjustable is ACBFL at the β and q below; tuned chooses them by cross-validation'),
  gamma: z.number().min(0).max(10).default(2).describe('γ: how far easy examples are discounted'),
  beta: share.default(0.999).describe('β: 0 weighs classes alike, and 1 by their inverse counts'),
  q: share.default(0.5).describe('q: 0 is cross-entropy, and 1 is focal loss'),
  betas: shares.default([0.9, 0.99, 1]).describe('the values of β that tuning tries'),
  qs: shares.default([0, 0.5, 1]).describe('the values of q that it tries with each'),
});
export type LossSettings = z.infer<typeof lossSchema>;

const settingsSchema = z.object({
  task: z
    .enum(['audio', 'deepshipAudio', 'deepship', 'shaft'])
    .default('audio')
    .describe('audio learns from `data`; the others are fixed benchmarks, which ignore it'),
  ...shipSourceSchema.shape,
  split: z
    .enum(['vessel', 'recording', 'segment'])
    .default('vessel')
    .describe('what is never on both sides; all but vessel inflate the scores'),
  shuffleLabels: z.boolean().default(false).describe('deals the classes to the vessels at random'),
  ...recogniserSchema.shape,
  loss: lossSchema.prefault({}),
  stretch: z
    .number()
    .min(0)
    .max(0.5)
    .default(0.25)
    .describe('the most by which a training example is made to seem faster or slower'),
  innerFolds: z
    .int()
    .min(2)
    .max(20)
    .default(5)
    .describe('of the training data, to tune and calibrate'),
  calibrate: z.boolean().default(true).describe('fits probabilities on those, and saves a model'),
  embed: z.boolean().default(false).describe('maps the deep features with t-SNE'),
  training: trainingSchema.prefault({}),
  spectra: spectraSchema.prefault({}),
});
export type ShipsConfig = z.infer<typeof settingsSchema>;

export const shipsSchema = settingsSchema.superRefine(
  memoryLimit(
    ({ training, features, network }: ShipsConfig) =>
      8 * training.batch * features.bins * Math.max(...network.channels),
    'features.bins or network.channels',
  ),
);
