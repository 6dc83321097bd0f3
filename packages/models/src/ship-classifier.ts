import { batchNorm, conv2d, dense, depthwiseConv2d, dropout, type Scope, tf } from '@siglab/nn';
import { z } from 'zod';
import { count } from './count.ts';

const sizes = (most: number) => z.array(count(most)).min(1).max(6);

export const shipClassifierSchema = z
  .object({
    channels: sizes(512).default([16, 32, 32]).describe('of each convolutional module'),
    kernels: sizes(63).default([7, 5, 3]).describe("the bins in each module's filter"),
    pools: sizes(16).default([4, 2, 2]).describe('how many bins each module pools into one'),
    attention: z
      .array(z.enum(['none', 'residual', 'multiScale', 'channel']))
      .default(['residual', 'multiScale', 'channel'])
      .describe('after each module, from the first: R-CISAM, MS-SFSAM or channel attention'),
    hidden: z.int().min(2).max(2048).default(64).describe('units of the fully connected layer'),
    dropout: z.number().min(0).max(0.9).default(0.3).describe('before that layer'),
  })
  .refine(
    ({ channels: { length }, kernels, pools, attention }) =>
      kernels.length === length && pools.length === length && attention.length <= length,
    'Give as many kernels and pools as channels, and no more kinds of attention',
  );
export type ShipClassifierSettings = z.infer<typeof shipClassifierSchema>;

export interface Recognition {
  /** [batch, classes]. */
  logits: tf.Tensor2D;
  /** The deep features that the last layer reads, [batch, hidden]. */
  embedding: tf.Tensor2D;
  /** The weights of the first R-CISAM, if there is one: [batch, pooled bins, channels]. */
  spectralWeights?: tf.Tensor3D;
}

/** The 1-D CNN with multi-stage attention (Yu et al., Fig. 3). features: [batch, bins, channels]. */
export function shipClassifier(
  scope: Scope,
  features: tf.Tensor3D,
  settings: ShipClassifierSettings & { classes: number },
): Recognition {
  let x = features.expandDims<tf.Tensor4D>(1);
  let spectralWeights: tf.Tensor3D | undefined;
  for (const [at, channels] of settings.channels.entries()) {
    x = convolutionalModule(scope.child('module', at), x, {
      channels,
      kernel: settings.kernels[at],
      pool: settings.pools[at],
    });
    const kind = settings.attention.at(at) ?? 'none';
    if (kind === 'none') continue;
    const weights = attentionWeights[kind](scope.child('attention', at), x);
    x = kind === 'residual' ? x.add(x.mul(weights)) : x.mul(weights);
    if (kind === 'residual') spectralWeights ??= weights.squeeze([1]);
  }
  const kept = dropout(scope.child('dropout'), x, settings.dropout);
  const flat = kept.reshape<tf.Tensor2D>([x.shape[0], -1]);
  const embedding = tf.relu(dense(scope.child('hidden'), flat, settings.hidden));
  const logits = dense(scope.child('output'), embedding, settings.classes);
  return { logits, embedding, spectralWeights };
}

/** Here and below, x is [batch, 1, bins, channels]. */
function convolutionalModule(
  scope: Scope,
  x: tf.Tensor4D,
  { channels, kernel, pool }: { channels: number; kernel: number; pool: number },
): tf.Tensor4D {
  const filtered = tf.relu(conv2d(scope, x, { channels, kernel: [1, kernel] }));
  return tf.maxPool(batchNorm(scope.child('norm'), filtered), [1, pool], [1, pool], 'same');
}

const residualKernel = 7;
const scales = [3, 5, 9];
const squeezeRatio = 4;

const attentionWeights = {
  /** R-CISAM (Fig. 4): a weight for each bin of each channel, from that channel alone. */
  residual: (scope: Scope, x: tf.Tensor4D) =>
    tf.sigmoid(depthwiseConv2d(scope, x, { kernel: [1, residualKernel] })),

  /** MS-SFSAM (Fig. 5): each channel is weighed at each scale, and all fuse into one for a bin. */
  multiScale(scope: Scope, x: tf.Tensor4D) {
    const separate = scales.map((bins) =>
      tf.relu(depthwiseConv2d(scope.child('scale', bins), x, { kernel: [1, bins] })),
    );
    return tf.sigmoid(dense(scope.child('fuse'), tf.concat(separate, 3), 1));
  },

  /** Squeeze and excitation (Fig. 6): a weight for each channel. */
  channel(scope: Scope, x: tf.Tensor4D) {
    const channels = x.shape[3];
    const means = x.mean<tf.Tensor4D>([1, 2], true);
    const squeezed = dense(scope.child('squeeze'), means, Math.ceil(channels / squeezeRatio));
    return tf.sigmoid(dense(scope.child('excite'), tf.relu(squeezed), channels));
  },
};
