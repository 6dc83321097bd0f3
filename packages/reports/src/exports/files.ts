import type { RunStore } from '@siglab/tracking';
import { drawFigure } from '../figures/draw.ts';
import { asPng, sheetOf } from '../figures/sheet.ts';
import type { Results, ResultTable } from '../results.ts';
import { dataNameOf, dataNotesOf, profileOf, repeatsOf } from '../wording.ts';
import { toLatex } from './latex.ts';
import { toCsv, toMarkdown } from './tables.ts';

export const exportFormats = ['md', 'tex', 'csv', 'svg', 'png'] as const;

export interface ExportedFile {
  name: string;
  /** Undefined for a figure that no run has anything for. */
  contents(): string | Promise<string | Uint8Array | undefined>;
}

/** Every table and figure in each of its forms. Nothing is drawn until it is asked for. */
export function exportsOf(store: RunStore, results: Results): ExportedFile[] {
  const stems = stemsOf(results.tables);
  return results.tables.flatMap((table, at) => {
    const caption = [
      `${table.title}. Data: ${dataNameOf(table)}. Profile: ${profileOf(results)}; ${repeatsOf(table)}.`,
      table.caption,
      ...dataNotesOf(table),
      table.publishedIn && `Published: ${table.publishedIn}`,
    ]
      .filter(Boolean)
      .join(' ');
    const figures = table.figures.flatMap((figure, index) => {
      let drawn: Promise<string | undefined> | undefined;
      const svg = () =>
        (drawn ??= drawFigure(store, table, figure).then((charts) =>
          charts.length > 0 ? sheetOf(figure.title, charts) : undefined,
        ));
      const stem = `${stems[at]}-figure-${index + 1}`;
      return [
        { name: `${stem}.svg`, contents: svg },
        {
          name: `${stem}.png`,
          contents: async () => svg().then(async (text) => text && asPng(text)),
        },
      ];
    });
    return [
      { name: `${stems[at]}.md`, contents: () => toMarkdown(table, caption) },
      { name: `${stems[at]}.tex`, contents: () => toLatex(table, caption) },
      { name: `${stems[at]}.csv`, contents: () => toCsv(table) },
      ...figures,
    ];
  });
}

/** Names that every system allows, and that differ even where letter case does not count. */
function stemsOf(tables: ResultTable[]): string[] {
  const stems = tables.map(({ study, id }) =>
    `${study}-${id}`
      .toLowerCase()
      .replace(/[^\p{L}\p{N}+-]+/gu, '-')
      .slice(0, 60),
  );
  return stems.map((stem, at) => (stems.indexOf(stem) < at ? `${stem}_${at + 1}` : stem));
}
