export {
  type Difference,
  pairedDifference,
  rerunDifference,
  type Sample,
  unpairedDifference,
} from './difference.ts';
export { confidenceInterval, type Interval, type Score, significanceLevel } from './estimate.ts';
export { holm } from './holm.ts';
export { findRegressions, type Regression, type RegressionCheck } from './regression.ts';
export { summarise, type Summary } from './summary.ts';
export { judge, type Judgement, type Verdict } from './verdict.ts';
