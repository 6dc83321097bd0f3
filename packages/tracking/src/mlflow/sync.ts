import { BadInputError } from '@siglab/core';
import { CampaignStore } from '../campaign-store.ts';
import type { RunStore } from '../run-store.ts';
import { MlflowError } from './connection.ts';
import { entriesIn } from './entries.ts';
import type { Entry } from './entry.ts';
import type { SyncOptions, SyncResult } from './index.ts';
import { type Failure, Session } from './session.ts';
import { readSettings } from './settings.ts';

/** A store that is being written to never stops changing. */
const mostLooks = 3;

export async function syncStore(
  store: RunStore,
  { ids = [], environment = process.env, onProgress }: SyncOptions,
): Promise<SyncResult> {
  const settings = readSettings(environment);
  const wanted = ids.length > 0 ? checked(store, ids) : undefined;
  const session = new Session(settings);
  const { mirror } = session;
  try {
    const sent = () => mirror.created.size + mirror.updated.size;
    let entries: Entry[] = [];
    let failures: Failure[] = [];
    // Another mirror may have been at the same runs meanwhile, and a fresh look settles them.
    for (let look = 0, sentBefore = -1; look < mostLooks && sent() > sentBefore; look++) {
      sentBefore = sent();
      await session.survey();
      entries = entriesIn(store, wanted);
      failures = await session.catchUp(entries, onProgress);
    }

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
