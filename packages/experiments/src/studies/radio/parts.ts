import { complexSiSnrLoss, permutationInvariant, splitSiSnrLoss } from '@siglab/losses';
import { attentionSeparator } from '@siglab/models';
import type { Model, tf } from '@siglab/nn';
import type { RadioConfig } from './config.ts';

/** What a row in a user's file may replace. Each signal is [batch, samples, 2]. */
export interface RadioParts {
  network: Model<tf.Tensor3D, tf.Tensor3D[]>;
  /** Each example's. The estimates may come in either order. */
  loss(estimates: tf.Tensor[], sources: tf.Tensor[]): tf.Tensor;
}

const losses = { split: splitSiSnrLoss, complex: complexSiSnrLoss };

export function radioParts({ network, loss }: RadioConfig): RadioParts {
  return {
    network: (scope, mixture) => attentionSeparator(scope, mixture, network),
    loss: permutationInvariant(losses[loss]),
  };
}
