import { complexSiSnrLoss, permutationInvariant, splitSiSnrLoss } from '@siglab/losses';
import type { Model, tf } from '@siglab/nn';
import type { RadioConfig } from './config.ts';
import { networkOf } from './networks.ts';

/** What a row in a user's file may replace. Each signal is [batch, samples, 2]. */
export interface RadioParts {
  network: Model<tf.Tensor3D, tf.Tensor3D[]>;
  /** Each example's. The estimates may come in either order. */
  loss(estimates: tf.Tensor[], sources: tf.Tensor[]): tf.Tensor;
}

const losses = { split: splitSiSnrLoss, complex: complexSiSnrLoss };

export function radioParts(config: RadioConfig): RadioParts {
  return {
    network: networkOf(config),
    loss: permutationInvariant(losses[config.loss]),
  };
}
