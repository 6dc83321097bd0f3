import tCdf from '@stdlib/stats-base-dists-t-cdf';
import {
  type Estimate,
  estimateMean,
  type Interval,
  intervalOf,
  type Score,
  usable,
} from './estimate.ts';
import { summarise, type Summary } from './summary.ts';

/** The first method's mean less the second's, with its 95% interval. */
export interface Difference extends Interval {
  /** `none` where there are too few values for any test; p is then 1. */
  test: 'paired t' | 'corrected paired t' | 'sign' | 'Welch' | 'pooled t' | 'none';
  effect: number;
  /** Two-sided, and not corrected for other comparisons. */
  p: number;
  /** The number of pairs or, without pairing, the size of the smaller sample. */
  n: number;
}

export interface PairedDifference extends Difference {
  /** How many scores of each method were not finite. Their pairs are left out. */
  failed: [first: number, second: number];
}

/** Pairs the scores that share a seed and a fold. A score with no partner is left out. */
export function pairedDifference(
  first: readonly Score[],
  second: readonly Score[],
): PairedDifference {
  const trialOf = ({ seed, fold }: Score) => `${seed} ${fold}`;
  const [ours, theirs] = [usable(first), usable(second)];
  const partners = new Map(theirs.map((score) => [trialOf(score), score.value]));
  const pairs = ours.flatMap((score) => {
    const partner = partners.get(trialOf(score));
    return partner === undefined ? [] : [{ ...score, value: minus(score.value, partner) }];
  });
  const estimate = estimateMean(pairs);
  const hasFolds = pairs.some(({ fold }) => fold !== pairs[0].fold);
  const difference: PairedDifference = {
    ...tTest(hasFolds ? 'corrected paired t' : 'paired t', estimate),
    failed: [first.length - ours.length, second.length - theirs.length],
  };
  if (difference.test === 'none' || !mayBeCoincidence(estimate, ours)) return difference;
  const p = estimate.mean === 0 ? 1 : 0.5 ** estimate.degreesOfFreedom;
  return { ...difference, test: 'sign', p };
}

/**
 * Where every pair differs equally, t is infinite. That proves little of a metric that moves in
 * steps not much finer than the difference, such as the accuracy on a small test set.
 */
function mayBeCoincidence({ mean, standardError }: Estimate, scores: Score[]): boolean {
  if (standardError > 1e-9 * Math.abs(mean)) return false;
  const movesIn = (step: number) =>
    scores
      .map(({ value }) => (value - scores[0].value) / step)
      .every((steps) => Math.abs(steps - Math.round(steps)) < 1e-6);
  return mean === 0 || Array.from({ length: 20 }, (_, at) => mean / (at + 1)).some(movesIn);
}

/**
 * For runs that cannot be paired. Welch's test is too eager when one sample is much the smaller,
 * and the pooled test when the smaller is the more spread, so the more cautious of the two is used.
 */
export function unpairedDifference(first: Summary, second: Summary): Difference {
  const shared = { mean: minus(first.mean, second.mean), n: Math.min(first.n, second.n) };
  const pooled = tTest('pooled t', { ...shared, ...pooledError(first, second) });
  if (shared.n < 2 || first.std + second.std === 0) return pooled;
  const welch = tTest('Welch', { ...shared, ...welchError(first, second) });
  return welch.p >= pooled.p ? welch : pooled;
}

/** A summary and, where they are known, the scores behind it. */
export interface Sample extends Summary {
  scores?: readonly Score[];
}

/**
 * One experiment, made twice. Pairs show a loss that is small beside the spread of the seeds or
 * folds, but the unpaired test is the stronger where a rerun shares no luck with the first run. So
 * each test gets half of the level.
 */
export function rerunDifference(first: Sample, second: Sample): Difference {
  const unpaired = unpairedDifference(first, second);
  const paired = pairedDifference(scoresBehind(first), scoresBehind(second));
  if (paired.test === 'none' || paired.n < Math.max(first.n, second.n)) return unpaired;
  const { test, low, high, p } = paired.p < unpaired.p ? paired : unpaired;
  return { ...unpaired, test, low, high, p: Math.min(1, 2 * p) };
}

/** A summary that was edited by hand is taken at its word. */
function scoresBehind({ mean, std, scores = [] }: Sample): readonly Score[] {
  const actual = summarise(scores.map(({ value }) => value));
  return actual.mean === mean && actual.std === std ? scores : [];
}

function pooledError(first: Summary, second: Summary) {
  const degreesOfFreedom = first.n + second.n - 2;
  const squares = (first.n - 1) * first.std ** 2 + (second.n - 1) * second.std ** 2;
  const variance = (squares / degreesOfFreedom) * (1 / first.n + 1 / second.n);
  return { standardError: Math.sqrt(variance), degreesOfFreedom };
}

function welchError(first: Summary, second: Summary) {
  const [a, b] = [first.std ** 2 / first.n, second.std ** 2 / second.n];
  const degreesOfFreedom = (a + b) ** 2 / (a ** 2 / (first.n - 1) + b ** 2 / (second.n - 1));
  return { standardError: Math.sqrt(a + b), degreesOfFreedom };
}

function tTest(test: Difference['test'], estimate: Estimate): Difference {
  const { mean: effect, standardError, degreesOfFreedom, n } = estimate;
  if (degreesOfFreedom === 0 || !Number.isFinite(effect + standardError)) {
    return { test: 'none', effect, low: -Infinity, high: Infinity, p: 1, n };
  }
  const p = effect === 0 ? 1 : 2 * tCdf(-Math.abs(effect) / standardError, degreesOfFreedom);
  return { test, effect, ...intervalOf(estimate), p, n };
}

/** Values that differ only by rounding error tie. */
function minus(a: number, b: number): number {
  return Math.abs(a - b) < 1e-14 * Math.abs(a) ? 0 : a - b;
}
