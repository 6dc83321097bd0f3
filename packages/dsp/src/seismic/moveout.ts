/** When, and how strongly, the dominant wave reaches each trace. No first break is picked. */
import type { Threads } from '../kernels/programs.ts';
import { dot, medianOf } from '../spectra/summaries.ts';
import type { VspGather } from './gather.ts';
import { matchesOf } from './matches.ts';
import { centreFrequency, energyOfBins, type Spectra, spectraOf } from './spectra.ts';

export interface Moveout {
  /** Of each trace after the first, in samples, with its own timing error. */
  readonly arrivals: number[];
  /** The timing errors alone. */
  readonly statics: number[];
  /** Each trace's size beside its neighbours'. It is negative if the trace is wired in reverse. */
  readonly gains: number[];
  /** For each gap between traces, in samples a metre. */
  readonly slownesses: number[];
}

/** Running medians take this many on each side. */
const reach = 3;
/** Beside the gather's usual likeness of neighbours. Below it, their delay is not believed. */
const leastLikeness = 0.6;

export function moveoutOf(spectra: Spectra, gather: VspGather): Moveout {
  const [gaps, sizes] = [gapsOf(gather.depthsMetres), sizesOf(spectra)];
  const matches = matchesOf(spectra);
  const likenesses = matches.map(({ height }, i) => height / (sizes[i] * sizes[i + 1]));
  const least = leastLikeness * medianOf(likenesses);
  const isClear = (i: number) => likenesses[i] >= least;
  const measured = ratesAround(
    matches.map(({ lag }) => lag),
    gaps.map((gap, i) => (isClear(i) ? gap : 0)),
  );
  const given = gather.velocities?.map((velocity) => 1 / (velocity * gather.intervalSeconds));
  const slownesses = measured.map((slowness) => (given ? nearest(given, slowness) : slowness));

  const period = (2 * Math.PI) / centreFrequency(spectra);
  const [arrivals, drifts, signs] = [[0], [0], [1]];
  matches.forEach(({ lag, sign }, i) => {
    const expected = slownesses[i] * gaps[i];
    const isTrusted = isClear(i) && Math.abs(lag - expected) < 2 * period;
    arrivals.push(arrivals[i] + (isTrusted ? lag : expected));
    drifts.push(drifts[i] + (isTrusted ? lag - expected : 0));
    signs.push(signs[i] * (isTrusted ? sign : 1));
  });
  const holdsWave = (i: number) => isClear(i - 1) || isClear(i);
  return {
    arrivals,
    statics: drifts.map((drift, i) => drift - medianAround(drifts, i)),
    gains: sizes.map((size, i) => (holdsWave(i) ? (signs[i] * size) / medianAround(sizes, i) : 1)),
    slownesses,
  };
}

/** Of the strongest wave, in samples a trace: those given, or else three that span the gather's. */
export function slopesOf(gather: VspGather, options?: Threads): number[] {
  const { depthsMetres, intervalSeconds, velocities } = gather;
  const spacing =
    (depthsMetres[depthsMetres.length - 1] - depthsMetres[0]) / (depthsMetres.length - 1);
  if (velocities) return velocities.map((velocity) => spacing / (velocity * intervalSeconds));
  const sorted = Float64Array.from(
    moveoutOf(spectraOf(gather.traces, options), gather).slownesses,
  ).sort();
  return [1 / 6, 1 / 2, 5 / 6].map((share) => spacing * sorted[Math.floor(share * sorted.length)]);
}

/**
 * For each gap, the slowness that waves of either direction share, roughly. Where both are strong the
 * correlation peaks between them, but its value at no lag still falls as the cosine of the distance.
 */
export function unsignedSlownesses(spectra: Spectra, gaps: readonly number[]): number[] {
  const { rows } = spectra;
  const sizes = sizesOf(spectra);
  const likeness = (i: number, j: number) => {
    const [a, b] = [rows[i], rows[j]];
    return (dot(a.re, b.re) + dot(a.im, b.im)) / (sizes[i] * sizes[j]);
  };
  const frequency = centreFrequency(spectra);
  const delays = gaps.slice(1).map((_, i) => {
    // This is cos 2θ / cos θ, whatever the noise.
    const [near, far] = [likeness(i, i + 1), likeness(i, i + 2)];
    const ratio = near > 0.3 ? far / near : 1;
    return Math.acos((ratio + Math.sqrt(ratio ** 2 + 8)) / 4) / frequency || 0;
  });
  const rates = ratesAround(
    delays,
    delays.map((_, i) => (gaps[i] + gaps[i + 1]) / 2),
  );
  return [...rates, rates[rates.length - 1]];
}

const sizesOf = ({ rows }: Spectra) => rows.map((row) => Math.sqrt(energyOfBins(row)));

export function gapsOf(values: readonly number[]): number[] {
  return values.slice(1).map((value, i) => value - values[i]);
}

/** The median distance between levels. */
export function usualSpacing(depths: readonly number[]): number {
  return medianOf(gapsOf(depths).filter((gap) => gap > 0));
}

/** For each gap, the median of amount / gap over the nearest gaps that are not zero. */
export function ratesAround(amounts: readonly number[], gaps: readonly number[]): number[] {
  const rates = amounts.flatMap((amount, i) => (gaps[i] > 0 ? amount / gaps[i] : []));
  let passed = 0;
  return gaps.map((gap) => {
    const first = Math.max(0, Math.min(passed - reach, rates.length - 2 * reach - 1));
    if (gap > 0) passed++;
    return medianOf(rates.slice(first, first + 2 * reach + 1)) ?? 0;
  });
}

/** The window shrinks at the ends, so that a steady trend is its own median. */
function medianAround(values: readonly number[], at: number): number {
  const near = Math.min(reach, at, values.length - 1 - at);
  return medianOf(values.slice(at - near, at + near + 1));
}

function nearest(choices: number[], value: number): number {
  return choices.reduce((a, b) => (Math.abs(b - value) < Math.abs(a - value) ? b : a));
}
