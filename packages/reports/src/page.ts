import type { Figure, RunStore } from '@siglab/tracking';
import { drawCurves } from './figures/curves.ts';
import { drawImages } from './figures/images.ts';
import { drawScatter } from './figures/scatter.ts';
import { html, type Markup } from './html.ts';
import { distinct, type Results, type ResultTable } from './results.ts';
import { runDetails } from './run-details.ts';
import { style } from './style.ts';
import { cellsOf, dataNameOf, dataNotesOf, failuresOf, profileOf, rowNotesOf } from './wording.ts';

/** The report: one HTML file that loads nothing and runs no script. */
export async function toPage(store: RunStore, results: Results): Promise<string> {
  const studies = distinct(results.tables.map(({ study }) => study));
  const sections = studies.map(async (study) => {
    const tables = results.tables.filter((table) => table.study === study);
    return html`<h2 id="${study}">${tables[0].studyTitle}</h2>
      ${await Promise.all(tables.map((table) => tableSection(store, table)))}`;
  });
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
        <p>Profile: ${profileOf(results)}.</p>
        <p class="aside">
          Each cell is the mean over seeds, ± the standard deviation where there are several. An
          arrow points the better way. A curve is one seed, and pictures come from the first seed.
        </p>
        <nav>Studies: ${studies.map((study) => html`<a href="#${study}">${study}</a> `)}</nav>
        ${await Promise.all(sections)}
      </body>
    </html>`.source;
}

async function tableSection(store: RunStore, table: ResultTable): Promise<Markup> {
  const paragraphs = (kind: string, texts: string[]) =>
    texts.map((text) => html`<p class="${kind}">${text}</p>`);
  return html`<section>
    <h3>${table.title}</h3>
    <p>Table <code>${table.id}</code>. Data: ${dataNameOf(table)}.</p>
    ${paragraphs('caveat', dataNotesOf(table))} ${numbers(table)}
    ${paragraphs('failure', failuresOf(table))} ${paragraphs('aside', rowNotesOf(table))}
    ${runDetails(table)}
    ${await Promise.all(table.figures.map((figure) => captioned(store, table, figure)))}
  </section>`;
}

function numbers(table: ResultTable): Markup {
  const [header, ...rows] = cellsOf(table);
  const line = ([name, ...cells]: string[]) =>
    html`<tr>
      <th scope="row">${name}</th>
      ${cells.map((cell) => html`<td>${cell}</td>`)}
    </tr>`;
  return html`<div class="scroll">
    <table>
      <thead>
        <tr>
          ${header.map((cell) => html`<th scope="col">${cell}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${rows.map(line)}
      </tbody>
    </table>
  </div>`;
}

async function captioned(store: RunStore, table: ResultTable, figure: Figure): Promise<Markup> {
  const parts = await draw(store, table, figure);
  return html`<figure class="${figure.kind}">
    <figcaption>${figure.title}</figcaption>
    <div>${parts.length > 0 ? parts : 'No run got far enough to draw this.'}</div>
  </figure>`;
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
