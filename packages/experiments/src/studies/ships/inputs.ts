/** The network's inputs for many recordings, computed on several cores. */
import { fork } from 'node:child_process';
import { type NdArray, Random, zeros } from '@siglab/core';
import { featuresOf, hasCachedFeatures, type Sound } from '@siglab/datasets';
import type { ShipFeatureSettings } from '@siglab/dsp';
import { workerProgram } from '../../executors/worker-process.ts';
import type { TrialContext } from '../../study.ts';
import type { RecogniserSettings } from './config.ts';

interface Work {
  sounds: Sound[];
  kinds: ShipFeatureSettings[];
}

/** Less audio than this is done before another process would have started. */
const audioSecondsForHelper = 600;

function kindsOf({ features, withLogMel }: RecogniserSettings): ShipFeatureSettings[] {
  return withLogMel
    ? [features, { ...features, kind: 'logMel', decomposition: 'none' }]
    : [features];
}

/** [segments, bins, channels]. */
export async function inputOf(sound: Sound, settings: RecogniserSettings) {
  const parts = [];
  for (const kind of kindsOf(settings)) parts.push(await featuresOf(sound, kind));
  return parts.reduce(sideBySide);
}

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
  const helpers = Array.from({ length: processes - 1 }, () => startHelper({ sounds, kinds }));
  try {
    await fillCache({ sounds, kinds }, (done) => progress('features', done, sounds.length));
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

function sideBySide(left: NdArray<Float32Array>, right: NdArray<Float32Array>) {
  const [[segments, bins, first], second] = [left.shape, right.shape[2]];
  const joined = zeros([segments, bins, first + second]);
  for (let point = 0, to = 0; point < segments * bins; point++) {
    for (let at = 0; at < first; at++) joined.values[to++] = left.values[point * first + at];
    for (let at = 0; at < second; at++) joined.values[to++] = right.values[point * second + at];
  }
  return joined;
}
