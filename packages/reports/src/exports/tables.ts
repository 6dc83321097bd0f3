// A table in the forms that Markdown and spreadsheets take. In each, a user's text stays text.
import { gridsOf, type Tabulated } from '../grids.ts';
import type { ResultTable } from '../results.ts';

export const onOneLine = (text: string) => text.replace(/\p{Cc}+/gu, ' ');

export function markdownText(text: string): string {
  return onOneLine(text)
    .replace(/[\\`*_[\]<>|&~$]|^[#+=-](?!\d)|:(?=\/\/)|(?<=www)\./g, '\\$&')
    .replaceAll('\u00a0', ' ');
}

/** The grids, and then the caption. */
export function toMarkdown(table: Tabulated, caption: string): string {
  const grids = gridsOf(table).map(({ names, lines }) => {
    const [header, ...rows] = lines.map((line) => line.map(markdownText));
    const rule = header.map((_, at) => (at < names ? '---' : '---:'));
    return [header, rule, ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
  });
  return `${[...grids, markdownText(caption)].join('\n\n')}\n`;
}

/** A line for each row and metric, at full precision. `low` and `high` are the 95% interval. */
export function toCsv({ metrics: shown, rows }: ResultTable): string {
  const header = ['row', 'series', 'at', 'metric', 'mean', 'std', 'n', 'low', 'high', 'published'];
  const lines = rows.flatMap(({ name, series, at, published, metrics }) =>
    Object.keys(shown).map((metric) => {
      const { mean, std, n, low, high } = metrics[metric];
      return [name, series, at, metric, mean, std, n, low, high, published?.[metric]].map(csvField);
    }),
  );
  return [header, ...lines].map((fields) => `${fields.join(',')}\r\n`).join('');
}

function csvField(value: string | number | undefined): string {
  if (typeof value !== 'string') return Number.isFinite(value) ? `${value}` : '';
  // A spreadsheet takes these for the start of a formula, unless an apostrophe comes first.
  const text = onOneLine(value).replace(/^\s*[=+@-]/, "'$&");
  return `"${text.replaceAll('"', '""')}"`;
}
