import { inverseRealFft, powerOfTwoFrom, realFft } from '../spectra/fft.ts';
import { onLiveTraces, type VspGather, type Wavefields } from './gather.ts';
import { type Moveout, moveoutOf } from './moveout.ts';
import { delayed, less, type Spectra, spectraOf, tracesOf } from './spectra.ts';

export interface MedianSettings {
  /** The traces on each side in the median along the first arrivals. */
  readonly downReach: number;
  /** The same along their mirror image, in what is left. With 0, all that is left is up-going. */
  readonly upReach: number;
}

export const medianDefaults: MedianSettings = { downReach: 10, upReach: 5 };

/** The classical median filter, on traces that are corrected for gain and shifted exactly. */
export function medianFilter(gather: VspGather, settings = medianDefaults): Wavefields {
  return onLiveTraces(gather, (live) => {
    const spectra = spectraOf(live.traces);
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
  { rows, length, step }: Spectra,
  times: number[],
  gains: number[],
  reach: number,
) {
  // The band needs no finer sampling than this.
  const samples = Math.min(length, powerOfTwoFrom(1.5 * rows[0].length));
  const flat = rows.map((row, i) =>
    inverseRealFft(delayed(row, 1 / gains[i], -times[i], step), samples),
  );
  return runningMedians(flat, reach).map((trace, i) =>
    delayed(realFft(trace).subarray(0, rows[i].length), gains[i], times[i], step),
  );
}

/** Across the traces, at each time. Near an end, the window stops there and keeps its width. */
export function runningMedians(traces: Float64Array[], wanted: number): Float64Array[] {
  const reach = Math.min(wanted, (traces.length - 1) >> 1);
  const width = 2 * reach + 1;
  const samples = traces[0].length;
  // A sorted window for each time. Each step takes one value out and slides another into place.
  const windows = new Float64Array(samples * width).fill(Infinity);
  const medians = traces.map((entering, i) => {
    const [leaving, median] = [traces[i - width], new Float64Array(samples)];
    for (let t = 0, first = 0; t < samples; t++, first += width) {
      const [value, old] = [entering[t], i < width ? Infinity : leaving[t]];
      let at = first;
      while (windows[at] < old) at++;
      for (; at > first && windows[at - 1] > value; at--) windows[at] = windows[at - 1];
      for (; at < first + width - 1 && windows[at + 1] < value; at++) windows[at] = windows[at + 1];
      windows[at] = value;
      median[t] = windows[first + reach];
    }
    return median;
  });
  return traces.map((_, i) => medians[Math.max(width - 1, Math.min(i + reach, traces.length - 1))]);
}
