import type { Figure, RunStore } from '@siglab/tracking';
import { comparisonsOf, evidenceOf } from './comparison-wording.ts';
import { drawCurves } from './figures/curves.ts';
import { drawDifferences } from './figures/differences.ts';
import { drawImages } from './figures/images.ts';
import { drawScatter } from './figures/scatter.ts';
import { drawSearch } from './figures/search.ts';
import { html, type Markup } from './html.ts';
import { distinct, type Results, type ResultSearch, type ResultTable } from './results.ts';
import { runDetails } from './run-details.ts';
import { choiceOf, pointGridOf, searchMethodOf } from './search-wording.ts';
import { style } from './style.ts';
import {
  dataNameOf,
  dataNotesOf,
  failuresOf,
  type Grid,
  gridOf,
  profileOf,
  repeatsOf,
  rowNotesOf,
  unfinishedOf,
} from './wording.ts';

/** The report: one HTML file that loads nothing and runs no script. */
export async function toPage(store: RunStore, results: Results): Promise<string> {
  const studies = distinct(results.tables.map(({ study }) => study));
  const sections = studies.map(async (study) => {
    const tables = results.tables.filter((table) => table.study === study);
    return html`<h2 id="${study}">${tables[0].studyTitle}</h2>
      ${await Promise.all(tables.map((table) => tableSection(store, table)))}`;
  });
  const links = studies.map((study) => html`<a href="#${study}">${study}</a> `);
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>siglab report: ${studies.join(', ')}</title>
        ${style}
      </head>
      <body>
        <h1>siglab report</h1>
        <p>Campaign <code>${results.id}</code>. Profile: ${profileOf(results)}.</p>
        ${paragraphs('caveat', [unfinishedOf(results) ?? []].flat())}
        <p class="aside">
          Each cell is the mean over runs, ± the standard deviation where there are several. An
          arrow points the better way. A curve is one run, and pictures come from a row's first.
        </p>
        ${studies.length > 1 ? html`<nav>Studies: ${links}</nav>` : ''}
        ${await Promise.all(sections)}
      </body>
    </html>`.source;
}

async function tableSection(store: RunStore, table: ResultTable): Promise<Markup> {
  const figures = table.figures.map(async (figure) =>
    captioned(figure.kind, figure.title, await draw(store, table, figure)),
  );
  return html`<section>
    <h3>${table.title}</h3>
    <p>Table <code>${table.id}</code>. Data: ${dataNameOf(table)}. ${repeatsOf(table)}.</p>
    ${paragraphs('caveat', dataNotesOf(table))} ${tabulated(gridOf(table))}
    ${paragraphs('failure', failuresOf(table))} ${paragraphs('aside', rowNotesOf(table))}
    ${runDetails(table)} ${claims(table)} ${await comparisons(table)} ${await searches(table)}
    ${await Promise.all(figures)}
  </section>`;
}

function claims(table: ResultTable): Markup[] {
  const each = table.claims.map(
    (claim) =>
      html`<div class="claim ${claim.verdict.replace(' ', '-')}">
        <p><strong>${claim.verdict}:</strong> ${claim.statement}</p>
        <p class="aside">${evidenceOf(table, claim)} ${claim.note}</p>
      </div>`,
  );
  return each.length > 0 ? [html`<h4>Claims</h4>`, ...each] : [];
}

async function comparisons(table: ResultTable): Promise<Markup[]> {
  const { caption, grid } = comparisonsOf(table) ?? {};
  if (!grid) return paragraphs('aside', caption ? [caption] : []);
  const title = 'Differences and their 95% intervals: blue is better, orange worse, grey neither';
  return [
    html`<h4>Is the difference real?</h4>
      <p>${caption}</p>`,
    tabulated(grid),
    ...captioned('charts', title, await drawDifferences(table)),
  ];
}

async function searches(table: ResultTable): Promise<Markup[]> {
  if (table.searches.length === 0) return [];
  const describe = async (search: ResultSearch) =>
    html`<details ${table.searches.length === 1 ? 'open' : ''}>
      <summary>${choiceOf(search)}</summary>
      ${captioned('charts', 'Every point; the winner is ringed', await drawSearch(table, search))}
      ${tabulated(pointGridOf(table, search))}
    </details>`;
  return [
    html`<h4>Tuning</h4>
      <p>${searchMethodOf(table)}</p>`,
    ...(await Promise.all(table.searches.map(describe))),
  ];
}

function paragraphs(kind: string, texts: string[]): Markup[] {
  return texts.map((text) => html`<p class="${kind}">${text}</p>`);
}

function tabulated({ names, lines: [header, ...rows] }: Grid): Markup {
  const line = (cells: string[]) =>
    html`<tr>
      ${cells.map((cell, at) => (at < names ? html`<th scope="row">${cell}</th>` : html`<td>${cell}</td>`))}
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
function captioned(kind: string, title: string, parts: Markup[]): Markup[] {
  const figure = html`<figure class="${kind}">
    <figcaption>${title}</figcaption>
    <div>${parts}</div>
  </figure>`;
  return parts.length > 0 ? [figure] : [];
}

function draw(store: RunStore, table: ResultTable, figure: Figure): Markup[] | Promise<Markup[]> {
  switch (figure.kind) {
    case 'curves':
      return drawCurves(store, table, figure);
    case 'scatter':
      return drawScatter(store, table, figure);
    case 'images':
      return drawImages(store, table, figure);
  }
}
