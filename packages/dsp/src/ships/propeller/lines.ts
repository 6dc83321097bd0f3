/** How far each bin of an envelope spectrum stands out from the continuum beneath it. */
import { medianOf, ranked } from '../../spectra/summaries.ts';

export interface EnvelopeSpectrum {
  /** From 0 Hz, on any scale. Leading zeros are taken as missing. */
  readonly power: Float32Array | Float64Array;
  readonly binHz: number;
  /** One over the length of the Hann frames that were averaged. */
  readonly resolutionHz: number;
  /** How many were averaged, where that is known. */
  readonly frames?: number;
}

export interface Lines extends Pick<EnvelopeSpectrum, 'binHz' | 'resolutionHz'> {
  /** For each of `spreads`, in standard deviations of the noise. */
  readonly strengths: readonly Float64Array[];
  /** The same, but no higher than a broader continuum allows. Noise seldom raises these. */
  readonly safeStrengths: readonly Float64Array[];
  /** The amplitude above the continuum, as a share of the tallest line's. */
  readonly heights: Float64Array;
  /** The log of the continuum's power below 5 Hz, over that from 15 to 40 Hz. */
  readonly slope: number;
  /** The log of the most by which any bin's power exceeds the continuum's. */
  readonly contrast: number;
}

/** A shaft whose speed wanders smears each line by about this share of its frequency, either way. */
export const spreads = [0, 0.007, 0.02];

/** The cube root of an averaged periodogram is nearly Gaussian (Wilson and Hilferty, 1931). */
interface Levels {
  readonly values: Float64Array;
  /** The first bin that is not missing. */
  readonly first: number;
  /** The resolution, in bins. */
  readonly cell: number;
  readonly leastNoise: number;
}

function levelsOf({ power, binHz, resolutionHz, frames = Infinity }: EnvelopeSpectrum): Levels {
  const values = new Float64Array(power).map(Math.cbrt);
  const first = values.findIndex((value, k) => k > 0 && value > 0);
  // However much is averaged, the continuum is known only so well.
  const leastNoise = Math.max(0.37 / Math.sqrt(frames), 0.015);
  return { values, first: Math.max(first, 1), cell: resolutionHz / binHz, leastNoise };
}

export function linesOf(spectrum: EnvelopeSpectrum): Lines {
  const { binHz, resolutionHz } = spectrum;
  const levels = levelsOf(spectrum);
  const close = scoresOver(levels, { cells: 10, octaveShare: 0.1, share: 0.25 });
  const broad = scoresOver(levels, broadly);
  const strengths = spreads.map((spread) =>
    peaked(widened(close.scores, levels, spread), levels, spread),
  );
  const safeStrengths = spreads.map((spread, i) => {
    const scores = widened(broad.scores, levels, spread);
    // Where the level comes and goes, neighbouring bins move together, and their means vary more.
    const noise = Math.max(-quantile(scores.slice(), 0.1) / 1.28, 1);
    return scores.map((score, k) => Math.min(score / noise, strengths[i][k]));
  });

  // A slope is no line, however tall.
  const amplitudes = close.scores.map((score, k) =>
    strengths[0][k] > 0
      ? ((levels.values[k] ** 1.5 - close.continuum[k] ** 1.5) * strengths[0][k]) / score
      : 0,
  );
  const mostOf = (values: Float64Array) =>
    values.subarray(Math.ceil(0.75 / binHz)).reduce((a, b) => Math.max(a, b));
  const tallest = mostOf(amplitudes);
  const heights = amplitudes.map((amplitude) => Math.min(amplitude / tallest || 0, 1));
  const levelFrom = (lowHz: number, highHz: number) =>
    medianOf(levels.values.subarray(lowHz / binHz, highHz / binHz));
  const slope = 3 * Math.log(levelFrom(0.6, 5) / levelFrom(15, 40));
  const ratios = close.continuum.map((under, k) => (under > 0 ? levels.values[k] / under : 1));
  const contrast = 3 * Math.log(Math.max(mostOf(ratios), 1));
  return { binHz, resolutionHz, strengths, safeStrengths, heights, slope, contrast };
}

