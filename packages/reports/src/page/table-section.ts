import type { RunStore } from '@siglab/tracking';
import { comparisonsOf, evidenceOf } from '../comparison-wording.ts';
import { drawDifferences } from '../figures/differences.ts';
import { drawFigure } from '../figures/draw.ts';
import { drawSearch } from '../figures/search.ts';
import { type Grid, gridsOf, publishedMark } from '../grids.ts';
import { html, type Markup } from '../html.ts';
import type { ResultSearch, ResultTable } from '../results.ts';
import { choiceOf, pointGridOf, searchMethodOf } from '../search-wording.ts';
import { dataNameOf, dataNotesOf, failuresOf, repeatsOf, rowNotesOf } from '../wording.ts';
import { paragraphs, prose } from './prose.ts';
import { runDetails } from './run-details.ts';
import { claimCard } from './scorecard.ts';

const mostShownAtOnce = 6;

/** A table with all that belongs to it. */
export async function tableSection(store: RunStore, table: ResultTable): Promise<Markup> {
  const figures = table.figures.map(async (figure) =>
    captioned(figure.title, await drawFigure(store, table, figure)),
  );
  return html`<p>
      Table <code>${table.id}</code>. Data: ${dataNameOf(table)}. ${repeatsOf(table)}.
      ${table.caption}
    </p>
    ${paragraphs('caveat', dataNotesOf(table))} ${gridsOf(table).map(tabulated)}
    ${paragraphs('failure', failuresOf(table))} ${paragraphs('aside', rowNotesOf(table))}
    ${runDetails(table)} ${claims(table)} ${await comparisons(table)} ${await searches(table)}
    ${await Promise.all(figures)}`;
}

function claims(table: ResultTable): Markup[] {
  const each = table.claims.map((claim) =>
    claimCard(claim, claim.verdict, [prose(`${evidenceOf(table, claim)} ${claim.note ?? ''}`)]),
  );
  return each.length > 0 ? [html`<h4>Claims</h4>`, ...each] : [];
}

async function comparisons(table: ResultTable): Promise<Markup[]> {
  const { caption, grid } = comparisonsOf(table) ?? {};
  if (!grid) return paragraphs('aside', caption ? [caption] : []);
  const title = 'Differences and their 95% intervals: blue is better, orange worse, grey neither';
  return [
    html`<details ${table.comparisons.length <= mostShownAtOnce ? 'open' : ''}>
      <summary><h4>Is the difference real?</h4></summary>
      <p>${caption}</p>
      ${tabulated(grid)} ${captioned(title, await drawDifferences(table))}
    </details>`,
  ];
}

async function searches(table: ResultTable): Promise<Markup[]> {
  if (table.searches.length === 0) return [];
  const describe = async (search: ResultSearch) =>
    html`<details ${table.searches.length === 1 ? 'open' : ''}>
      <summary>${choiceOf(search)}</summary>
      ${captioned('Every point; the winner is ringed', await drawSearch(table, search))}
      ${tabulated(pointGridOf(table, search))}
    </details>`;
  return [
    html`<h4>Tuning</h4>
      <p>${searchMethodOf(table)}</p>`,
    ...(await Promise.all(table.searches.map(describe))),
  ];
}

function tabulated({ names, lines: [header, ...rows] }: Grid): Markup {
  const line = (cells: string[]) =>
    html`<tr class="${cells[0].endsWith(publishedMark) ? 'published' : ''}">
      ${cells.map((cell, at) => (at < names ? html`<th scope="row">${cell}</th>` : html`<td>${cell.replace('± ', '±\u00a0')}</td>`))}
    </tr>`;
  return html`<div class="scroll">
    <table>
      <thead>
        <tr>
          ${header.map((cell, at) => html`<th scope="col" class="${at < names ? 'name' : ''}">${cell}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${rows.map(line)}
      </tbody>
    </table>
  </div>`;
}

/** A figure that no run has anything for is left out. */
function captioned(title: string, parts: Markup[]): Markup[] {
  const figure = html`<figure>
    <figcaption>${title}</figcaption>
    <div role="img" aria-label="${title}">${parts}</div>
  </figure>`;
  return parts.length > 0 ? [figure] : [];
}
