// What the terminal, the page and the JSON all say about a table, so that they say it alike.
import { counted, distinct, groupsOf } from '@siglab/core';
import { placeOf, type Run, formatSettings } from '@siglab/tracking';
import { partsOf, type Results, type ResultTable, type Scored } from './results.ts';

/** Such as "2 seeds × 5 stratified folds". */
export function repeatsOf({ rows: [{ trials }], generated, deterministic }: ResultTable): string {
  const seeds = counted(distinct(trials.map(({ seed }) => seed)).length, 'seed');
  const { outer, stratified, grouped } = trials[0].split ?? {};
  if (!outer) return deterministic ? '1 run, as nothing is random' : seeds;
  const kinds = [stratified && 'stratified', grouped && 'grouped'].filter(Boolean).join(', ');
  const folds = [outer.count, kinds, 'folds'].filter(Boolean).join(' ');
  return `${seeds} × ${folds}${generated ? ', each a new draw of the generated data' : ''}`;
}

/** Names that begin alike, as those of a sweep do, give their beginning once. */
export function dataNameOf(table: ResultTable): string {
  const names = distinct(table.data.map(({ name }) => name)).map((name) => name.split(', '));
  const differing = names[0]?.findIndex((part, at) =>
    names.some((name) => name[at] !== part || name.length === at + 1),
  );
  return (
    names.map((name, at) => name.slice(at > 0 ? differing : 0).join(', ')).join('; ') ||
    'none used yet'
  );
}

export function dataNotesOf(table: ResultTable): string[] {
  const notes = [...distinct(table.data.flatMap(({ note }) => note ?? [])), ...table.notes];
  // Data that changes along a table's own axis, as with the SNR, is the point of that table.
  const compared = table.rows.every(({ at }) => at === undefined)
    ? [partsOf(table)]
    : groupsOf(table.rows, ({ at }) => at);
  const digestsOf = (parts: Scored[]) =>
    parts.flatMap(({ runs }) => runs.map(({ data }) => data.digest));
  if (compared.every((parts) => distinct(digestsOf(parts)).length < 2)) return notes;
  return [
    ...notes,
    'The trials differ in their data, so a better score may only mean easier data.',
  ];
}

export function rowNotesOf(table: ResultTable): string[] {
  const notes = groupsOf(table.rows, ({ name, series }) => series ?? name).flatMap((rows) => {
    const isShared = rows.length > 1 && rows.every(({ note }) => note === rows[0].note);
    const noted = isShared ? [{ ...rows[0], name: rows[0].series }] : rows;
    return noted.flatMap(({ name, note }) => (note ? `${name}: ${note}` : []));
  });
  return [...notes, ...(table.publishedIn ? [`published: ${table.publishedIn}`] : [])];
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
