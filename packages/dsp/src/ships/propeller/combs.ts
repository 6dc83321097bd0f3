/**
 * The odds that a spectrum holds a comb of lines at the multiples of each rate. Any line may be
 * missing, the more likely the higher it is, and those of the blade rate fade at a pace of their own.
 */
import { type Lines, spreads, valueAt } from './lines.ts';

export interface Comb {
  readonly shaftHz: number;
  /** Which of `spreads` fits best. */
  readonly spread: number;
  /** Against noise and stray lines, for all rates within 0.7% of this one. */
  readonly odds: number;
}

export const bladeCounts = [2, 3, 4, 5, 6, 7];
export const shaftRangeHz = [0.5, 60];

const harmonics = 24;
const cellsPerFold = 70;
const kept = 80;

/** The chance of a line at each harmonic, when about `count` of them show. */
const fading = (count: number) =>
  Float64Array.from({ length: harmonics + 1 }, (_, k) => 0.93 * Math.exp((1 - k) / count));
const shaftChances = [1, 4, 12, 60].map(fading);
const bladeChances = [1.2, 4, 20].map(fading);

/** The likelihood of a strength under a line of unknown size, over that under noise. */
function lineOverNoise(strength: number): number {
  const z = Math.min(strength, 8);
  const given = (size: number) => Math.exp(size * (z - size / 2));
  return Math.min((given(1) + given(2) + given(3.5) + given(6)) / 4, 1e8);
}

/** Machinery and other ships make lines too, so no single one may count for too much. */
function lineOverStray(strength: number): number {
  const ratio = lineOverNoise(strength);
  const most = 12 * (Math.max(strength, 3) / 3) ** 2;
  return (1.1 * ratio) / (1 + ratio / most);
}

const factors = shaftChances.map(() => new Float64Array(harmonics + 1));
const products = new Float64Array(shaftChances.length);

/** `gains[k]` is the likelihood ratio at harmonic k, less one. Fading and blades are averaged out. */
function oddsOf(gains: Float64Array, count: number): number {
  for (let i = 0; i < factors.length; i++) {
    let product = 1;
    for (let k = 1; k <= count; k++) product *= factors[i][k] = 1 + shaftChances[i][k] * gains[k];
    products[i] = product;
  }
  let odds = 0;
  for (const blades of bladeCounts) {
    let between = 0;
    let atBlades = 0;
    for (let i = 0; i < factors.length; i++) {
      let replaced = 1;
      for (let k = blades; k <= count; k += blades) replaced *= factors[i][k];
      between += products[i] / replaced;
    }
    for (const chances of bladeChances) {
      let product = 1;
      for (let n = 1; n * blades <= count; n++) product *= 1 + chances[n] * gains[n * blades];
      atBlades += product;
    }
    odds += between * atBlades;
  }
  return odds / (bladeCounts.length * shaftChances.length * bladeChances.length);
}

/** The likeliest combs, best first, and the log of the odds that there is any comb and not noise alone. */
export function combsOf({ strengths, safeStrengths, binHz, resolutionHz }: Lines) {
  const topHz = (strengths[0].length - 2) * binHz;
  const countAt = (hz: number) => Math.min(harmonics, Math.floor(topHz / hz));
  const gains = new Float64Array(harmonics + 1);
  const oddsAt = (ratios: Float64Array, hz: number) => {
    const count = countAt(hz);
    for (let k = 1; k <= count; k++) gains[k] = valueAt(ratios, (k * hz) / binHz) - 1;
    return oddsOf(gains, count);
  };

  const lowHz = Math.max(shaftRangeHz[0], 2.5 * resolutionHz);
  const highHz = Math.min(shaftRangeHz[1], topHz);
  const cells: { shaftHz: number; spread: number; odds: number; peak: number }[] = [];
  strengths.forEach((values, spread) => {
    const ratios = values.map(lineOverStray);
    for (let hz = lowHz; hz < highHz;) {
      const stepHz = Math.max((0.7 * resolutionHz) / countAt(hz), 0.5 * spreads[spread] * hz);
      const odds = oddsAt(ratios, hz);
      const at = Math.floor(cellsPerFold * Math.log(hz / lowHz));
      const cell = (cells[at] ??= { shaftHz: hz, spread, odds: 0, peak: 0 });
      // Beforehand, every octave is as likely as any other.
      cell.odds += (odds * stepHz) / (hz * Math.log(highHz / lowHz) * spreads.length);
      if (odds > cell.peak) Object.assign(cell, { shaftHz: hz, spread, peak: odds });
      hz += stepHz;
    }
  });
  const best = Object.values(cells)
    .sort((a, b) => b.odds - a.odds)
    .slice(0, kept);

  // Swell and gusts make lines of their own below 1.3 Hz, which are no sign of a ship.
  const signs = safeStrengths.map((values) =>
    values.map((it, k) => (k * binHz < 1.3 ? Math.min(lineOverNoise(it), 1) : lineOverNoise(it))),
  );
  const overNoise = best.reduce(
    (total, { shaftHz, spread, odds, peak }) =>
      total + (odds / peak) * oddsAt(signs[spread], shaftHz),
    0,
  );
  const combs: Comb[] = best;
  return { combs, evidence: Math.log(overNoise) };
}
