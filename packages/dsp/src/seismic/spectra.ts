/** A gather in the frequency domain. Times are in samples, and frequencies in radians a sample. */
import { zeros } from '@siglab/core';
import { inverseRealFft, multiplyBy, powerOfTwoFrom, realFft } from '../spectra/fft.ts';
import { energyOf, rowsOf, type Traces } from './gather.ts';

export interface Spectra {
  readonly samples: number;
  /** Of the transform. */
  readonly length: number;
  /** Between its bins. */
  readonly step: number;
  /** For each trace, the bins from 0 to the top of the signal's band. */
  readonly rows: Float64Array[];
  /** For each bin, the smoothed mean over the traces, each of which counts equally. */
  readonly power: Float64Array;
}

/** The band ends 60 dB below its peak, or where it sinks into white noise. */
const bandDepth = 1e-6;
const aboveNoise = 1.3;
const leastPadding = 16;

export function spectraOf(traces: Traces): Spectra {
  const samples = traces.shape[1];
  const length = powerOfTwoFrom(samples + leastPadding);
  const padded = new Float64Array(length);
  const total = new Float64Array(length / 2 + 1);
  const whole = rowsOf(traces).map((trace) => {
    const spectrum = realFft(fadedOut(trace, padded));
    const weight = 1 / (energyOf(spectrum) * traces.shape[0] || 1);
    for (let k = 0; k < total.length; k++) {
      total[k] += weight * (spectrum[2 * k] ** 2 + spectrum[2 * k + 1] ** 2);
    }
    return spectrum;
  });
  const bins = binsOfSignal(total);
  const rows = whole.map((spectrum) => spectrum.slice(0, 2 * bins));
  const power = smoothed(total.subarray(0, bins), Math.ceil(bins / 50));
  return { samples, length, step: (2 * Math.PI) / length, rows, power };
}

/** A record that stops in mid-wave would ring at every frequency, so each end is led to zero. */
function fadedOut(trace: Float32Array, padded: Float64Array): Float64Array {
  const last = trace.length - 1;
  const reach = Math.min(last, (padded.length - trace.length) >> 1, 24);
  padded.fill(0, last).set(trace);
  for (let past = 1; past <= reach; past++) {
    const fade = Math.cos((Math.PI * past) / (2 * reach + 2)) ** 2;
    padded[last + past] = fade * (2 * trace[last] - trace[last - past]);
    padded[padded.length - past] = fade * (2 * trace[0] - trace[past]);
  }
  return padded;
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

export function tracesOf({ samples, length }: Spectra, rows: Float64Array[]): Traces {
  const traces = zeros([rows.length, samples]);
  rows.forEach((row, i) =>
    traces.values.set(inverseRealFft(row, length).subarray(0, samples), i * samples),
  );
  return traces;
}

/** The spectra with a field taken out of them. */
export function less(spectra: Spectra, field: Float64Array[]): Spectra {
  const rows = spectra.rows.map((row, i) => {
    const rest = row.slice();
    for (let at = 0; at < rest.length; at++) rest[at] -= field[i][at];
    return rest;
  });
  return { ...spectra, rows };
}

/** Evenly spaced frequencies: `first` + k · `step`. */
export interface Comb {
  readonly first: number;
  readonly step: number;
}

/** gain · e^(−iω·delay) at each frequency, written to `into`. */
export function phasors({ first, step }: Comb, gain: number, delay: number, into: Float64Array) {
  const [turnRe, turnIm] = [Math.cos(step * delay), -Math.sin(step * delay)];
  into[0] = gain * Math.cos(first * delay);
  into[1] = -gain * Math.sin(first * delay);
  for (let at = 2; at < into.length; at += 2) {
    into[at] = into[at - 2] * turnRe - into[at - 1] * turnIm;
    into[at + 1] = into[at - 2] * turnIm + into[at - 1] * turnRe;
  }
  return into;
}

/** Scales a trace's spectrum and delays it. Its bins are `step` apart. */
export function delayed(row: Float64Array, gain: number, delay: number, step: number) {
  return multiplyBy(phasors({ first: 0, step }, gain, delay, new Float64Array(row.length)), row);
}

/** The mean of the powers within `reach` places. */
export function smoothed(values: Float64Array, reach: number): Float64Array {
  const means = new Float64Array(values.length);
  let [sum, first, end] = [0, 0, 0];
  for (let at = 0; at < values.length; at++) {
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
