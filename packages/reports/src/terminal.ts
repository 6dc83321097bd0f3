import type { Results } from './results.ts';
import { cellsOf, dataNameOf, dataNotesOf, failuresOf, profileOf, rowNotesOf } from './wording.ts';

export function toText(results: Results): string {
  const tables = results.tables.map((table) => {
    const notes = [...failuresOf(table), ...rowNotesOf(table)];
    return [
      `${table.study}, table ${table.id}: ${table.title}`,
      `Data: ${dataNameOf(table)}`,
      ...dataNotesOf(table),
      `Profile: ${profileOf(results)}`,
      '',
      alignColumns(cellsOf(table)),
      ...(notes.length > 0 ? ['', ...notes.map((note) => `  ${note}`)] : []),
    ].join('\n');
  });
  return tables.join('\n\n');
}

/** Indented lines, with the first column flush left and the others flush right. */
function alignColumns(rows: string[][]): string {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const pad = (cell: string, column: number) =>
    column === 0 ? cell.padEnd(widths[column]) : cell.padStart(widths[column]);
  return rows.map((row) => `  ${row.map(pad).join('   ')}`).join('\n');
}
