import { expect, test } from 'vitest';
import { tf } from './tensorflow.ts';

test.for([
  [6, 4],
  [7, 5],
])('resizing a batch to %j has its adjoint as its gradient', (size) => {
  const x = tf.range(0, 36).sin().reshape([3, 3, 2, 2]);
  const resize = (images) => tf.image.resizeNearestNeighbor(images, size);
  const dy = tf
    .range(0, 6 * size[0] * size[1])
    .cos()
    .reshape([3, ...size, 2]);
  const dot = (a, b) => a.mul(b).sum().arraySync();
  expect(dot(tf.grad(resize)(x, dy), x)).toBeCloseTo(dot(resize(x), dy), 4);
});
