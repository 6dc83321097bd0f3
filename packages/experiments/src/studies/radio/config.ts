import { radioSignalSchema } from '@siglab/datasets';
import { attentionSeparatorSchema } from '@siglab/models';
import { z } from 'zod';
import { memoryLimit, modelFormat, trainingSchema } from '../../training/index.ts';
import { receiverNames, receiverSchema } from './receivers/index.ts';

const snrDb = z.number().min(-20).max(100).default(20);

const framesSchema = z
  .object({
    trainingSymbols: z.int().min(8).max(65_536).default(32).describe("a training frame's length"),
    marginSymbols: z
      .int()
      .min(0)
      .max(64)
      .default(2)
      .describe('left out of the loss at each end of a training frame'),
    trainingSnrDb: snrDb.describe('in training and validation'),
    testSnrDb: snrDb.describe('in the test'),
    validation: z.int().min(1).max(10_000).default(32).describe('frames scored after each epoch'),
    test: z.int().min(1).max(1_000_000).default(1056).describe('frames scored at the end'),
    enoughErrors: z
      .int()
      .min(1)
      .optional()
      .describe('ends the test early, once so many bit errors lie in a tenth as many frames'),
  })
  .refine((frames) => 2 * frames.marginSymbols < frames.trainingSymbols, {
    path: ['marginSymbols'],
    error: 'The two margins leave nothing of a training frame. Lower it or raise trainingSymbols.',
  });

const settingsSchema = z.object({
  method: z
    .enum(['network', ...receiverNames])
    .default('network')
    .describe('a trained separator, or a receiver that does not learn'),
  signal: radioSignalSchema.prefault({}),
  frames: framesSchema.prefault({}),
  network: attentionSeparatorSchema.prefault({}),
  receiver: receiverSchema.prefault({}),
  loss: z
    .enum(['split', 'complex'])
    .default('split')
    .describe('SI-SNR of I and of Q, as in the paper, or of the complex signal'),
  training: trainingSchema.prefault({}),
});
export type RadioConfig = z.infer<typeof settingsSchema>;

export const radioConfigSchema = settingsSchema.superRefine(
  memoryLimit(floatsInStep, 'frames.trainingSymbols or network.channels'),
);

/** A mixture, two sources and two estimates; and for the backward pass, five maps of each unit. */
function floatsInStep({ signal, frames, network, training }: RadioConfig): number {
  const waveform = training.batch * frames.trainingSymbols * signal.samplesPerSymbol * 2;
  const map = (waveform / network.stride) * network.channels;
  return 5 * waveform + 5 * network.blocks * network.units * map;
}

export const radioModel = modelFormat(
  'radio',
  settingsSchema.pick({ signal: true, network: true }),
);
