// What the terminal, the page and the JSON all say about a table, so that they say it alike.
import type { Summary } from '@siglab/statistics';
import type { Metric, Run } from '@siglab/tracking';
import { distinct, type Results, type ResultTable } from './results.ts';

const fourFigures = new Intl.NumberFormat('en', {
  maximumSignificantDigits: 4,
  useGrouping: false,
});

export function formatNumber(value: number): string {
  return value !== 0 && Math.abs(value) < 1e-4 ? value.toExponential(2) : fourFigures.format(value);
}

/** Enough decimals for four figures of a column's largest mean and two of its smallest. */
function decimalsFor(column: Summary[]): number {
  const magnitudes = column
    .map(({ mean }) => Math.floor(Math.log10(Math.abs(mean))))
    .filter(Number.isFinite);
  if (magnitudes.length === 0) return 0;
  const forLargest = Math.max(0, 3 - Math.max(...magnitudes));
  const forSmallest = Math.min(1 - Math.min(...magnitudes), forLargest + 3);
  return forLargest > 3 ? Math.min(Math.max(forLargest, forSmallest), 12) : forLargest;
}

function formatSummary({ mean, std, n }: Summary, decimals: number): string {
  if (n === 0) return 'failed';
  return n === 1 ? mean.toFixed(decimals) : `${mean.toFixed(decimals)} ± ${std.toFixed(decimals)}`;
}

export function headingOf({ label, better }: Metric): string {
  return `${label} ${better === 'higher' ? '↑' : '↓'}`;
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
