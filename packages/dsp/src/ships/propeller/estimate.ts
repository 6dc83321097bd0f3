import { type Candidate, type Clues, logistic } from './clues.ts';
import { bladeCounts } from './combs.ts';
import fitted from './weights.json' with { type: 'json' };

/** A ranking has a weight for each shaft clue, and then for each blade clue. */
export interface PropellerWeights {
  /** The ranking for spectra like those of real merchant ships. */
  readonly cluttered: ArrayLike<number>;
  readonly clean: ArrayLike<number>;
  /** For the log of the odds that the clean ranking applies. */
  readonly kind: ArrayLike<number>;
}

export interface Propeller {
  readonly shaftHz: number;
  /** Null where no harmonic stands out as the blade rate. */
  readonly blades: number | null;
  /** The chance that the shaft rate is right to within 0.1 Hz or 3%. */
  readonly confidence: number;
  /** The chance of that many blades, if the shaft rate is right. */
  readonly bladesConfidence: number | null;
}

export interface EstimateOptions {
  /** Those that come with siglab, by default. */
  readonly weights?: PropellerWeights;
  /** If the spectrum was picked as the most promising of several, how many there were. */
  readonly looks?: number;
}

export const isNearShaftRate = (hz: number, trueHz: number) =>
  Math.abs(hz - trueHz) <= Math.max(0.1, 0.03 * trueHz);

function dot(clues: Float64Array, weights: ArrayLike<number>, from = 0): number {
  let total = 0;
  for (let i = 0; i < clues.length; i++) total += clues[i] * weights[from + i];
  return total;
}

/** [candidates, blade counts]: a softmax over the weighted clues. */
export function chancesOf(candidates: readonly Candidate[], ranking: ArrayLike<number>) {
  const chances = new Float64Array(candidates.length * bladeCounts.length);
  let [at, best, total] = [0, -Infinity, 0];
  for (const { shaftClues, bladeClues } of candidates) {
    const score = dot(shaftClues, ranking);
    for (const clues of bladeClues) {
      chances[at] = score + dot(clues, ranking, shaftClues.length);
      best = Math.max(best, chances[at++]);
    }
  }
  for (let i = 0; i < at; i++)
    total += chances[i] = chances[i] < best - 25 ? 0 : Math.exp(chances[i] - best);
  for (let i = 0; i < at; i++) chances[i] /= total;
  return chances;
}

export const chanceOfClean = ({ kindClues }: Clues, weights: ArrayLike<number>) =>
  logistic(dot(kindClues, weights));

/** The likeliest shaft rate and blade count, or nothing where noise is likelier than any comb. */
export function estimatePropeller(
  clues: Clues,
  { weights = fitted, looks = 1 }: EstimateOptions = {},
): Propeller | undefined {
  const logOdds = clues.evidence - Math.log(looks);
  if (!(logOdds > 0)) return undefined;
  const clean = rank(clues.candidates, weights.clean);
  const cluttered = rank(clues.candidates, weights.cluttered);
  // A plain comb is believed, however unlike a merchant ship's it is.
  const isPlain = clean.best.completeness > 1 / 3 && clean.chanceOf(cluttered.best.shaftHz) < 0.01;
  const isClean = isPlain || chanceOfClean(clues, weights.kind) > 2 / 3;
  const { best, chanceOf, bladeChances } = isClean ? clean : cluttered;

  const count = placeOfMost(bladeChances);
  const hasBlades = bladeChances[count] > 1 / 3 && best.bladeStrengths[count] > (isClean ? 2.5 : 1);
  return {
    shaftHz: best.shaftHz,
    blades: hasBlades ? bladeCounts[count] : null,
    confidence: chanceOf(best.shaftHz) * logistic(logOdds),
    bladesConfidence: hasBlades ? bladeChances[count] : null,
  };
}

function rank(candidates: readonly Candidate[], ranking: ArrayLike<number>) {
  const [chances, { length }] = [chancesOf(candidates, ranking), bladeCounts];
  const rows = candidates.map((_, i) => [...chances.subarray(i * length, (i + 1) * length)]);
  const totals = rows.map(sumOf);
  const at = placeOfMost(totals);
  return {
    best: candidates[at],
    bladeChances: rows[at].map((chance) => chance / totals[at]),
    chanceOf: (hz: number) =>
      sumOf(totals.filter((_, i) => isNearShaftRate(hz, candidates[i].shaftHz))),
  };
}

const sumOf = (values: number[]) => values.reduce((a, b) => a + b, 0);
const placeOfMost = (values: number[]) => values.indexOf(Math.max(...values));
