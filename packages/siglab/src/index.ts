export { z } from 'zod';
export { BadInputError, digestOf, type NdArray, Random, sha256, zeros } from '@siglab/core';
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
export * from '@siglab/losses';
export * from '@siglab/models';
export { tf } from '@siglab/nn';
export type { Results } from '@siglab/reports';
export {
  type MirrorOptions,
  type Run,
  RunStore,
  sync,
  type SyncOptions,
  type SyncResult,
  withMlflow,
} from '@siglab/tracking';
export { loadStudy } from './own-studies/load.ts';
export { reproduce } from './reproduce.ts';
export { run } from './run.ts';
export { separateDigits, type SeparateDigitsOptions } from './tools/separate-digits.ts';
