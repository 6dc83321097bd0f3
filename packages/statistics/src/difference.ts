import tCdf from '@stdlib/stats-base-dists-t-cdf';
import { type Estimate, estimateMean, type Interval, intervalOf, type Score } from './estimate.ts';
import type { Summary } from './summary.ts';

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

/** A spread below this share of the values is rounding error. */
const rounding = 1e-12;

/** Pairs the scores that share a seed and a fold. A score with no partner is left out. */
export function pairedDifference(
  first: readonly Score[],
  second: readonly Score[],
): PairedDifference {
  const partners = finiteByTrial(second);
  const pairs = [...finiteByTrial(first)].flatMap(([trial, score]) => {
    const partner = partners.get(trial);
    return partner ? [{ ...score, value: minus(score.value, partner.value) }] : [];
  });
  const estimate = estimateMean(pairs);
  const hasFolds = pairs.some(({ fold }) => fold !== pairs[0].fold);
  const difference = tTest(hasFolds ? 'corrected paired t' : 'paired t', estimate);
  const failed = [failures(first), failures(second)] satisfies PairedDifference['failed'];
  const isConstant = estimate.standardError <= 1e-9 * Math.abs(estimate.mean);
  if (difference.test === 'none' || !isConstant) return { ...difference, failed };
  // A coarse metric often differs equally in a few pairs by chance, where t would be infinite.
  const p = estimate.mean === 0 ? 1 : 0.5 ** estimate.degreesOfFreedom;
  return { ...difference, test: 'sign', p, failed };
}

/** Welch's test, for runs that cannot be paired. A single value borrows the other side's spread. */
export function unpairedDifference(first: Summary, second: Summary): Difference {
  const mean = minus(first.mean, second.mean);
  const [fewer, more] = [first, second].toSorted((a, b) => a.n - b.n);
  const { n } = fewer;
  if (n < 2) {
    const standardError = more.std * Math.sqrt(1 + 1 / more.n);
    return tTest('pooled t', { mean, standardError, degreesOfFreedom: n && more.n - 1, n });
  }
  const [a, b] = [fewer.std ** 2 / fewer.n, more.std ** 2 / more.n];
  const satterthwaite = (a + b) ** 2 / (a ** 2 / (fewer.n - 1) + b ** 2 / (more.n - 1));
  const degreesOfFreedom = a + b === 0 ? n - 1 : satterthwaite;
  return tTest('Welch', { mean, standardError: Math.sqrt(a + b), degreesOfFreedom, n });
}

function tTest(test: Difference['test'], estimate: Estimate): Difference {
  const { mean: effect, standardError, degreesOfFreedom, n } = estimate;
  if (degreesOfFreedom === 0 || !Number.isFinite(effect + standardError)) {
    return { test: 'none', effect, low: -Infinity, high: Infinity, p: 1, n };
  }
  const p = effect === 0 ? 1 : 2 * tCdf(-Math.abs(effect) / standardError, degreesOfFreedom);
  return { test, effect, ...intervalOf(estimate), p, n };
}

function minus(a: number, b: number): number {
  return Math.abs(a - b) < rounding * Math.abs(a) ? 0 : a - b;
}

/** In a fixed order, so that the sums have the same bits in whatever order the trials ended. */
function finiteByTrial(scores: readonly Score[]): Map<string, Score> {
  const ordered = scores
    .filter(({ value }) => Number.isFinite(value))
    .sort((a, b) => a.seed - b.seed || (a.fold ?? 0) - (b.fold ?? 0));
  return new Map(ordered.map((score) => [`${score.seed} ${score.fold}`, score]));
}

function failures(scores: readonly Score[]): number {
  return scores.filter(({ value }) => !Number.isFinite(value)).length;
}
