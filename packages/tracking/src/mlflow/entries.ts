import { CampaignStore } from '../campaign-store.ts';
import { type Campaign, slotsOf } from '../campaign.ts';
import type { RunStore } from '../run-store.ts';
import type { Run } from '../run.ts';
import { asChildOf, campaignEntry } from './campaign-entry.ts';
import type { Entry } from './entry.ts';
import { runEntry } from './run-entry.ts';

/** How far behind a compute node's clock may be. */
const clockSlackMs = 600_000;

/**
 * The whole store, or the runs and campaigns with these ids. A campaign brings its runs, and a run
 * brings its parent, which is the campaign that started it.
 */
export function entriesIn(store: RunStore, ids?: ReadonlySet<string>): Entry[] {
  const campaigns = new Map(new CampaignStore(store.home).campaigns().map((one) => [one.id, one]));
  const users = usersOfRuns([...campaigns.values()]);
  const usersOf = ({ id, campaign }: Run) =>
    [...new Set([campaign ?? [], users.get(id) ?? []].flat())].sort();

  const withRunsOf = (wanted: ReadonlySet<string>) => readRuns(store, wanted, campaigns);
  const runs = ids ? withRunsOf(ids) : [...store.runs()];
  const parents = new Set([
    ...(ids ?? campaigns.keys()),
    ...runs.flatMap((run) => run.campaign ?? []),
  ]);
  const members = new Map([...parents].map((id) => [id, new Array<Run>()]));
  for (const run of ids ? withRunsOf(parents) : runs) {
    for (const id of usersOf(run)) members.get(id)?.push(run);
  }

  return [
    ...[...members].flatMap(([id, itsRuns]) => {
      const campaign = campaigns.get(id);
      return campaign ? campaignEntry(store, campaign, itsRuns) : [];
    }),
    ...runs.reverse().map((run) => {
      const entry = runEntry(store, run, usersOf(run));
      const parent = campaigns.get(run.campaign ?? '');
      return parent ? asChildOf(parent, entry) : entry;
    }),
  ];
}

/** For each run's id, the campaigns whose tables hold it. */
function usersOfRuns(campaigns: Campaign[]): Map<string, string[]> {
  const users = new Map<string, string[]>();
  for (const campaign of campaigns) {
    for (const id of runIdsOf(campaign)) users.set(id, [...(users.get(id) ?? []), campaign.id]);
  }
  return users;
}

/** The runs with these ids, and those of the campaigns with these ids. Newest first. */
function readRuns(store: RunStore, ids: ReadonlySet<string>, all: Map<string, Campaign>): Run[] {
  const campaigns = [...ids].flatMap((id) => all.get(id) ?? []);
  const sinceMs = Math.min(...campaigns.map(({ startedAt }) => Date.parse(startedAt)));
  const older = new Set([...ids, ...campaigns.flatMap(runIdsOf)]);
  const found = [];
  // A run that was superseded is in no table: only its own record names its campaign.
  for (const run of store.runs()) {
    if (Date.parse(run.startedAt) < sinceMs - clockSlackMs) break;
    if (older.delete(run.id) || ids.has(run.campaign ?? '')) found.push(run);
  }
  return [...found, ...store.readAll([...older])];
}

function runIdsOf(campaign: Campaign): string[] {
  return slotsOf(campaign).flatMap(({ runId }) => runId ?? []);
}
