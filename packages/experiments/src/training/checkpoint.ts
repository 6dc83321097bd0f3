import { BadInputError, digestOf } from '@siglab/core';
import type { OnHost, TrainingState, Weights } from '@siglab/nn';
import { z } from 'zod';
import { type Standing, standingSchema } from './schedule.ts';
import { type TrainingSettings, trainingSchema } from './settings.ts';
import { decodeStored, encodeStored } from './stored.ts';

/** All that training needs to go on. Batches and keys follow from the step's number. */
export interface Checkpoint {
  standing: Standing;
  state: OnHost<TrainingState>;
  best: OnHost<Weights>;
}

const kind = 'training checkpoint';
const schema = z.object({
  settings: trainingSchema,
  standing: standingSchema,
  moments: z.array(z.string()),
});

export function encodeCheckpoint(
  { standing, state, best }: Checkpoint,
  settings: TrainingSettings,
): Uint8Array {
  const { moments, ...weights } = state;
  return encodeStored(
    kind,
    { settings, standing, moments: Object.keys(moments) },
    { ...weights, ...moments, bestParameters: best.parameters, bestStatistics: best.statistics },
  );
}

export function decodeCheckpoint(bytes: Uint8Array, settings: TrainingSettings): Checkpoint {
  const { config, group } = decodeStored(kind, schema, bytes, 'The checkpoint');
  if (digestOf(config.settings) !== digestOf(settings)) {
    throw new BadInputError(
      `The checkpoint was trained with ${JSON.stringify(config.settings)}. Use those settings, or start afresh.`,
    );
  }
  const moments = Object.fromEntries(config.moments.map((name) => [name, group(name)]));
  return {
    standing: config.standing,
    state: { parameters: group('parameters'), statistics: group('statistics'), moments },
    best: { parameters: group('bestParameters'), statistics: group('bestStatistics') },
  };
}
