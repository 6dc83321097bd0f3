import type { Reproduction, Run, StoredTable } from '@siglab/tracking';
import { choose, wholeNumber } from './choices.ts';
import { withExecutor } from './executors/executor.ts';
import { planTrial, rowSettings } from './plan.ts';
import { Runner, type RunnerOptions } from './runner.ts';
import { mergeSettings } from './settings.ts';
import { type Profile, profiles, type Study } from './study.ts';

export interface StudyOptions extends RunnerOptions {
  /** `quick` by default. */
  profile?: string;
  /** Nested or with dotted keys. Of several layers, the last wins. */
  settings?: object | object[];
  table?: string;
}

export interface TrialOptions extends StudyOptions {
  /** Starts from this row's settings, in the first table unless another is named. */
  row?: string;
  seed?: number;
}

export interface TablesOptions extends StudyOptions {
  /** How many seeds, counting from 0. The profile's number by default. */
  seeds?: number;
}

/** Runs one trial, even if an equal one is stored. */
export async function runTrial(study: Study, options: TrialOptions = {}): Promise<Run> {
  const seed = wholeNumber('The seed', options.seed ?? 0, 0, Number.MAX_SAFE_INTEGER);
  const runner = new Runner(options);
  return runner.run(planSingle(study, options), seed, `${study.name}, seed ${seed}`);
}

function planSingle(study: Study, options: TrialOptions) {
  const overrides = overridesOf(study, options);
  const profile = profileOf(options);
  if (options.row === undefined && options.table === undefined) {
    return planTrial(study, profile, overrides);
  }
  const tables = Object.keys(study.tables);
  const table = choose('table', options.table ?? tables[0], tables);
  if (options.row === undefined) {
    return planTrial(study, profile, study.tables[table].settings, overrides);
  }
  const row = choose('row', options.row, Object.keys(study.tables[table].rows));
  return planTrial(study, profile, rowSettings(study, profile, { table, row }, overrides));
}

/** Runs every row of the studies' tables over the seeds, reusing trials that have finished. */
export async function runTables(
  studies: readonly Study[],
  options: TablesOptions = {},
): Promise<Reproduction> {
  // Every config and data set is checked before any time is spent.
  const planned = chosenTables(studies, options.table).map(({ study, id }) =>
    planTable(study, id, options),
  );
  const requests = planned.flatMap(({ heading, rows, seeds }) =>
    rows.flatMap(({ name, plan }) =>
      Array.from({ length: seeds }, (_, seed) => ({
        plan,
        seed,
        label: `${heading.study}, ${heading.id}, ${name}, seed ${seed}`,
      })),
    ),
  );
  const runs = await withExecutor(options, (executor) => executor.run(requests));
  const tables: StoredTable[] = planned.map(({ heading, rows, seeds }) => ({
    ...heading,
    rows: rows.map(({ name, note }) => ({
      name,
      note,
      runIds: runs.splice(0, seeds).map(({ id }) => id),
    })),
  }));
  return { profile: profileOf(options), overrides: planned[0].overrides, tables };
}

function chosenTables(studies: readonly Study[], wanted: string | undefined) {
  const all = studies.flatMap((study) => Object.keys(study.tables).map((id) => ({ study, id })));
  if (wanted === undefined) return all;
  const ids = all.map(({ id }) => id);
  const chosen = choose('table', wanted, ids);
  return all.filter(({ id }) => id === chosen);
}

function planTable(study: Study, id: string, options: TablesOptions) {
  const { title, rows, figures = [] } = study.tables[id];
  const profile = profileOf(options);
  const overrides = overridesOf(study, options);
  const { seeds = study.profiles[profile].seeds } = options;
  return {
    heading: {
      study: study.name,
      studyTitle: study.title,
      id,
      title,
      metrics: study.metrics,
      figures,
    },
    overrides,
    seeds: wholeNumber('The number of seeds', seeds, 1, 1000),
    rows: Object.entries(rows).map(([row, { note }]) => ({
      name: row,
      note,
      plan: planTrial(study, profile, rowSettings(study, profile, { table: id, row }, overrides)),
    })),
  };
}

function profileOf({ profile = 'quick' }: StudyOptions): Profile {
  return choose('profile', profile, profiles);
}

function overridesOf(study: Study, { settings = [] }: StudyOptions) {
  return mergeSettings(study, ...[settings].flat());
}