/** A quick measure of a spectrum's lines. It grows with their number more than with their strength. */
export function clarityOf(spectrum: EnvelopeSpectrum): number {
  const levels = levelsOf(spectrum);
  const { scores } = scoresOver(levels, broadly);
  const sharp = peaked(scores, levels, 0);
  return widened(scores, levels, spreads[1]).reduce((clarity, wide, k) => {
    const hz = k * spectrum.binHz;
    const excess = Math.max(sharp[k], hz > 20 ? wide : 0) - 3;
    return hz >= 1 && excess > 0 ? clarity + Math.log1p(excess ** 2) / Math.sqrt(20 + hz) : clarity;
  }, 0);
}

/** A running quantile that reaches at least so many cells, and a share of the frequency, each way. */
interface Smoothing {
  readonly cells: number;
  readonly octaveShare: number;
  readonly share: number;
}

const broadly = { cells: 60, octaveShare: 0.2, share: 0.5 };

/** It reorders the values. */
const quantile = (values: Float64Array, share: number) =>
  ranked(values, Math.floor(share * (values.length - 1)));

function scoresOver(levels: Levels, smoothing: Smoothing) {
  const { values, first, leastNoise } = levels;
  const under = runningQuantile(levels, smoothing);
  const ratios = values.map((value, k) => (under[k] > 0 ? value / under[k] : 1));
  // Lines only add, so the lower half shows the noise.
  const known = ratios.slice(first);
  const middle = quantile(known, 0.5);
  const noise = Math.max((middle - quantile(known, 0.1)) / 1.28, leastNoise * middle);
  return {
    scores: ratios.map((ratio, k) => (under[k] > 0 ? (ratio - middle) / noise : 0)),
    continuum: under.map((value) => middle * value),
  };
}

/** Near 0 Hz it narrows so as to stay centred, and so it follows slopes. */
function runningQuantile(
  { values, first, cell }: Levels,
  { cells, octaveShare, share }: Smoothing,
) {
  const result = new Float64Array(values.length);
  for (let k = first, before = first; before < values.length - 1;) {
    const wanted = Math.max(cells * cell, octaveShare * k);
    const reach = Math.round(Math.min(wanted, Math.max(k, 0.6 * cells * cell)));
    result[k] = quantile(values.slice(Math.max(first, k - reach), k + reach + 1), share);
    const slope = (result[k] - result[before]) / (k - before);
    for (let i = before + 1; i < k; i++) result[i] = result[i - 1] + slope;
    before = k;
    k = Math.min(k + Math.ceil(reach / 4), values.length - 1);
  }
  return result;
}

/** Means over the width of a smeared line, scaled so that noise still has unit variance. */
function widened(scores: Float64Array, { cell }: Levels, spread: number): Float64Array {
  if (spread === 0) return scores;
  const sums = new Float64Array(scores.length + 1);
  scores.forEach((score, k) => (sums[k + 1] = sums[k] + score));
  const sumTo = (place: number) =>
    valueAt(sums, Math.min(Math.max(place, 0), scores.length - 1e-9));
  return scores.map((_, k) => {
    const width = Math.max(2 * spread * k, 1);
    const mean = (sumTo(k + (1 + width) / 2) - sumTo(k + (1 - width) / 2)) / width;
    // Under a Hann window, noise is independent about two cells apart.
    return mean * Math.sqrt(Math.sqrt(1 + (width ** 2 - 1) / (2 * cell) ** 2));
  });
}

/** A line must fall away on both sides, to within the noise. */
function peaked(scores: Float64Array, { first, cell }: Levels, spread: number): Float64Array {
  return scores.map((score, k) => {
    if (score <= 1) return score;
    const step = cell + spread * k;
    let left = score;
    let right = score;
    for (let i = 1; i <= 5; i++) {
      left = Math.min(left, scores[Math.max(Math.round(k - i * step), first)]);
      right = Math.min(right, scores[Math.min(Math.round(k + i * step), scores.length - 1)]);
    }
    return score - Math.max(left - 1, right - 1, 0);
  });
}

/** By linear interpolation. It is zero past the end. */
export function valueAt(values: Float64Array, place: number): number {
  const below = Math.floor(place);
  if (below + 1 >= values.length) return 0;
  return values[below] + (place - below) * (values[below + 1] - values[below]);
}
