import { type Difference, rerunDifference, type Sample } from './difference.ts';
import { significanceLevel } from './estimate.ts';
import { holm } from './holm.ts';
import type { Summary } from './summary.ts';
import type { Direction } from './verdict.ts';

/** One metric of one row, now and as it was recorded. */
export interface RegressionCheck {
  /** Undefined where the result is missing. */
  current: Sample | undefined;
  reference: Sample;
  better: Direction;
  /** The smallest loss that matters, in the metric's unit. */
  leastEffect: number;
}

/** The effect is the current mean less the reference, whichever way the metric improves. */
export interface Regression extends Difference {
  /** `missing` where either side has no finite result. */
  outcome: 'passed' | 'worse' | 'missing';
  /** One-sided, and by Holm's method over all the checks. */
  correctedP: number;
}

const nothing: Summary = { mean: NaN, std: NaN, n: 0 };

/**
 * Finds the results that are worse, significantly and by at least their least effect. With one run
 * on each side nothing can be tested, and the least effect alone decides.
 */
export function findRegressions(checks: readonly RegressionCheck[]): Regression[] {
  const measured = checks.map(({ current = nothing, reference, better, leastEffect }) => {
    const difference = rerunDifference(current, reference);
    const loss = better === 'higher' ? -difference.effect : difference.effect;
    return {
      difference,
      isMissing: ![current, reference].every(hasResult),
      matters: loss > 0 && loss >= leastEffect,
      oneSidedP: loss > 0 ? difference.p / 2 : 1 - difference.p / 2,
    };
  });
  const corrected = holm(measured.map(({ oneSidedP }) => oneSidedP));
  return measured.map(({ difference, isMissing, matters }, index) => {
    const correctedP = corrected[index];
    const isWorse = matters && (difference.test === 'none' || correctedP < significanceLevel);
    const outcome = isMissing ? 'missing' : isWorse ? 'worse' : 'passed';
    return { ...difference, outcome, correctedP };
  });
}

function hasResult({ mean, std, n }: Summary): boolean {
  return n > 0 && Number.isFinite(mean) && Number.isFinite(std);
}
