import { placeOf, type Run } from '@siglab/tracking';
import { stringify } from 'yaml';
import { html, type Markup } from '../html.ts';
import type { ResultTable } from '../results.ts';
import { statusOf } from '../wording.ts';

/** Every run of a table, folded away until it is asked for. */
export function runDetails({ rows }: ResultTable): Markup {
  return html`<details class="runs">
    <summary>The runs behind these numbers</summary>
    ${rows.map(({ name, runs }) => runs.map((run) => describeRun(name, run)))}
  </details>`;
}

function describeRun(row: string, run: Run): Markup {
  const { outcome, data, code, machine } = run;
  const scores = Object.entries(outcome?.metrics ?? {}).map(
    ([name, value]) => `${name} ${value.toPrecision(4)}`,
  );
  const commit =
    code.git && `commit ${short(code.git.commit)}${code.git.dirty ? ' with edits' : ''}`;
  const facts = {
    Run: run.id,
    Status: statusOf(run),
    Started: run.startedAt,
    Took: outcome && `${outcome.seconds.toFixed(1)} s`,
    Data: `${data.name}, digest ${short(data.digest)}`,
    Shares: outcome?.shared?.join(', '),
    Backend: outcome?.backendsUsed.join(', ') || run.backend,
    Threads: run.threads,
    Code: listed(`siglab ${code.version}`, commit, `hash ${short(code.hash)}`),
    Machine: listed(machine.processor, machine.gpu, machine.platform, `Node ${machine.node}`),
    Config: html`<pre>${stringify(run.config)}</pre>`,
  };
  return html`<details>
    <summary>${row}, ${placeOf(run)}: ${scores.join(', ') || statusOf(run)}</summary>
    <dl>
      ${Object.entries(facts)
        .filter(([, fact]) => fact !== undefined)
        .map(
          ([name, fact]) =>
            html`<dt>${name}</dt>
              <dd>${fact}</dd>`,
        )}
    </dl>
  </details>`;
}

function listed(...parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join(', ');
}

function short(digest: string): string {
  return digest.slice(0, 12);
}
