import { getOrMake } from '@siglab/core';
import { fft } from '../../spectra/fft.ts';
import { hann } from '../../spectra/windows.ts';
import { turn } from '../modem.ts';

/** A stretch of complex samples, about two a symbol. All times in a receiver count these. */
export interface Baseband {
  /** The time of the first sample. */
  readonly start: number;
  /** [samples, 2] */
  readonly values: Float64Array;
}

/** From one time up to another. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

export function spanOf({ start, values }: Baseband): Span {
  return { from: start, to: start + values.length / 2 };
}

/** A view of the samples that lie in a span. */
export function within({ start, values }: Baseband, { from, to }: Span): Baseband {
  const first = Math.max(Math.ceil(from) - start, 0);
  const end = Math.max(Math.ceil(to) - start, first);
  return { start: start + first, values: values.subarray(2 * first, 2 * end) };
}

/** The same samples with time negated, so that whatever runs forward can run backward. */
export function reversed({ start, values }: Baseband): Baseband {
  const backward = new Float64Array(values.length);
  for (let at = 0, from = values.length - 2; from >= 0; at += 2, from -= 2) {
    backward[at] = values[from];
    backward[at + 1] = values[from + 1];
  }
  return { start: 1 - start - values.length / 2, values: backward };
}

export function meanPower(values: Float32Array | Float64Array): number {
  let total = 0;
  for (let at = 0; at < values.length; at++) total += values[at] * values[at];
  return total / Math.max(values.length / 2, 1);
}

/** Σₖ āₖ b(k + lag). */
export function lagProduct(a: Float32Array | Float64Array, b: typeof a, lag: number): number[] {
  let re = 0;
  let im = 0;
  const end = Math.min(a.length, b.length - 2 * lag);
  for (let at = Math.max(-2 * lag, 0), from = at + 2 * lag; at < end; at += 2, from += 2) {
    re += a[at] * b[from] + a[at + 1] * b[from + 1];
    im += a[at] * b[from + 1] - a[at + 1] * b[from];
  }
  return [re, im];
}

const windows = new Map<number, Float64Array>();

/** Calls back with the spectrum of each half-overlapping segment. White noise keeps its power. */
export function forEachSpectrum(
  values: Float32Array | Float64Array,
  bins: number,
  use: (spectrum: Float64Array) => void,
): void {
  const window = getOrMake(windows, bins, () =>
    hann(bins).map((it) => it / Math.sqrt(0.375 * bins)),
  );
  const segment = new Float64Array(2 * bins);
  for (let first = 0; first + 2 * bins <= values.length; first += bins) {
    for (let at = 0; at < 2 * bins; at++) segment[at] = values[first + at] * window[at >> 1];
    use(fft(segment));
  }
}

/** Welch's estimate, in the transform's order. */
export function powerSpectrum(values: Float32Array | Float64Array, bins: number): Float64Array {
  const power = new Float64Array(bins);
  let segments = 0;
  forEachSpectrum(values, bins, (spectrum) => {
    for (let k = 0; k < bins; k++) power[k] += spectrum[2 * k] ** 2 + spectrum[2 * k + 1] ** 2;
    segments++;
  });
  return power.map((total) => total / Math.max(segments, 1));
}

/** Multiplies sample n by exp(j 2π (start + n · step)), in place. Both are in cycles. */
export function shiftFrequency(values: Float32Array | Float64Array, step: number, start = 0): void {
  turn(values, 1, 2 * Math.PI * start, 2 * Math.PI * step);
}
