import { setImmediate } from 'node:timers/promises';
import { Random } from '@siglab/core';
import type { CompileOptions } from '@siglab/nn';
import { engineOf } from '../engine.ts';
import type { TrainingContext } from './train.ts';

const ignore = () => {};

/** For training outside a study: nothing is logged or kept. */
export function untrackedContext({
  seed = 0,
  ...engine
}: CompileOptions & { seed?: number } = {}): TrainingContext {
  return {
    random: Random.fromSeed(seed),
    engine: engineOf(engine),
    progress: async () => setImmediate(),
    log: ignore,
    ranOn: ignore,
    checkpoint: () => ({ save: ignore, saveIfDue: ignore }),
  };
}
