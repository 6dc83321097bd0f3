import { BadInputError, digestOf } from '@siglab/core';
import {
  type Campaign,
  CampaignStore,
  type Run,
  type RunQuery,
  RunStore,
  selectRuns,
  slotsOf,
} from '@siglab/tracking';

interface StoreOption {
  /** The one in SIGLAB_HOME by default. */
  store?: RunStore;
}

export interface RunFilter extends RunQuery {
  /** Only the runs that this campaign started or reused. */
  campaign?: string;
}

/** The stored runs that match, newest first unless they are sorted. */
export function findRuns({
  store = new RunStore(),
  ...filter
}: RunFilter & StoreOption = {}): Run[] {
  const runs = selectRuns([...store.runs()], filter);
  if (filter.campaign === undefined) return runs;
  const campaign = findCampaign(filter.campaign, { store });
  const used = new Set(slotsOf(campaign).map(({ runId }) => runId));
  return runs.filter((run) => used.has(run.id) || run.campaign === campaign.id);
}

/** The one run whose id is, or contains, the text. */
export function findRun(id: string, { store = new RunStore() }: StoreOption = {}): Run {
  return theOne('run', id, store.runs(id), 'runs');
}

export function findCampaign(id: string, { store = new RunStore() }: StoreOption = {}): Campaign {
  const matches = new CampaignStore(store.home).campaigns().filter((one) => one.id.includes(id));
  return theOne('campaign', id, matches, 'report --list');
}

function theOne<Stored extends { id: string }>(
  what: string,
  id: string,
  [match, another]: Iterable<Stored>,
  listing: string,
): Stored {
  if (match && !another) return match;
  throw new BadInputError(
    match
      ? `"${id}" is part of several ids, such as ${match.id} and ${another.id}. Give more of it.`
      : `There is no readable ${what} "${id}". \`siglab ${listing}\` lists those that there are.`,
  );
}

/**
 * Without `confirm` this is a preview, and gives the token that confirms it. The token stands for
 * those very runs as they then were, so nothing that was not shown is ever deleted.
 */
export function deleteRuns(
  runs: Run[],
  { store = new RunStore(), confirm }: StoreOption & { confirm?: string } = {},
): { deleted: boolean; token: string } {
  const token = digestOf(runs.map(({ id, outcome }) => [id, outcome?.status]).sort()).slice(0, 8);
  if (confirm === undefined) return { deleted: false, token };
  if (confirm !== token) {
    throw new BadInputError(
      `"${confirm}" does not confirm these runs, which may have changed since the preview. ` +
        'Nothing was deleted. Leave out --confirm to see them again.',
    );
  }
  for (const { id } of runs) store.delete(id);
  return { deleted: true, token };
}

/** A shared result has no scores, and no study of its name. */
export function refuseShared({ id, sharedIn }: Run): void {
  if (sharedIn === undefined) return;
  throw new BadInputError(`Run ${id} is a result that trials share. Name one of those trials.`);
}
