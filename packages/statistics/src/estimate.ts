import tQuantile from '@stdlib/stats-base-dists-t-quantile';
import { groupsOf } from '@siglab/core';
import { summarise } from './summary.ts';

/** Tests are at this level, and intervals cover the rest. */
export const significanceLevel = 0.05;

/** One trial's value of one metric. A trial that failed has NaN. */
export interface Score {
  value: number;
  seed: number;
  /** Which fold of a cross-validation was held out. All seeds share one split. */
  fold?: number;
}

export interface Estimate {
  mean: number;
  standardError: number;
  /** 0 where the values cannot show their own spread. */
  degreesOfFreedom: number;
  n: number;
}

/** Unbounded where the values cannot show their own spread. */
export interface Interval {
  low: number;
  high: number;
}

/** The 95% interval of the mean of the finite scores. */
export function confidenceInterval(scores: readonly Score[]): Interval {
  return intervalOf(estimateMean(usable(scores)));
}

export function intervalOf({ mean, standardError, degreesOfFreedom }: Estimate): Interval {
  if (degreesOfFreedom === 0) return { low: -Infinity, high: Infinity };
  const margin = standardError * tQuantile(1 - significanceLevel / 2, degreesOfFreedom);
  return { low: mean - margin, high: mean + margin };
}

export function estimateMean(scores: readonly Score[]): Estimate {
  const folds = groupsOf(scores, (score) => score.fold);
  if (folds.length > 1) return acrossFolds(folds);
  const { mean, std, n } = summarise(valuesOf(scores));
  return { mean, standardError: std / Math.sqrt(n), degreesOfFreedom: Math.max(n - 1, 0), n };
}

/**
 * Folds share training data, so their scores agree more than fresh data's would. Nadeau and Bengio
 * (2003) add the ratio of test to training size, 1 / (k − 1), to the usual 1 / k.
 */
function acrossFolds(folds: Score[][]): Estimate {
  // Seeds bring no new data: they are averaged within each fold, and their own error is added.
  const foldMeans = folds.map(meanOf);
  const residuals = folds.flatMap((scores, at) =>
    scores.map(({ seed, value }) => ({ seed, value: value - foldMeans[at] })),
  );
  const seeds = summarise(groupsOf(residuals, (score) => score.seed).map(meanOf));
  const { mean, std } = summarise(foldMeans);
  // Cutting the same data ever finer adds no evidence. In simulation the test errs too often
  // without these two caps, and with only two folds (docs/statistics.md).
  const k = Math.min(folds.length, 20);
  const variance = std ** 2 * (1 / k + 1 / (k - 1)) + seeds.std ** 2 / seeds.n;
  const degreesOfFreedom = k < 3 ? 0 : Math.min(k - 1, 4);
  return { mean, standardError: Math.sqrt(variance), degreesOfFreedom, n: residuals.length };
}

function valuesOf(scores: readonly Score[]): number[] {
  return scores.map(({ value }) => value);
}

function meanOf(scores: Score[]): number {
  return summarise(valuesOf(scores)).mean;
}

/** The finite scores in a fixed order, so that sums have the same bits however they arrived. */
export function usable(scores: readonly Score[]): Score[] {
  return scores
    .filter(({ value }) => Number.isFinite(value))
    .sort((a, b) => a.seed - b.seed || (a.fold ?? 0) - (b.fold ?? 0));
}
