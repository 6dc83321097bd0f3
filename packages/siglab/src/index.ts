export { BadInputError } from '@siglab/core';
export { dataSetNamed, dataSets, fetchDataSet } from '@siglab/datasets';
export {
  defineStudy,
  describeSettings,
  type Monitor,
  studies,
  type Study,
  type TablesOptions,
  type TrialContext,
  type TrialOptions,
} from '@siglab/experiments';
export type { Results } from '@siglab/reports';
export { type Run, RunStore } from '@siglab/tracking';
export { reproduce } from './reproduce.ts';
export { run } from './run.ts';
export { separateDigits, type SeparateDigitsOptions } from './tools/separate-digits.ts';
