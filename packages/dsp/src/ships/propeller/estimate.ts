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
  const { candidates } = clues;
  const share = chanceOfClean(clues, weights.kind);
  const clean = chancesOf(candidates, weights.clean);
  const chances = chancesOf(candidates, weights.cluttered).map(
    (chance, i) => (1 - share) * chance + share * clean[i],
  );
  const { best, chance, bladeChances } = likeliestOf(candidates, chances);

  const count = placeOfMost(bladeChances);
  const leastStrength = share > 0.5 ? 2.5 : 1;
  const hasBlades = bladeChances[count] > 1 / 3 && best.bladeStrengths[count] > leastStrength;
  return {
    shaftHz: best.shaftHz,
    blades: hasBlades ? bladeCounts[count] : null,
    confidence: chance * logistic(logOdds),
    bladesConfidence: hasBlades ? bladeChances[count] : null,
  };
}

/** Neighbouring rates share one comb's chance, so they count together. Their own breaks a near tie. */
function likeliestOf(candidates: readonly Candidate[], chances: Float64Array) {
  const { length } = bladeCounts;
  const rows = candidates.map((_, i) => [...chances.subarray(i * length, (i + 1) * length)]);
  const own = rows.map(sumOf);
  const near = candidates.map(({ shaftHz }) =>
    sumOf(own.filter((_, i) => isNearShaftRate(shaftHz, candidates[i].shaftHz))),
  );
  const at = placeOfMost(near.map((chance, i) => chance + own[i] / 5));
  return {
    best: candidates[at],
    chance: near[at],
    bladeChances: rows[at].map((chance) => chance / own[at]),
  };
}

const sumOf = (values: number[]) => values.reduce((a, b) => a + b, 0);
const placeOfMost = (values: number[]) => values.indexOf(Math.max(...values));
