import { printable } from '@siglab/core';
import { comparisonsOf, evidenceOf } from './comparison-wording.ts';
import { type Grid, gridsOf } from './grids.ts';
import { omissionOf } from './omissions.ts';
import type { Results, ResultTable } from './results.ts';
import { choiceOf, pointGridOf, searchMethodOf } from './search-wording.ts';
import {
  dataNameOf,
  dataNotesOf,
  failuresOf,
  profileOf,
  repeatsOf,
  rowNotesOf,
  unfinishedOf,
} from './wording.ts';

/** The report has the rest. */
const [mostPoints, mostFailures, mostComparisons] = [10, 20, 24];

export function toText(results: Results): string {
  const paragraphs = results.tables.flatMap((table) => [
    [
      `${table.study}, table ${table.id}: ${table.title}`,
      ...(table.caption ? [table.caption] : []),
      `Data: ${dataNameOf(table)}`,
      ...dataNotesOf(table),
      `Profile: ${profileOf(results)}`,
      `Repeats: ${repeatsOf(table)}`,
    ],
    ...gridsOf(table).map(aligned),
    indented([...cut(failuresOf(table), mostFailures, 'failures'), ...rowNotesOf(table)]),
    ...comparisons(table),
    ...searches(table),
    claims(table),
  ]);
  return [...paragraphs, omissionsOf(results), [unfinishedOf(results) ?? []].flat()]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.map(printable).join('\n'))
    .join('\n\n');
}

export function omissionsOf(results: Results): string[] {
  return (results.omitted ?? []).map((table) => {
    const { status, reason, command } = omissionOf(results, table);
    return `${table.study}, table ${table.id}: ${status}. ${reason}${command ? ` Run: ${command}` : ''}`;
  });
}

function comparisons(table: ResultTable): string[][] {
  const { caption, grid } = comparisonsOf(table) ?? {};
  return [
    caption ? indented([caption]) : [],
    grid ? cut(aligned(grid), 1 + mostComparisons, '  differences') : [],
  ];
}

function searches(table: ResultTable): string[][] {
  const [first, ...others] = table.searches;
  if (!first) return [];
  return [
    indented([searchMethodOf(table), ...table.searches.map(choiceOf)]),
    others.length > 0 ? [] : cut(aligned(pointGridOf(table, first)), 1 + mostPoints, '  points'),
  ];
}

function claims(table: ResultTable): string[] {
  return table.claims.flatMap((claim) =>
    indented([
      `Claim ${claim.id}, ${claim.verdict}: ${claim.statement}`,
      ...indented([evidenceOf(table, claim), claim.note ?? []].flat()),
    ]),
  );
}

function cut(lines: string[], most: number, what: string): string[] {
  if (lines.length <= most) return lines;
  return [...lines.slice(0, most), `${what}: ${lines.length - most} more in the report`];
}

function indented(lines: string[]): string[] {
  return lines.map((line) => `  ${line}`);
}

/** Indented lines, with the names flush left and the numbers flush right. */
export function aligned({ names, lines }: Grid): string[] {
  const rows = lines.map((line) => line.map(printable));
  const widths = rows[0].map((_, at) =>
    rows.reduce((most, row) => Math.max(most, row[at].length), 0),
  );
  const pad = (cell: string, at: number) =>
    at < names ? cell.padEnd(widths[at]) : cell.padStart(widths[at]);
  return indented(rows.map((row) => row.map(pad).join('   ').trimEnd()));
}
