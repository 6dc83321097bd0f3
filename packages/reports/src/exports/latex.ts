// A table for a paper. A user's text stays text, and only the booktabs package is needed.
import { type Grid, gridsOf, type Tabulated } from '../grids.ts';
import { onOneLine } from './tables.ts';

/** What a page of the article class holds in \small, in digits' widths and in lines. */
const page = { width: 70, lines: 42 };
const columnGap = 2.6;

export function toLatex(table: Tabulated, caption: string): string {
  const blocks = gridsOf(table).flatMap(narrowed).flatMap(shortened);
  const room = page.lines - caption.length / page.width;
  const floats = inTurns(blocks, ({ lines }) => lines.length + 2, room).map((some, at) => {
    const title = at === 0 ? `\\caption{${latexText(caption)}}` : '(continued)';
    const body = [title, ...some.map(tabular)].join('\n\\par\\medskip\n');
    return `\\begin{table}\n\\centering\\small\n${body}\n\\end{table}\n`;
  });
  return floats.join('\n');
}

/** A grid that is too wide goes on in further ones, each with the names again. */
function narrowed({ names, lines }: Grid): Grid[] {
  const columns = [...lines[0].keys()];
  const widthOf = (column: number) =>
    lines.reduce((most, line) => Math.max(most, line[column].length), 0) + columnGap;
  const fixed = columns.slice(0, names);
  const room = fixed.reduce((left, column) => left - widthOf(column), page.width);
  return inTurns(columns.slice(names), widthOf, room).map((some) => ({
    names,
    lines: lines.map((line) => [...fixed, ...some].map((column) => line[column])),
  }));
}

/** So does one that is too long, each with the header again. */
function shortened({ names, lines: [header, ...rows] }: Grid): Grid[] {
  return inTurns(rows, () => 1, page.lines - 12).map((some) => ({
    names,
    lines: [header, ...some],
  }));
}

/** The items in order, as many at a time as fit the room, and at least one. */
function inTurns<Item>(items: Item[], sizeOf: (item: Item) => number, room: number): Item[][] {
  const turns: Item[][] = [];
  let used = Infinity;
  for (const item of items) {
    if (used + sizeOf(item) > room) {
      turns.push([]);
      used = 0;
    }
    turns[turns.length - 1].push(item);
    used += sizeOf(item);
  }
  return turns;
}

function tabular({ names, lines }: Grid): string {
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
}

const mathSigns = 'αβγδεζηθικλμνξπρςστυφχψωΓΔΘΛΞΠΣΦΨΩ±×↑↓→≤≥≈≠∞√';
const mathNames = `alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho
  varsigma sigma tau upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega
  pm times uparrow downarrow to le ge approx ne infty surd`.split(/\s+/);

/** What plain pdfLaTeX would obey, misprint or refuse. */
const latexSigns = new Map<string, string>([
  ...[...'&%$#_{}'].map((sign) => [sign, `\\${sign}`] as const),
  // After the end of a row, these would be read as its options.
  ...[...'[]*'].map((sign) => [sign, `{${sign}}`] as const),
  ...[...'<>|'].map((sign) => [sign, `$${sign}$`] as const),
  ...mathNames.map((name, at) => [mathSigns[at], `$\\${name}$`] as const),
  ...Object.entries({
    '\\': '\\textbackslash{}',
    '^': '\\textasciicircum{}',
    '~': '\\textasciitilde{}',
    '`': '\\textasciigrave{}',
    '"': '\\texttt{\\char34}',
    '\u00a0': '~',
    ο: 'o',
    '–': '--',
    '−': '$-$',
  }),
]);

function latexText(text: string): string {
  const signs = [
    ...onOneLine(text)
      .normalize()
      .replace(/^-(?=\d)/, '−'),
  ];
  // Two hyphens would join into a dash.
  const spelt = (sign: string, at: number) =>
    sign === '-' && signs[at + 1] === '-' ? '-{}' : (latexSigns.get(sign) ?? sign);
  return signs.map(spelt).join('');
}
