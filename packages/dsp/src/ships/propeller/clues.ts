/** What tells the true comb from its multiples, its fractions and its neighbours. */
import { bladeCounts, type Comb, combsOf } from './combs.ts';
import { type EnvelopeSpectrum, type Lines, linesOf, valueAt } from './lines.ts';

export interface Candidate {
  readonly shaftHz: number;
  readonly shaftClues: Float64Array;
  /** For each of `bladeCounts`. */
  readonly bladeClues: readonly Float64Array[];
  /** For each count, the strength of the better of the first two blade lines. */
  readonly bladeStrengths: readonly number[];
}

export interface Clues {
  readonly candidates: readonly Candidate[];
  /** Of whether the spectrum is a clean one, or as cluttered as a merchant ship's. The last is its contrast. */
  readonly kindClues: Float64Array;
  /** The log of the odds of a comb against noise. */
  readonly evidence: number;
}

interface Peak {
  readonly hz: number;
  readonly strength: number;
  readonly height: number;
  /** From 0 for noise to 1 for a sure line. */
  readonly sureness: number;
}

/** The last blade clues say how near the blade rate is to each of these. */
export const usualBladeRatesHz = [3, 4.5, 6.5, 9, 13, 19, 28];

export const logistic = (x: number) => 1 / (1 + Math.exp(-x));
const softened = (strength: number) => Math.asinh(strength / 2);
const presence = (strength: number) => logistic(1.5 * (strength - 3.5));
const isFast = (hz: number) => logistic(8 * Math.log(hz / 8));
const bump = (hz: number, centreHz: number, width: number) =>
  Math.exp(-0.5 * (Math.log(hz / centreHz) / width) ** 2);

export function cluesOf(spectrum: EnvelopeSpectrum): Clues {
  const lines = linesOf(spectrum);
  const { combs, evidence } = combsOf(lines);
  const peaks = peaksOf(lines);
  const [best] = combs;
  const kindClues = Float64Array.of(
    1,
    Math.min(Math.max(lines.slope || 0, 0), 1),
    logistic(12 * (0.2 - (lines.slope || 0))),
    isFast(best.shaftHz),
    coverOf(best, lines, peaks).whole,
    3 * logistic(3 * (lines.contrast - 4.3)),
  );
  const candidates = combs.map((comb) => candidateOf(comb, best, lines, peaks));
  return { candidates, kindClues, evidence };
}

function peaksOf({ strengths: [strengths], heights, binHz, resolutionHz }: Lines): Peak[] {
  const reach = Math.round((3 * resolutionHz) / binHz);
  const peaks: Peak[] = [];
  strengths.forEach((strength, k) => {
    if (strength < 2 || k * binHz < 0.55) return;
    if (strengths.subarray(Math.max(k - reach, 0), k + reach + 1).some((it) => it > strength))
      return;
    const sureness = strength > 3 ? logistic(2 * (strength - 4.5)) : 0;
    peaks.push({ hz: k * binHz, strength, height: heights[k], sureness });
  });
  return peaks;
}

/** How well a comb accounts for the peaks. */
function coverOf({ shaftHz }: Comb, lines: Lines, peaks: readonly Peak[]) {
  let [missed, missedLow, missedPower, strongestBelow] = [0, 0, 0, 0];
  /** For each n, the lines that a comb of n times the rate would miss. */
  const own = bladeCounts.map(() => 0);
  for (const { hz, strength, height, sureness } of peaks) {
    const order = Math.round(hz / shaftHz);
    if (order > 0 && Math.abs(hz - order * shaftHz) < lines.resolutionHz + 0.012 * hz) {
      bladeCounts.forEach((n, i) => (own[i] += order % n > 0 ? sureness : 0));
      continue;
    }
    missed += sureness;
    missedPower += sureness * height ** 2;
    if (order < 8) missedLow += sureness;
    if (hz > 0.75 && hz < 0.98 * shaftHz - 3 * lines.resolutionHz) {
      strongestBelow = Math.max(strongestBelow, strength);
    }
  }
  const shaftLine = logistic(2 * (valueAt(lines.strengths[0], shaftHz / lines.binHz) - 4));
  return {
    all: Math.exp(-missed),
    low: Math.exp(-missedLow),
    whole: shaftLine * Math.exp(-missed),
    missedPower: Math.log1p(missedPower),
    isNeedless: Math.exp(-2 * Math.min(...own)),
    strongestBelow: softened(strongestBelow),
  };
}

function candidateOf(comb: Comb, best: Comb, lines: Lines, peaks: readonly Peak[]): Candidate {
  const { shaftHz, spread } = comb;
  const place = shaftHz / lines.binHz;
  const strength = (order: number) => valueAt(lines.strengths[spread], order * place);
  const size = (order: number) => softened(strength(order));
  const height = (order: number) => valueAt(lines.heights, order * place);
  const heightsNear = (centreHz: number) => {
    let total = 0;
    for (let k = 1; k <= 12; k++) total += height(k) * bump(k * shaftHz, centreHz, 0.4);
    return total;
  };
  const cover = coverOf(comb, lines, peaks);
  const behind = Math.log(best.odds / comb.odds);
  const fractions = bladeCounts.filter((n) => shaftHz / n > 0.5).map((n) => strength(1 / n));

  const shaftClues = Float64Array.of(
    Math.log1p(behind),
    Math.min(behind, 30) / 10,
    ...[1, 2, 3, 4, 5, 6].map(size),
    ...[1, 2, 3, 4, 5, 6].map((k) => height(k) ** 2),
    ...[1, 2, 3].map((k) => presence(strength(k))),
    presence(Math.max(0, ...fractions)),
    ...Object.values(cover),
    // Which rates are usual, for a shaft and for its lines.
    ...[0.6, 0.9, 1.35, 2, 3, 4.5, 7].map((hz) => bump(shaftHz, hz, 0.3)),
    isFast(shaftHz),
    ...[3, 6, 12, 24].map(heightsNear),
  );
  const bladeClues = bladeCounts.map((blades) =>
    Float64Array.of(
      ...[1, 2, 3].map((n) => size(n * blades)),
      ...[1, 2].map((n) => height(n * blades)),
      height(blades) ** 2,
      (size(blades - 1) + size(blades + 1)) / 2,
      (size(2 * blades - 1) + size(2 * blades + 1)) / 2,
      // The lowest harmonics are strong with any number of blades.
      height(blades) / blades,
      ...bladeCounts.map((it) => Number(it === blades)),
      ...usualBladeRatesHz.map((hz) => bump(blades * shaftHz, hz, 0.25)),
    ),
  );
  const bladeStrengths = bladeCounts.map((it) => Math.max(strength(it), strength(2 * it)));
  return { shaftHz, shaftClues, bladeClues, bladeStrengths };
}
