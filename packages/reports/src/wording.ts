// What the terminal, the page and the JSON all say about a table, so that they say it alike.
import type { Summary } from '@siglab/statistics';
import type { Metric, Run } from '@siglab/tracking';
import { distinct, type Results, type ResultTable } from './results.ts';

/** Four figures of a column's largest mean. Among rates, also two figures of the smallest. */
function decimalsFor(column: Summary[]): number {
  const exponents = column
    .map(({ mean }) => Math.floor(Math.log10(Math.abs(mean))))
    .filter(Number.isFinite);
  if (exponents.length === 0) return 0;
  const [smallest, largest] = [Math.min(...exponents), Math.max(...exponents)];
  if (largest >= 0) return Math.max(0, 3 - largest);
  return Math.min(12, Math.max(3 - largest, 1 - smallest));
}

function formatSummary({ mean, std, n }: Summary, decimals: number): string {
  if (n === 0) return 'failed';
  return n === 1 ? mean.toFixed(decimals) : `${mean.toFixed(decimals)} ± ${std.toFixed(decimals)}`;
}

function headingOf({ label, better }: Metric): string {
  return `${label}\u00a0${better === 'higher' ? '↑' : '↓'}`;
}

/** The header, then each row: its name, its metrics and its number of seeds. */
export function cellsOf({ metrics, rows }: ResultTable): string[][] {
  const columns = Object.keys(metrics).map((name) => {
    const column = rows.map((row) => row.metrics[name]);
    return column.map((summary) => formatSummary(summary, decimalsFor(column)));
  });
  const body = rows.map(({ name, runs, failures }, index) => {
    const finished = runs.length - failures.length;
    const seeds = failures.length > 0 ? `${finished} of ${runs.length}` : `${finished}`;
    return [name, ...columns.map((column) => column[index]), seeds];
  });
  return [['method', ...Object.values(metrics).map(headingOf), 'seeds'], ...body];
}

export function dataNameOf(table: ResultTable): string {
  return distinct(table.data.map(({ name }) => name)).join('; ');
}

export function dataNotesOf(table: ResultTable): string[] {
  return distinct(table.data.flatMap(({ note }) => note ?? []));
}

export function rowNotesOf(table: ResultTable): string[] {
  return table.rows.flatMap(({ name, note }) => (note ? `${name}: ${note}` : []));
}

export function failuresOf(table: ResultTable): string[] {
  return table.rows.flatMap(({ name, failures }) =>
    failures.map((run) => `${name}, seed ${run.seed}, ${statusOf(run)}`),
  );
}

export function statusOf({ outcome }: Run): string {
  if (!outcome) return 'unfinished';
  return outcome.error ? `${outcome.status}: ${outcome.error}` : outcome.status;
}

export function profileOf({ profile, overrides }: Results): string {
  const changes = Object.entries(overrides).map(([key, to]) => `${key} = ${JSON.stringify(to)}`);
  return changes.length > 0 ? `${profile}, but with ${changes.join(', ')}` : profile;
}
