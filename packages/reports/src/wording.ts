// What the terminal, the page and the JSON all say about a table, so that they say it alike.
import { type Metric, placeOf, type Run, formatSettings } from '@siglab/tracking';
import { counted, decimalsFor, formatSummary } from './numbers.ts';
import { distinct, partsOf, type Results, type ResultTable, type Scored } from './results.ts';

/** A header and its rows. The first `names` columns are words, and the others numbers. */
export interface Grid {
  names: number;
  lines: string[][];
}

export function headingOf({ label, better }: Metric): string {
  return `${label}\u00a0${better === 'higher' ? '↑' : '↓'}`;
}

/** For each part, its mean and spread on each metric, and then its number of runs. */
export function scoreCells(parts: Scored[], metrics: string[]): string[][] {
  const decimals = metrics.map((name) => decimalsFor(parts.map((part) => part.metrics[name].mean)));
  return parts.map(({ metrics: summaries, trials, runs, failures }) => {
    const finished = runs.length - failures.length;
    const absent = runs.length < trials.length && failures.length === 0 ? 'not run' : 'failed';
    return [
      ...metrics.map((name, at) =>
        finished ? formatSummary(summaries[name], decimals[at]) : absent,
      ),
      finished < trials.length ? `${finished} of ${trials.length}` : `${finished}`,
    ];
  });
}

export function gridOf({ metrics, rows }: ResultTable): Grid {
  const cells = scoreCells(rows, Object.keys(metrics));
  const header = ['method', ...Object.values(metrics).map(headingOf), 'runs'];
  return { names: 1, lines: [header, ...rows.map(({ name }, at) => [name, ...cells[at]])] };
}

/** Such as "2 seeds × 5 stratified folds". */
export function repeatsOf({ rows: [{ trials }], generated }: ResultTable): string {
  const seeds = counted(distinct(trials.map(({ seed }) => seed)).length, 'seed');
  const { outer, stratified, grouped } = trials[0].split ?? {};
  if (!outer) return seeds;
  const kinds = [stratified && 'stratified', grouped && 'grouped'].filter(Boolean).join(', ');
  const folds = [outer.count, kinds, 'folds'].filter(Boolean).join(' ');
  return `${seeds} × ${folds}${generated ? ', each a new draw of the generated data' : ''}`;
}

export function dataNameOf(table: ResultTable): string {
  return distinct(table.data.map(({ name }) => name)).join('; ') || 'none used yet';
}

export function dataNotesOf(table: ResultTable): string[] {
  const notes = [...distinct(table.data.flatMap(({ note }) => note ?? [])), ...table.notes];
  const digests = partsOf(table).flatMap(({ runs }) => runs.map(({ data }) => data.digest));
  if (distinct(digests).length < 2) return notes;
  return [
    ...notes,
    'The trials differ in their data, so a better score may only mean easier data.',
  ];
}

export function rowNotesOf(table: ResultTable): string[] {
  return table.rows.flatMap(({ name, note }) => (note ? `${name}: ${note}` : []));
}

export function failuresOf({ rows, searches }: ResultTable): string[] {
  const of = (name: string, { failures }: Scored) =>
    failures.map((run) => `${name}, ${placeOf(run)}, ${statusOf(run)}`);
  return [
    ...rows.flatMap((row) => of(row.name, row)),
    ...searches.flatMap(({ row, points }) =>
      points.flatMap((point) => {
        const name = `${row}, point ${point.number}`;
        return point.refusal ? `${name}, refused: ${point.refusal}` : of(name, point);
      }),
    ),
  ];
}

export function statusOf({ outcome }: Run): string {
  if (!outcome) return 'unfinished';
  return outcome.error ? `${outcome.status}: ${outcome.error}` : outcome.status;
}

export function profileOf({ profile, overrides }: Results): string {
  const changes = formatSettings(overrides);
  return changes ? `${profile}, but with ${changes}` : profile;
}

/** Undefined once every trial has ended. */
export function unfinishedOf({ status, tables }: Results): string | undefined {
  if (status === 'finished') return undefined;
  const ended = tables.flatMap(partsOf).flatMap(({ runs }) => runs).length;
  return `These results are incomplete, after ${counted(ended, 'trial')}. The same command carries on.`;
}
