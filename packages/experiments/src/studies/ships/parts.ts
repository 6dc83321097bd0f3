import { type Balance, balancedFocalLoss } from '@siglab/losses';
import { type Recognition, shipClassifier } from '@siglab/models';
import type { Scope, tf } from '@siglab/nn';
import type { RecogniserSettings } from './config.ts';

/** What a row in a user's file may replace. */
export interface ShipsParts {
  /** features: [batch, bins, channels]. Without an embedding, the logits stand for one. */
  network(
    scope: Scope,
    features: tf.Tensor3D,
    classes: number,
  ): Pick<Recognition, 'logits'> & Partial<Recognition>;
  /** Each example's. The targets are one-hot. */
  loss(logits: tf.Tensor, targets: tf.Tensor, balance: Balance): tf.Tensor;
}

export function shipsParts({ network }: Pick<RecogniserSettings, 'network'>): ShipsParts {
  return {
    network: (scope, features, classes) => shipClassifier(scope, features, { ...network, classes }),
    loss: balancedFocalLoss,
  };
}
