import { tf } from '../tensorflow.ts';

/** Halves the height and width, rounding up, by the greatest of each 2 × 2 block. */
export function downsample(x: tf.Tensor4D): tf.Tensor4D {
  return tf.maxPool(x, 2, 2, 'same');
}

/** Repeats each pixel 2 × 2, back to the height and width that `downsample` was given. */
export function upsample(x: tf.Tensor4D, height: number, width: number): tf.Tensor4D {
  const doubled = tf.image.resizeNearestNeighbor(x, [2 * x.shape[1], 2 * x.shape[2]]);
  if (doubled.shape[1] === height && doubled.shape[2] === width) return doubled;
  return tf.slice(doubled, [0, 0, 0, 0], [x.shape[0], height, width, x.shape[3]]);
}
