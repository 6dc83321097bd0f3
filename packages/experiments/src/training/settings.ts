import { z } from 'zod';

/** The settings of the training loop. A study nests them in its config, as `training`. */
export const trainingSchema = z.object({
  steps: z.int().min(1).max(100_000_000).default(1000).describe('the budget, in batches'),
  batch: z.int().min(1).max(4096).default(32).describe('examples in one step'),
  optimiser: z.enum(['adam', 'sgd']).default('adam').describe('Adam, or SGD with momentum 0.9'),
  learningRate: z.number().positive().max(1000).default(1e-3).describe("the schedule's peak"),
  schedule: z
    .enum(['constant', 'cosine', 'halving'])
    .default('cosine')
    .describe('cosine falls to zero; halving acts after two epochs without improvement'),
  warmUp: z
    .number()
    .min(0)
    .max(0.5)
    .default(0.03)
    .describe('the share of the steps over which the cosine schedule rises'),
  weightDecay: z.number().min(0).max(10).default(0).describe('decoupled from the gradient'),
  clipNorm: z.number().min(1e-9).max(1e9).default(5).describe("the most for the gradient's norm"),
  epochs: z
    .int()
    .min(1)
    .max(10_000)
    .default(10)
    .describe('equal parts of the steps; each ends with validation and a checkpoint'),
  patience: z
    .int()
    .min(1)
    .max(10_000)
    .default(10)
    .describe('stop after this many epochs without improvement'),
});
export type TrainingSettings = z.infer<typeof trainingSchema>;
