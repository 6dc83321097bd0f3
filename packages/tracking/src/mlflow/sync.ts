import { BadInputError } from '@siglab/core';
import { CampaignStore } from '../campaign-store.ts';
import type { RunStore } from '../run-store.ts';
import { MlflowError } from './connection.ts';
import { entriesIn } from './entries.ts';
import type { SyncOptions, SyncResult } from './index.ts';
import { type Failure, Session } from './session.ts';
import { readSettings } from './settings.ts';

export async function syncStore(
  store: RunStore,
  { ids = [], environment = process.env, onProgress }: SyncOptions,
): Promise<SyncResult> {
  const settings = readSettings(environment);
  const entries = entriesIn(store, ids.length > 0 ? checked(store, ids) : undefined);
  const session = new Session(settings);
  const { mirror } = session;
  try {
    let failures: Failure[];
    let createdBefore;
    // Another mirror may have made the same runs meanwhile, and a second look settles which stay.
    do {
      createdBefore = mirror.created.size;
      await session.survey();
      failures = await session.catchUp(entries, onProgress);
    } while (mirror.created.size > createdBefore);

    return {
      link: await session.link(),
      runs: entries.length,
      created: mirror.created.size,
      updated: [...mirror.updated].filter((id) => !mirror.created.has(id)).length,
      deleted: entries.filter((entry) => mirror.isDeleted(entry)).length,
      points: mirror.pointsSent,
      withoutArtifacts: mirror.withoutArtifacts.size,
      failures,
    };
  } catch (error) {
    if (error instanceof MlflowError) error.message += ' Every run is kept for the next sync.';
    throw error;
  } finally {
    await session.close();
  }
}

function checked(store: RunStore, ids: readonly string[]): Set<string> {
  const stored = [...store.runs(), ...new CampaignStore(store.home).campaigns()];
  const known = new Set(stored.map(({ id }) => id));
  const unknown = ids.find((id) => !known.has(id));
  if (unknown === undefined) return new Set(ids);
  throw new BadInputError(
    `${store.home} has no run or campaign ${JSON.stringify(unknown)}. ` +
      'Give a whole id, or none to send everything.',
  );
}
