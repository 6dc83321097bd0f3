import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { campaignOutputs, CampaignStore } from '../campaign-store.ts';
import type { Campaign } from '../campaign.ts';
import { flattened } from '../dotted-keys.ts';
import type { RunStore } from '../run-store.ts';
import type { Run } from '../run.ts';
import { type Entry, modifiedMs, type Standing, standingWhenSilentSince } from './entry.ts';
import { lastHeardMs } from './run-entry.ts';
import { codeBlock } from './text.ts';

/** `runs` are those that the campaign has started or reused. */
export function campaignEntry(store: RunStore, campaign: Campaign, runs: Run[]): Entry {
  const { id, kind, studies, profile, backend, spec, tables, status } = campaign;
  const campaigns = new CampaignStore(store.home);
  const outputs = (status === 'running' ? [] : campaignOutputs).flatMap((name) => {
    const path = campaigns.findOutput(id, name);
    return path ? [[name, path] as const] : [];
  });
  const savedMs = modifiedMs(join(campaigns.folderOf(id), 'campaign.json'));
  const heardMs = () => runs.reduce((ms, run) => Math.max(ms, lastHeardMs(store, run)), savedMs);
  const standing: Standing =
    status === 'running'
      ? standingWhenSilentSince(heardMs())
      : { status: status === 'finished' ? 'FINISHED' : 'KILLED', endMs: savedMs };
  return {
    id: entryIdOf(campaign),
    name: `${kind} ${[...new Set(tables.map(({ study }) => study))].join(', ')}`,
    startMs: Date.parse(campaign.startedAt),
    ...standing,
    state: [standing.endMs, outputs.map(([, path]) => modifiedMs(path))],
    contents: () => ({
      params: { ...flattened(spec), kind, study: studies.join(', '), profile, backend },
      tags: {
        'mlflow.note.content': descriptionOf(id, runs, new Map(outputs).get('summary.txt')),
        'siglab.campaigns': id,
      },
      datasets: [...new Map(runs.map(({ data }) => [data.digest, data])).values()],
      points: [],
      files: outputs,
    }),
  };
}

export function asChildOf(campaign: Campaign, entry: Entry): Entry {
  // The column of names is narrow, so what every child's label starts with is left out.
  const [{ study, id }, ...otherTables] = campaign.tables;
  const shared = otherTables.length > 0 ? '' : `${study}, ${id}, `;
  const name = entry.name.startsWith(shared) ? entry.name.slice(shared.length) : entry.name;
  return { ...entry, name, parentId: entryIdOf(campaign) };
}

/** Two people who type the same command get the same campaign id, yet need a parent each. */
function entryIdOf({ id, startedAt }: Campaign): string {
  return `${id}-${startedAt.replace(/[-:.Z]/g, '')}`;
}

function descriptionOf(id: string, runs: Run[], summaryPath?: string): string | undefined {
  if (!summaryPath) return undefined;
  const reused = runs.filter(({ campaign }) => campaign !== id).length;
  const whereabouts =
    `Reused runs (${reused}) stay under the parent that started them. ` +
    `To list all, search for \`tags.siglab.campaigns LIKE '%${id}%'\`.\n\n`;
  return (reused > 0 ? whereabouts : '') + codeBlock(readFileSync(summaryPath, 'utf8'));
}
