import type { Run } from '@siglab/tracking';
import { choose, wholeNumber } from './choices.ts';
import { planTrial, rowSettings, tableSettings } from './plan.ts';
import { Runner, type RunnerOptions } from './runner.ts';
import { mergeSettings } from './settings.ts';
import { profiles, type Study } from './study.ts';

export interface TrialOptions extends RunnerOptions {
  /** `quick` by default. */
  profile?: string;
  /** Nested or with dotted keys. Of several layers, the last wins. */
  settings?: object | object[];
  /** Starts from this table's settings. */
  table?: string;
  /** Starts from this row's settings, in the first table unless another is named. */
  row?: string;
  seed?: number;
}

/** Runs one trial, even if an equal one is stored. */
export async function runTrial(study: Study, options: TrialOptions = {}): Promise<Run> {
  const seed = wholeNumber('The seed', options.seed ?? 0, 0, Number.MAX_SAFE_INTEGER);
  const runner = new Runner(options);
  return runner.run(planSingle(study, options), seed, `${study.name}, seed ${seed}`);
}

function planSingle(study: Study, options: TrialOptions) {
  const overrides = mergeSettings(study, ...[options.settings].flat());
  const profile = choose('profile', options.profile ?? 'quick', profiles);
  if (options.row === undefined && options.table === undefined) {
    return planTrial(study, profile, overrides);
  }
  const tables = Object.keys(study.tables);
  const table = choose('table', options.table ?? tables[0], tables);
  if (options.row === undefined) {
    return planTrial(study, profile, tableSettings(study, profile, table), overrides);
  }
  const row = choose('row', options.row, Object.keys(study.tables[table].rows));
  return planTrial(study, profile, rowSettings(study, profile, { table, row }, overrides));
}
