import type { Reproduction, Run, StoredTable } from '@siglab/tracking';
import { choose, wholeNumber } from './choices.ts';
import { planRow, planTrial } from './plan.ts';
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
  return planRow(study, profile, { table, row }, overrides);
}

/** Runs every row of the studies' tables over the seeds, reusing trials that have finished. */
export async function runTables(
  studies: readonly Study[],
  options: TablesOptions = {},
): Promise<Reproduction> {
  const runner = new Runner(options);
  // Every config and data set is checked before any time is spent.
  const planned = chosenTables(studies, options.table).map(({ study, id }) =>
    planTable(study, id, options),
  );
  const total = planned.reduce((sum, { rows, seeds }) => sum + rows.length * seeds, 0);

  let count = 0;
  const tables: StoredTable[] = [];
  for (const { heading, rows, seeds } of planned) {
    const table: StoredTable = { ...heading, rows: [] };
    for (const { name, note, plan } of rows) {
      const runIds = [];
      for (let seed = 0; seed < seeds; seed++) {
        const label = `[${++count}/${total}] ${table.study}, ${table.id}, ${name}, seed ${seed}`;
        runIds.push((await runner.runOrReuse(plan, seed, label)).id);
      }
      table.rows.push({ name, note, runIds });
    }
    tables.push(table);
  }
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
      plan: planRow(study, profile, { table: id, row }, overrides),
    })),
  };
}

function profileOf({ profile = 'quick' }: StudyOptions): Profile {
  return choose('profile', profile, profiles);
}

function overridesOf(study: Study, { settings = [] }: StudyOptions) {
  return mergeSettings(study, ...[settings].flat());
}
