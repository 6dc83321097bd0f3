import { type RadioSignal, radioSignalSchema } from '@siglab/datasets';
import { z } from 'zod';
import { memoryLimit, modelFormat, trainingSchema } from '../../training/index.ts';
import { floatsPerSample, networkSettings } from './networks.ts';
import { receiverNames, receiverSchema } from './receivers/index.ts';
import { offAirSchema } from './receivers/off-air.ts';

const { amplitudes, delayGapSymbols, offsetGapCyclesPerSymbol } = radioSignalSchema.shape;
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
    trainingSnrSpreadDb: z
      .number()
      .min(0)
      .max(40)
      .optional()
      .describe("draws each training frame's SNR from within this of trainingSnrDb"),
    testSnrDb: snrDb.describe('in the test'),
    testAmplitudes: amplitudes.unwrap().optional().describe('signal.amplitudes, in the test alone'),
    testDelayGapSymbols: delayGapSymbols.describe('signal.delayGapSymbols, in the test alone'),
    testOffsetGapCyclesPerSymbol: offsetGapCyclesPerSymbol.describe(
      'signal.offsetGapCyclesPerSymbol, in the test alone',
    ),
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
    .enum(['network', 'untrained', ...receiverNames])
    .default('network')
    .describe(
      'a trained separator, one with its starting weights, or a receiver that does not learn',
    ),
  signal: radioSignalSchema.prefault({}),
  frames: framesSchema.prefault({}),
  ...networkSettings,
  receiver: receiverSchema.prefault({}),
  offAir: offAirSchema,
  loss: z
    .enum(['split', 'complex'])
    .default('split')
    .describe('SI-SNR of I and of Q, as in the paper, or of the complex signal'),
  training: trainingSchema.prefault({}),
  timed: z
    .boolean()
    .default(false)
    .describe('also measure frameMs, which no rerun repeats exactly'),
  shareTraining: z
    .boolean()
    .default(false)
    .describe('train once, in a run of its own, for all trials that differ only in their test'),
});
export type RadioConfig = z.infer<typeof settingsSchema>;

/** The unrolled receiver holds a Fourier matrix of a frame's symbols, and a recurrence is unrolled. */
const longestFrames: Partial<Record<RadioConfig['architecture'], number>> = {
  unrolled: 1024,
  gru: 1024,
  dprnn: 4096,
};

export const radioConfigSchema = settingsSchema
  .superRefine(memoryLimit(floatsInStep, "frames.trainingSymbols or the network's size"))
  .superRefine(({ method, architecture, frames }, context) => {
    const limit = longestFrames[architecture] ?? Infinity;
    if (method !== 'network' || frames.trainingSymbols <= limit) return;
    context.addIssue({
      code: 'custom',
      path: ['frames', 'trainingSymbols'],
      message: `The ${architecture} network takes frames of ${limit} symbols at most. Lower it.`,
    });
  });

/** A mixture, two sources, two estimates, and the network's features. */
function floatsInStep(config: RadioConfig): number {
  const { signal, frames, training } = config;
  const samples = training.batch * frames.trainingSymbols * signal.samplesPerSymbol;
  return samples * (10 + floatsPerSample(config));
}

export function signalName({ modulations, protocol }: RadioSignal): string {
  return `generated ${modulations.join(' + ')}, ${protocol} protocol`;
}

/** The signal of the test frames. */
export function testSignal({ signal, frames }: RadioConfig): RadioSignal {
  return {
    ...signal,
    amplitudes: frames.testAmplitudes ?? signal.amplitudes,
    delayGapSymbols: frames.testDelayGapSymbols ?? signal.delayGapSymbols,
    offsetGapCyclesPerSymbol:
      frames.testOffsetGapCyclesPerSymbol ?? signal.offsetGapCyclesPerSymbol,
  };
}

export const modelSchema = z.object({ signal: radioSignalSchema.prefault({}), ...networkSettings });
export const radioModel = modelFormat('radio', modelSchema);
