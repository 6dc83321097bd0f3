import type { Threads } from '../kernels/programs.ts';
import { powerOfTwoFrom } from '../spectra/fft.ts';
import { onLiveTraces, rowsOf, type VspGather, type Wavefields } from './gather.ts';
import { type Moveout, moveoutOf } from './moveout.ts';
import { runningMedians } from './running-medians.ts';
import { less, type Spectra, spectraOf, tracesOf } from './spectra.ts';
import { analyse, synthesise } from './transforms.ts';

export interface MedianSettings {
  /** The traces on each side in the median along the first arrivals. */
  readonly downReach: number;
  /** The same along their mirror image, in what is left. With 0, all that is left is up-going. */
  readonly upReach: number;
}

export const medianDefaults: MedianSettings = { downReach: 10, upReach: 5 };

/** The classical median filter, on traces that are corrected for gain and shifted exactly. */
export function medianFilter(
  gather: VspGather,
  settings = medianDefaults,
  options?: Threads,
): Wavefields {
  return onLiveTraces(gather, (live, energies) => {
    const spectra = spectraOf(live.traces, options, energies);
    const first = filtered(spectra, moveoutOf(spectra, live), settings);
    // Up-going waves bias the alignment, so it is measured again without them.
    const { up, down } = filtered(spectra, moveoutOf(less(spectra, first.up), live), settings);
    return { up: tracesOf(spectra, up), down: tracesOf(spectra, down) };
  });
}

function filtered(
  spectra: Spectra,
  { arrivals, statics, gains }: Moveout,
  settings: MedianSettings,
) {
  const down = medianAlong(spectra, arrivals, gains, settings.downReach);
  const mirrored = arrivals.map((arrival, i) => 2 * statics[i] - arrival);
  return { down, up: medianAlong(less(spectra, down), mirrored, gains, settings.upReach) };
}

function medianAlong(
  { rows, length, power, threads }: Spectra,
  times: number[],
  gains: number[],
  reach: number,
) {
  // The band needs no finer sampling than this.
  const samples = Math.min(length, powerOfTwoFrom(3 * power.length));
  const shifts = times.map((time, i) => ({ gain: gains[i], delay: (time * samples) / length }));
  const undone = shifts.map(({ gain, delay }) => ({ gain: 1 / gain, delay: -delay }));
  const flat = synthesise(rows, undone, { length: samples, samples, threads });
  const medians = runningMedians(rowsOf(flat), reach, { threads });
  return analyse(medians, shifts, { bins: power.length, threads });
}
