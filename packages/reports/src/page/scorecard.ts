import { distinct } from '@siglab/core';
import type { Claim, OmittedTable } from '@siglab/tracking';
import { evidenceOf } from '../comparison-wording.ts';
import { html, type Markup } from '../html.ts';
import { commandFor, omissionOf } from '../omissions.ts';
import type { Results, ResultTable } from '../results.ts';
import { dataNameOf } from '../wording.ts';
import { code, prose } from './prose.ts';

type AnyTable = ResultTable | OmittedTable;

interface Entry {
  table: AnyTable;
  claim: Claim;
  verdict: string;
  evidence: string;
  commands: string[];
}

export function anchorOf({ study, id }: AnyTable): string {
  return encodeURIComponent(`${study}-${id}`);
}

/** Every claim with its verdict, study by study, and a paper's before our own. */
export function scorecard(results: Results, studies: AnyTable[][]): Markup[] {
  const groups = studies
    .map((tables) => tables.flatMap((table) => entriesOf(results, table)))
    .filter(({ length }) => length > 0)
    .map((entries) => entries.sort((a, b) => Number(!!a.claim.ours) - Number(!!b.claim.ours)));
  if (groups.length === 0) return [];
  const verdicts = groups.flat().map(({ verdict }) => verdict);
  const tally = distinct(verdicts).map(
    (one) => `${verdicts.filter((it) => it === one).length} ${one}`,
  );
  const isUntested = results.tables.some(({ claims }) =>
    claims.some(({ test, verdict }) => test === 'none' && verdict === 'inconclusive'),
  );
  return [
    html`<section class="scorecard">
      <h2>Scorecard</h2>
      <p>
        Claims: ${tally.join(', ')}. A verdict holds for the data that it names, at this profile.
        ${isUntested ? html`One seed gives an effect but no test: add ${code('--seeds 5')} to a command.` : ''}
      </p>
      ${groups.map(
        (entries) =>
          html`<h3>${entries[0].table.studyTitle}</h3>
            ${entries.map(card)}`,
      )}
    </section>`,
  ];
}

function entriesOf(results: Results, table: AnyTable): Entry[] {
  const check = commandFor(results, table);
  if ('rows' in table) {
    return table.claims.map((claim) => {
      const evidence = `${evidenceOf(table, claim)} Data: ${dataNameOf(table)}. ${claim.note ?? ''}`;
      return { table, claim, verdict: claim.verdict, evidence, commands: [check] };
    });
  }
  const { status: verdict, reason: evidence, command = check } = omissionOf(results, table);
  const commands = distinct([command, check]);
  return Object.values(table.claims).map((claim) => ({
    table,
    claim,
    verdict,
    evidence,
    commands,
  }));
}

function card({ table, claim, verdict, evidence, commands }: Entry): Markup {
  return claimCard(claim, verdict, [
    html`${prose(evidence)} <a href="#${anchorOf(table)}">Table ${table.id}</a>`,
    ...commands.map(code),
  ]);
}

export function claimCard({ ours, statement }: Claim, verdict: string, asides: Markup[]): Markup {
  return html`<div class="claim ${verdict.replace(' ', '-')}">
    <strong>${verdict}</strong>
    <div>
      <p>${ours ? html`<em>Our claim:</em>` : ''} ${statement}</p>
      ${asides.map((aside) => html`<p class="aside">${aside}</p>`)}
    </div>
  </div>`;
}
