import type { Random } from '@siglab/core';
import { radioMixtures } from '@siglab/datasets';
import { complexSiSnrLoss, permutationInvariant, splitSiSnrLoss } from '@siglab/losses';
import { attentionSeparator } from '@siglab/models';
import { tf } from '@siglab/nn';
import type { Lesson } from '../../training/index.ts';
import type { RadioConfig } from './config.ts';

const losses = { split: splitSiSnrLoss, complex: complexSiSnrLoss };

/** Permutation-invariant SI-SNR, on frames that are never seen twice. */
export function radioLesson(
  { signal, frames, network, loss, training }: RadioConfig,
  random: Random,
): Lesson<{ mixture: tf.Tensor3D; sources: tf.Tensor4D }> {
  // Near its ends a frame holds only part of each pulse, so no network could separate it there.
  const margin = frames.marginSymbols * signal.samplesPerSymbol;
  const inner = (x: tf.Tensor) =>
    x.slice([0, margin], [-1, frames.trainingSymbols * signal.samplesPerSymbol - 2 * margin]);
  return {
    objective(scope, { mixture, sources }) {
      const estimates = attentionSeparator(scope, mixture, network);
      return permutationInvariant(losses[loss])(
        estimates.map(inner),
        tf.unstack(sources, 1).map(inner),
      ).mean();
    },
    batch(step) {
      const kind = { ...signal, symbols: frames.trainingSymbols, snrDb: frames.trainingSnrDb };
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
