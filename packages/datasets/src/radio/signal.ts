import { modulations } from '@siglab/dsp';
import { z } from 'zod';

const amplitude = z.number().min(1e-3).max(1e3);
const samplesPerSymbol = z.int().min(2).max(64);

/** The two co-frequency sources of Ma et al., eq. 1 and 2. Each option is off unless it is set. */
export const radioSignalSchema = z
  .strictObject({
    modulations: z
      .tuple([z.enum(modulations), z.enum(modulations)])
      .default(['QPSK', 'QPSK'])
      .describe('one for each source'),
    amplitudes: z.tuple([amplitude, amplitude]).default([1, 0.8]).describe('one for each source'),
    protocol: z
      .enum(['fixed', 'blind'])
      .default('fixed')
      .describe('one channel for all frames, or one drawn for each frame'),
    samplesPerSymbol: samplesPerSymbol.default(8).describe('of both sources'),
    rollOff: z.number().min(0.2).max(1).default(0.35).describe('of the root-raised-cosine pulse'),
    secondSamplesPerSymbol: samplesPerSymbol
      .optional()
      .describe('makes the second source slower than the first'),
    delayGapSymbols: z
      .number()
      .min(0)
      .lt(1)
      .optional()
      .describe("holds the second source's delay this far after the first's"),
    offsetGapCyclesPerSymbol: z
      .number()
      .min(-0.1)
      .max(0.1)
      .optional()
      .describe("holds the second source's carrier this far above the first's"),
    phaseNoiseRadians: z
      .number()
      .min(0)
      .max(1)
      .optional()
      .describe("the standard deviation of each carrier's random walk over one symbol"),
    echoDb: z.number().min(-60).max(0).optional().describe('gives each source an echo this strong'),
    echoDelaySymbols: z
      .number()
      .positive()
      .max(16)
      .optional()
      .describe('how late the echo is; one symbol unless set'),
  })
  .refine((signal) => (signal.secondSamplesPerSymbol ?? Infinity) >= signal.samplesPerSymbol, {
    path: ['secondSamplesPerSymbol'],
    error: 'The first source is the faster one. Raise it to samplesPerSymbol or more.',
  });
export type RadioSignal = z.infer<typeof radioSignalSchema>;
