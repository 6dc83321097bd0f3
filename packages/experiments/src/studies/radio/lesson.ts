import type { Random } from '@siglab/core';
import { radioMixtures } from '@siglab/datasets';
import { tf } from '@siglab/nn';
import type { Lesson } from '../../training/index.ts';
import type { RadioConfig } from './config.ts';
import { radioParts } from './parts.ts';

/** Permutation-invariant SI-SNR, on frames that are never seen twice. */
export function radioLesson(
  config: RadioConfig,
  random: Random,
  { network, loss } = radioParts(config),
): Lesson<{ mixture: tf.Tensor3D; sources: tf.Tensor4D }> {
  const { signal, frames, training } = config;
  // Near its ends a frame holds only part of each pulse, so no network could separate it there.
  const margin = frames.marginSymbols * signal.samplesPerSymbol;
  const inner = (x: tf.Tensor) =>
    x.slice([0, margin], [-1, frames.trainingSymbols * signal.samplesPerSymbol - 2 * margin]);
  const { trainingSnrDb, trainingSnrSpreadDb: spread = 0 } = frames;
  const snrDb = [trainingSnrDb - spread, trainingSnrDb + spread] as const;
  const kind = { ...signal, symbols: frames.trainingSymbols, snrDb };
  return {
    objective(scope, { mixture, sources }) {
      const estimates = network(scope, mixture);
      return loss(estimates.map(inner), tf.unstack(sources, 1).map(inner)).mean();
    },
    batch(step) {
      const { mixture, sources } = radioMixtures(
        kind,
        random,
        step * training.batch,
        training.batch,
      );
      return { mixture, sources };
    },
  };
}
