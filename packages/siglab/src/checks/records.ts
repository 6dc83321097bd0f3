// A stored run and a results file, brought to one form for `verify`.
import { existsSync } from 'node:fs';
import { BadInputError } from '@siglab/core';
import { choose } from '@siglab/experiments';
import { summarise } from '@siglab/statistics';
import { type Run, type RunStore, statusOfRun } from '@siglab/tracking';
import { findRun, refuseShared } from '../runs.ts';
import {
  readResults,
  type Recorded,
  type RecordedRow,
  type RecordedTrial,
} from './results-file.ts';

export interface Part {
  /** Only this table of a results file. */
  table?: string;
  /** Only this row, of each table that has it. */
  row?: string;
}

/** A row of a table or, for a single run, a row of one trial. */
export interface RowRecord extends Pick<RecordedRow, 'metrics' | 'trials'> {
  place: { study: string; table?: string; row?: string };
  /** The data's name. */
  data: string;
}

export type Records = Pick<Recorded, 'studies' | 'backend' | 'machine' | 'code'> & {
  rows: RowRecord[];
};

export function recordsOf(target: string, part: Part, store: RunStore): Records {
  if (/[\\/.]/.test(target) || existsSync(target)) return ofResults(readResults(target), part);
  if ((part.table ?? part.row) === undefined) return ofRun(findRun(target, { store }));
  throw new BadInputError('--table and --row pick from a results file. Leave them out for a run.');
}

function ofResults(results: Recorded, { table, row }: Part): Records {
  const tables = only('table', table, results.tables, ({ id }) => id);
  const rows = tables.flatMap(({ study, id, data, rows }) =>
    rows.map(({ name, ...rest }) => ({ ...rest, data, place: { study, table: id, row: name } })),
  );
  return { ...results, rows: only('row', row, rows, ({ place }) => place.row) };
}

function only<Item>(
  what: string,
  wanted: string | undefined,
  items: Item[],
  nameOf: (item: Item) => string,
): Item[] {
  if (wanted === undefined) return items;
  choose(what, wanted, [...new Set(items.map(nameOf))]);
  return items.filter((item) => nameOf(item) === wanted);
}

export function asRecorded(run: Run): RecordedTrial {
  const { data, outcome } = run;
  return {
    ...run,
    dataDigest: data.digest,
    status: statusOfRun(run),
    metrics: outcome?.metrics ?? {},
  };
}

function ofRun(run: Run): Records {
  const { id, study, data, code, outcome } = run;
  const status = statusOfRun(run);
  refuseShared(run);
  if (!outcome || status === 'interrupted') {
    throw new BadInputError(`Run ${id} is ${status}, so it has no result. Name a finished run.`);
  }
  const summaries = Object.entries(outcome.metrics).map(([name, value]) => [
    name,
    summarise([value]),
  ]);
  // Once the user's file has moved, the copy that ran is all there is.
  const { file, frozen } = code.study ?? { file: study };
  const reference = file && frozen && !existsSync(file) ? frozen : file;
  return {
    ...run,
    studies: reference ? [reference] : [],
    rows: [
      {
        place: { study },
        data: data.name,
        metrics: Object.fromEntries(summaries),
        trials: [asRecorded(run)],
      },
    ],
  };
}
