import {
  type ElasticModel,
  type InversionSettings,
  type InversionState,
  invertWaveforms,
  type Iteration,
  type Observations,
  type PropagatorOptions,
} from '@siglab/datasets';
import { deviceOf } from '@siglab/nn';
import { z } from 'zod';
import type { TrainingContext } from '../../training/index.ts';
import { decodeStored, encodeStored } from '../../training/stored.ts';

export interface InversionTask {
  observations: Observations;
  start: ElasticModel;
  settings: InversionSettings;
  memoryBytes?: number;
  /** More to log at each iteration. It can change nothing. */
  watch?(iteration: Iteration): Record<string, number>;
}

/** An iteration that is slower than this always gets a checkpoint. */
const millisecondsBetweenSaves = 2000;

/** Logs `misfit` and `cutoffHz` at every iteration, goes on from a checkpoint, and gives the last. */
export async function trackedInversion(
  { observations, start, settings, memoryBytes, watch }: InversionTask,
  context: TrainingContext,
): Promise<Iteration> {
  const checkpoint = context.checkpoint();
  const state = checkpoint.saved && decodeState(checkpoint.saved);
  const options = { ...propagatorEngine(context), memoryBytes, state };
  const nyquistHz = 0.5 / observations.survey.stepSeconds;
  let last: Iteration | undefined;
  let savedAtMs = -Infinity;
  for (last of invertWaveforms(observations, start, settings, options)) {
    const { number, total, misfit, cutoffHz } = last;
    if (last.state !== state) {
      context.log(number, { misfit, cutoffHz: Math.min(cutoffHz, nyquistHz), ...watch?.(last) });
    }
    if (number === total || performance.now() - savedAtMs >= millisecondsBetweenSaves) {
      checkpoint.save(encodeState(last.state));
      savedAtMs = performance.now();
    }
    await context.progress('inverting', number, total);
  }
  if (!last) throw new RangeError('The checkpoint is past the last band.');
  context.ranOn(options.backend);
  return last;
}

/** The propagator is always compiled: stock TensorFlow.js has no such operation. */
export function propagatorEngine({ engine }: Pick<TrainingContext, 'engine'>) {
  return { backend: deviceOf(engine.backend), threads: engine.threads } satisfies PropagatorOptions;
}

const kind = 'waveform inversion checkpoint';
const placeSchema = z.object({ band: z.int(), steps: z.int() });

function encodeState({ band, steps, anchor, x, memory }: InversionState): Uint8Array {
  const arrays = [anchor, x, ...memory].map((values, at) => [
    at,
    { shape: [values.length], values },
  ]);
  return encodeStored(kind, { band, steps }, { vectors: Object.fromEntries(arrays) });
}

function decodeState(bytes: Uint8Array): InversionState {
  const { config, group } = decodeStored(kind, placeSchema, bytes, 'The checkpoint');
  const vectors = Object.values(group('vectors')).map(({ values }) => new Float32Array(values));
  const [anchor, x, ...memory] = vectors;
  return { ...config, anchor, x, memory };
}
