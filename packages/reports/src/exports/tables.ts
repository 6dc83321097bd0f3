// A table in the forms that papers and spreadsheets take. In each, a user's text stays text.
import { type Grid, gridsOf, type Tabulated } from '../grids.ts';
import type { ResultTable } from '../results.ts';

const onOneLine = (text: string) => text.replace(/\p{Cc}+/gu, ' ');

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

const greek =
  'alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi - pi rho varsigma sigma tau upsilon phi chi psi omega';
const mathSigns = {
  '±': 'pm',
  '×': 'times',
  '↑': 'uparrow',
  '↓': 'downarrow',
  '→': 'to',
  '≤': 'le',
  '≥': 'ge',
  Δ: 'Delta',
  Ω: 'Omega',
};

/** What plain pdfLaTeX would obey, misprint or refuse. */
const latexSigns = new Map<string, string>([
  ...[...'&%$#_{}'].map((sign) => [sign, `\\${sign}`] as const),
  // After the end of a row, these would be read as its options.
  ...[...'[]*'].map((sign) => [sign, `{${sign}}`] as const),
  ...[...'<>|'].map((sign) => [sign, `$${sign}$`] as const),
  ...Object.entries(mathSigns).map(([sign, name]) => [sign, `$\\${name}$`] as const),
  ...greek
    .split(' ')
    .map(
      (name, at) => [String.fromCharCode(0x3b1 + at), name === '-' ? 'o' : `$\\${name}$`] as const,
    ),
  ...Object.entries({
    '\\': '\\textbackslash{}',
    '^': '\\textasciicircum{}',
    '~': '\\textasciitilde{}',
    '\u00a0': '~',
    '–': '--',
    '−': '$-$',
  }),
]);

function latexText(text: string): string {
  return [...onOneLine(text).replace(/^-(?=\d)/, '−')]
    .map((sign) => latexSigns.get(sign) ?? sign)
    .join('');
}

/** It needs the booktabs package. */
export function toLatex(table: Tabulated, caption: string): string {
  const tabular = ({ names, lines }: Grid) => {
    const [header, ...rows] = lines.map((line) => `  ${line.map(latexText).join(' & ')} \\\\`);
    const columns = lines[0].map((_, at) => (at < names ? 'l' : 'r')).join('');
    return [
      `\\begin{tabular}{${columns}}`,
      '  \\toprule',
      header,
      '  \\midrule',
      ...rows,
      '  \\bottomrule',
      '\\end{tabular}',
    ].join('\n');
  };
  const body = gridsOf(table).map(tabular).join('\n\\par\\medskip\n');
  return `\\begin{table}\n\\centering\n\\caption{${latexText(caption)}}\n${body}\n\\end{table}\n`;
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
