import tQuantile from '@stdlib/stats-base-dists-t-quantile';
import { summarise, type Summary } from './summary.ts';

/** Tests are at this level, and intervals cover the rest. */
export const significanceLevel = 0.05;

/** One trial's value of one metric. A trial that failed has NaN. */
export interface Score {
  value: number;
  seed: number;
  /** Which fold of a cross-validation was held out. */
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
  return intervalOf(estimateMean(scores.filter(({ value }) => Number.isFinite(value))));
}

export function intervalOf({ mean, standardError, degreesOfFreedom }: Estimate): Interval {
  if (degreesOfFreedom === 0) return { low: -Infinity, high: Infinity };
  const margin = standardError * tQuantile(1 - significanceLevel / 2, degreesOfFreedom);
  return { low: mean - margin, high: mean + margin };
}

export function estimateMean(scores: readonly Score[]): Estimate {
  const summary = summarise(scores.map(({ value }) => value));
  const folds = new Set(scores.map(({ fold }) => fold)).size;
  if (folds < 2) return ofIndependent(summary);
  const { mean, std, n } = summary;
  const standardError = std * Math.sqrt(1 / folds + 1 / (folds - 1));
  return { mean, standardError, degreesOfFreedom: folds - 1, n };
}

export function ofIndependent({ mean, std, n }: Summary): Estimate {
  return { mean, standardError: std / Math.sqrt(n), degreesOfFreedom: Math.max(n - 1, 0), n };
}
