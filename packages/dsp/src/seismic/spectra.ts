/** A gather in the frequency domain. Times are in samples, and frequencies in radians a sample. */
import type { Values } from '@siglab/compute';
import type { Threads } from '../kernels/programs.ts';
import { addTo, type Bins, copyBins, runOf, zeroBins } from '../spectra/bins.ts';
import { powerOfTwoFrom } from '../spectra/fft.ts';
import { rowsOf, type Traces } from './gather.ts';
import { energyOf } from '../spectra/summaries.ts';
import { analyser, type Shift, synthesise } from './transforms.ts';

export interface Spectra extends Threads {
  readonly samples: number;
  /** Of the transform. */
  readonly length: number;
  /** Between its bins. */
  readonly step: number;
  /** The rows count in these, so that their squares fit in float32. */
  readonly unit: number;
  /** For each trace, the bins from 0 to the top of the signal's band. */
  readonly rows: Bins[];
  /** For each bin, the smoothed mean over the traces, each of which counts equally. */
  readonly power: Float64Array;
}

/** The band ends 60 dB below its peak, or where it sinks into white noise. */
const bandDepth = 1e-6;
const aboveNoise = 1.3;
const leastPadding = 16;

export function spectraOf(
  traces: Traces,
  { threads }: Threads = {},
  energies = rowsOf(traces).map(energyOf),
): Spectra {
  const [[count, samples], records] = [traces.shape, rowsOf(traces)];
  const length = powerOfTwoFrom(samples + leastPadding);
  const most = energies.reduce((a, b) => Math.max(a, b));
  const unit = Math.min(Math.max(Math.sqrt(most), 2 ** -110), 2 ** 110);
  const [whole, total] = [zeroBins(count, length / 2 + 1), new Float64Array(length / 2 + 1)];
  const { program, shift } = analyser(count, length, { threads });
  program.pass(count, {
    load(i, slot) {
      fadeOut(records[i], program.row('samples', slot));
      shift(slot, { gain: 1 / unit, delay: 0 });
      const share = Math.max(energies[i] / unit ** 2, 1e-20);
      program.view('weights')[slot] = 2 / (share * length * count);
    },
    before: (used) => program.view('weights').fill(0, used),
    take: (i, slot) => copyBins(program.bins('spectra', slot), whole[i]),
    after: () => addTo(total, program.view('power')),
  });
  const bins = binsOfSignal(total);
  const rows = whole.map((row) => runOf(row, 0, bins));
  const power = smoothed(total.subarray(0, bins), Math.ceil(bins / 50));
  return { samples, length, step: (2 * Math.PI) / length, unit, rows, power, threads };
}

/** A record that stops in mid-wave would ring at every frequency, so each end is led to zero. */
function fadeOut(trace: Float32Array, padded: Values): void {
  const last = trace.length - 1;
  const reach = Math.min(last, (padded.length - trace.length) >> 1, 24);
  padded.fill(0, last).set(trace);
  for (let past = 1; past <= reach; past++) {
    const fade = Math.cos((Math.PI * past) / (2 * reach + 2)) ** 2;
    padded[last + past] = fade * (2 * trace[last] - trace[last - past]);
    padded[padded.length - past] = fade * (2 * trace[0] - trace[past]);
  }
}

function binsOfSignal(power: Float64Array): number {
  const smooth = smoothed(power, Math.ceil(power.length / 200));
  const sorted = smooth.toSorted();
  const [floor, peak] = [sorted[Math.floor(sorted.length / 8)], sorted[sorted.length - 1]];
  const least = Math.min(aboveNoise * floor + bandDepth * peak, (floor + peak) / 2);
  const isWhite = smooth[smooth.length - 1] > floor / 2 && sorted[sorted.length >> 2] < least;
  const top = smooth.findLastIndex((value) => value >= (isWhite ? least : bandDepth * peak));
  return Math.min(power.length, Math.ceil(1.1 * top) + 4);
}

/** A field of these spectra as traces. Each may first be scaled and delayed. */
export function tracesOf(
  { samples, length, unit, threads }: Spectra,
  field: Bins[],
  shifts: Shift[] = field.map(() => ({ gain: 1, delay: 0 })),
): Traces {
  const scaled = shifts.map(({ gain, delay }) => ({ gain: gain * unit, delay }));
  return synthesise(field, scaled, { length, samples, threads });
}

/** The spectra with a field taken out of them. */
export function less(spectra: Spectra, field: Bins[]): Spectra {
  const rows = zeroBins(field.length, spectra.power.length);
  rows.forEach(({ re, im }, i) => {
    subtract(spectra.rows[i].re, field[i].re, re);
    subtract(spectra.rows[i].im, field[i].im, im);
  });
  return { ...spectra, rows };
}

function subtract(whole: Values, part: Values, rest: Values): void {
  for (let k = 0; k < rest.length; k++) rest[k] = whole[k] - part[k];
}

export const energyOfBins = ({ re, im }: Bins) => energyOf(re) + energyOf(im);

/** The mean of the powers within `reach` places. */
export function smoothed(values: Float64Array, reach: number): Float64Array {
  const means = new Float64Array(values.length);
  let sum = 0;
  for (let at = 0, first = 0, end = 0; at < values.length; at++) {
    while (end <= at + reach && end < values.length) sum += values[end++];
    if (first < at - reach) sum -= values[first++];
    means[at] = Math.max(sum, 0) / (end - first);
  }
  return means;
}

/** Weighted by the power squared, so that a floor of noise hardly moves it. */
export function centreFrequency({ power, step }: Spectra): number {
  const weights = power.map((value) => value * value);
  const bin = weights.reduce((sum, w, k) => sum + w * k, 0) / weights.reduce((a, b) => a + b);
  return step * Math.max(bin, 1);
}
