import { rowsOf, vmd as decompose } from '@siglab/dsp';
import { audio } from './features.ts';
import type { Job, Jobs } from './job.ts';

/** vmdpy drops the last of an odd number of samples, so these are even. */
function job(signals: number, samples: number, modes: number): Job {
  const settings = { modes, alpha: 2000, tolerance: 1e-9 };
  return {
    input: audio(samples / 8000, 8000, signals),
    work: (input, threads) =>
      decompose(rowsOf(input), settings, { threads }).flatMap((signal) => signal.modes),
    peer: { name: 'vmdpy', call: 'vmd.modes', settings, tolerance: 0.01 },
  };
}

export const vmd: Jobs = {
  '1x1002': job(1, 1002, 3),
  '1x32000': job(1, 32_000, 6),
  '24x3002': job(24, 3002, 4),
};
