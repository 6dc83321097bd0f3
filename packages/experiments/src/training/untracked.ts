import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { Random } from '@siglab/core';
import { type CompileOptions, defaultBackend } from '@siglab/nn';
import type { TrainingContext } from './train.ts';

const ignore = () => {};

/** For training outside a study: nothing is logged or kept. */
export function untrackedContext({
  seed = 0,
  backend = defaultBackend(),
  threads = availableParallelism(),
}: CompileOptions & { seed?: number } = {}): TrainingContext {
  return {
    random: Random.fromSeed(seed),
    engine: { backend, threads },
    progress: async () => setImmediate(),
    log: ignore,
    ranOn: ignore,
    checkpoint: () => ({ save: ignore, saveIfDue: ignore }),
  };
}
