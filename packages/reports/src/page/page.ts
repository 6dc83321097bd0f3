import { groupsOf } from '@siglab/core';
import type { OmittedTable, Paper, RunStore } from '@siglab/tracking';
import { html, type Markup } from '../html.ts';
import { omissionOf } from '../omissions.ts';
import type { Results, ResultTable } from '../results.ts';
import { profileOf, unfinishedOf } from '../wording.ts';
import { code, paragraphs, prose } from './prose.ts';
import { anchorOf, scorecard } from './scorecard.ts';
import { style } from './style.ts';
import { tableSection } from './table-section.ts';

/** The report: one HTML file that loads nothing and runs no script. */
export async function toPage(store: RunStore, results: Results): Promise<string> {
  const studies = groupsOf([...results.tables, ...(results.omitted ?? [])], ({ study }) => study);
  const names = studies.map(([{ study }]) => study);
  const links = names.map((study) => html`<a href="#${encodeURIComponent(study)}">${study}</a> `);
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>siglab report: ${names.join(', ')}</title>
        ${style}
      </head>
      <body>
        <h1>siglab report</h1>
        <p>Campaign <code>${results.id}</code>. Profile: ${profileOf(results)}.</p>
        ${paragraphs('caveat', [unfinishedOf(results) ?? []].flat())}
        ${names.length > 1 ? html`<nav>Studies: ${links}</nav>` : ''} ${scorecard(results, studies)}
        <p class="aside">
          In the tables, each cell is the mean over runs, ± the standard deviation where there are
          several. An arrow points the better way. A curve is one run, a confusion matrix is the sum
          of a row's runs, and other pictures come from its first.
        </p>
        ${await Promise.all(studies.map((tables) => studySection(store, results, tables)))}
      </body>
    </html>`.source;
}

async function studySection(
  store: RunStore,
  results: Results,
  tables: (ResultTable | OmittedTable)[],
): Promise<Markup> {
  const [{ study, studyTitle }] = tables;
  const paper = results.papers?.[study];
  const sections = tables.map(async (table) => {
    const body = 'rows' in table ? await tableSection(store, table) : omission(results, table);
    return html`<section>
      <h3 id="${anchorOf(table)}">${table.title}</h3>
      ${body}
    </section>`;
  });
  return html`<h2 id="${study}">${studyTitle}</h2>
    ${paragraphs('aside', paper ? [`After ${paper.citation}`] : [])} ${await Promise.all(sections)}
    ${paper && departures(paper)}`;
}

function omission(results: Results, table: OmittedTable): Markup {
  const { status, reason, command } = omissionOf(results, table);
  return html`<p class="${table.missing ? 'caveat' : 'aside'}">
    Table <code>${table.id}</code>: <strong>${status}.</strong> ${prose(reason)}
    ${command && html`Run ${code(command)}.`}
  </p>`;
}

function departures({ departures }: Paper): Markup[] {
  const items = departures.map(
    ({ what, why }) => html`<li>${prose(what)} <span class="aside">${prose(why)}</span></li>`,
  );
  return items.length > 0
    ? [
        html`<h3>Where we depart from the paper, and why</h3>
          <ul>
            ${items}
          </ul>`,
      ]
    : [];
}
