import { conv2d, dense, prelu, type Scope, tf, transposedConv2d } from '@siglab/nn';
import type { z } from 'zod';
import { count } from './count.ts';

/** A learnt filter bank's frames overlap by half, as in TasNet. */
export const filterBankSettings = (filters: number) => ({
  filters: count(1024).default(filters).describe("N, the encoder's filters"),
  stride: count(128)
    .default(8)
    .describe('samples from one frame to the next; a frame has twice as many'),
});
type FilterBank = z.infer<z.ZodObject<ReturnType<typeof filterBankSettings>>>;

/** A linear encoder, with I and Q as channels: [batch, samples, 2] to [batch, frames, filters]. */
export function encode(scope: Scope, mixture: tf.Tensor3D, { filters, stride }: FilterBank) {
  return conv2d(scope.child('encoder'), mixture.expandDims<tf.Tensor4D>(2), {
    channels: filters,
    kernel: [2 * stride, 1],
    stride: [stride, 1],
    bias: false,
  }).squeeze<tf.Tensor3D>([2]);
}

/** Overlap and add: [batch, frames, filters] to [batch, samples, 2]. */
export function decode(scope: Scope, frames: tf.Tensor3D, samples: number, { stride }: FilterBank) {
  return transposedConv2d(scope.child('decoder'), frames.expandDims<tf.Tensor4D>(2), {
    channels: 2,
    kernel: [2 * stride, 1],
    stride: [stride, 1],
    size: [samples, 1],
  }).squeeze<tf.Tensor3D>([2]);
}

/** TasNet: a sigmoid mask on the encoding for each source, from the features that `masker` finds. */
export function separateByMasks(
  scope: Scope,
  mixture: tf.Tensor3D,
  bank: FilterBank,
  masker: (encoded: tf.Tensor3D) => tf.Tensor3D,
): tf.Tensor3D[] {
  const encoded = encode(scope, mixture, bank);
  const features = prelu(scope.child('prelu'), masker(encoded));
  return [0, 1].map((source) => {
    const mask = tf.sigmoid(dense(scope.child('mask', source), features, bank.filters));
    return decode(scope, encoded.mul(mask), mixture.shape[1], bank);
  });
}
