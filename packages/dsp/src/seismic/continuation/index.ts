/**
 * Separation by continuation. Between two receivers each wave is delayed, scaled and partly turned
 * into the other. Those few numbers are learnt from the gather, with each receiver's gain, timing
 * and noise, and a Kalman smoother then finds the two waves at every frequency.
 */
import type { Threads } from '../../kernels/programs.ts';
import { type Bins, zeroBins } from '../../spectra/bins.ts';
import { onLiveTraces, rowsOf, type Traces, type VspGather, type Wavefields } from '../gather.ts';
import { energyOf } from '../../spectra/summaries.ts';
import { centreFrequency, type Spectra, spectraOf, tracesOf } from '../spectra.ts';
import { beliefSize, fuse, observe, reflect } from './beliefs.ts';
import { fitWell } from './fit.ts';
import { type Slice, Smoother } from './smoother.ts';
import { addStrays } from './strays.ts';
import { muteNoise, yieldAtEnds } from './in-time.ts';
import { contrastsToReceivers, firstGuess } from './well.ts';

export interface ContinuationSettings {
  /** Passes down the well, each of which refits all of it. */
  readonly sweeps: number;
  /** The most that the well is learnt from. All are separated. */
  readonly frequencies: number;
}

export const continuationDefaults: ContinuationSettings = { sweeps: 9, frequencies: 128 };

/** An exponential taper keeps the waves' equations, and quietens those that the record cuts off. */
const dampingOfRecord = 1;

/** The two fields' spectra, and for each trace the variance of U, summed over the frequencies. */
interface Estimate {
  readonly down: Bins[];
  readonly up: Bins[];
  readonly doubts: Float64Array;
}

export function separateByContinuation(
  gather: VspGather,
  settings = continuationDefaults,
  options?: Threads,
): Wavefields {
  return onLiveTraces(gather, (live) => {
    const samples = live.traces.shape[1];
    const damping = dampingOfRecord / samples;
    const taper = Float64Array.from({ length: samples }, (_, t) => Math.exp(-damping * t));
    const tapered = scaleInTime({ ...live.traces, values: live.traces.values.slice() }, taper);
    const spectra = spectraOf(tapered, options);
    const well = firstGuess(spectra, live, damping);
    const store = new Float64Array(well.receivers.length * settings.frequencies * beliefSize);
    const estimate = estimateWaves(spectra, settings, (slice) => new Smoother(well, slice, store));

    const noiseShare = addStrays(spectra, estimate);
    const untaper = taper.map((gain) => 1 / gain);
    const [up, down] = [estimate.up, estimate.down].map((rows) =>
      scaleInTime(tracesOf(spectra, rows), untaper),
    );
    const toPower = (2 * noiseShare * spectra.unit ** 2) / (spectra.length * energyOf(taper));
    const radian = 1 / centreFrequency(spectra);
    rowsOf(up).forEach((trace, i) => muteNoise(trace, toPower * estimate.doubts[i], radian));
    yieldAtEnds({ up, down }, radian);
    return { up, down };
  });
}

/** Fits the well at a sample of the frequencies, and then smooths them all, a few at a time. */
function estimateWaves(
  spectra: Spectra,
  { sweeps, frequencies }: ContinuationSettings,
  smootherOf: (slice: Slice) => Smoother,
): Estimate {
  const bins = spectra.power.length;
  const stride = Math.ceil(bins / frequencies);
  const sample = sliceOf(spectra, stride >> 1, stride, Math.floor(bins / stride));
  fitWell(smootherOf(sample), sweeps);

  const [down, up] = [0, 1].map(() => zeroBins(spectra.rows.length, bins));
  const estimate = { down, up, doubts: new Float64Array(up.length) };
  for (let first = 0; first < bins; first += frequencies) {
    const slice = sliceOf(spectra, first, 1, Math.min(frequencies, bins - first));
    for (const k of slice.signal.keys()) {
      const nearest = Math.min(Math.floor((first + k) / stride), sample.signal.length - 1);
      slice.signal[k] = sample.signal[nearest];
      slice.noise[k] = sample.noise[nearest];
    }
    smoothInto(estimate, first, smootherOf(slice));
  }
  return estimate;
}

function sliceOf(spectra: Spectra, first: number, stride: number, count: number): Slice {
  const { rows, power, step } = spectra;
  const signal = Float64Array.from({ length: count }, (_, k) => power[first + k * stride]);
  const chosenOf = ({ re, im }: Bins) => {
    const chosen = new Float64Array(2 * count);
    for (let k = 0, bin = first; k < count; k++, bin += stride) {
      chosen[2 * k] = re[bin];
      chosen[2 * k + 1] = im[bin];
    }
    return chosen;
  };
  const comb = { first: first * step, step: stride * step };
  const radian = 1 / centreFrequency(spectra);
  return { comb, radian, rows: rows.map(chosenOf), signal, noise: signal.slice() };
}

function smoothInto({ down, up, doubts }: Estimate, firstBin: number, smoother: Smoother): void {
  const above = smoother.unread(0);
  const tension = above.slice();
  const contrasts = contrastsToReceivers(smoother.well);
  smoother.fromBelow().forEach((waves, i) => {
    if (i > 0) smoother.carryDown(above, smoother.well.gaps[i - 1]);
    fuse(waves, observe(above, smoother.read(i)), tension);
    reflect(waves, contrasts[i]);
    smoother.asRecorded(waves, i);
    for (let at = 0, bin = firstBin; at < waves.length; at += beliefSize, bin++) {
      down[i].re[bin] = waves[at];
      down[i].im[bin] = waves[at + 1];
      up[i].re[bin] = waves[at + 2];
      up[i].im[bin] = waves[at + 3];
      doubts[i] += waves[at + 5];
    }
  });
}

/** In place. */
function scaleInTime(traces: Traces, gains: Float64Array): Traces {
  for (const trace of rowsOf(traces)) for (let t = 0; t < trace.length; t++) trace[t] *= gains[t];
  return traces;
}
