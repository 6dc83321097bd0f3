/** The features of many recordings, computed on several cores. */
import { fork } from 'node:child_process';
import { Random } from '@siglab/core';
import { featuresOf, hasCachedFeatures, type Sound } from '@siglab/datasets';
import type { ShipFeatureSettings } from '@siglab/dsp';
import { workerProgram } from '../../executors/worker-process.ts';
import type { TrialContext } from '../../study.ts';
import type { RecogniserSettings } from './config.ts';
import { kindsOf } from './inputs.ts';

interface Work {
  sounds: Sound[];
  kinds: ShipFeatureSettings[];
}

/** Less audio than this is done before another process would have started. */
const audioSecondsForHelper = 600;

/** Fills the cache that `inputOf` reads, with a process for each thread. */
export async function prepareInputs(
  all: Sound[],
  settings: RecogniserSettings,
  { threads, progress }: Pick<TrialContext, 'progress'> & { threads: number },
): Promise<void> {
  const kinds = kindsOf(settings);
  const sounds = all.filter((sound) => kinds.some((kind) => !hasCachedFeatures(sound, kind)));
  const seconds = sounds.reduce((sum, sound) => sum + sound.seconds, 0);
  const processes = Math.min(threads, sounds.length, Math.floor(seconds / audioSecondsForHelper));
  const task = `features: ${kinds.map((it) => `${it.kind}/${it.decomposition}`).join(' + ')}`;
  const helpers = Array.from({ length: processes - 1 }, () => startHelper({ sounds, kinds }));
  try {
    await fillCache({ sounds, kinds }, (done) => progress(task, done, sounds.length));
  } finally {
    for (const helper of helpers) helper.kill();
  }
}

/** Each process, be it a helper or another trial, goes in its own order and skips what is done. */
async function fillCache({ sounds, kinds }: Work, report?: (done: number) => Promise<void>) {
  for (const [at, sound] of Random.fromSeed(process.pid).shuffled(sounds).entries()) {
    for (const kind of kinds) if (!hasCachedFeatures(sound, kind)) await featuresOf(sound, kind);
    await report?.(at + 1);
  }
}

/** Its failures need no report: the work that it leaves is done, or refused, by its parent. */
function startHelper(work: Work) {
  const { entry, execArgv } = workerProgram();
  const stdio = ['ignore', 'ignore', 'ignore', 'ipc'] as const;
  const helper = fork(entry, ['ship-features'], { execArgv, stdio: [...stdio] });
  helper.on('error', () => {}).send(work);
  return helper;
}

/** The inside of a helper. */
export async function helpWithShipFeatures(work: Work): Promise<void> {
  const parent = process.ppid;
  await fillCache(work, async () => {
    if (process.ppid !== parent) process.exit();
  });
}
