import { expect, test } from 'vitest';
import { tf } from '../index.ts';

const wave = (shape, rate) =>
  tf.range(0, tf.util.sizeFromShape(shape)).mul(rate).add(rate).sin().reshape(shape);
const dot = (a, b) => a.mul(b).sum().arraySync();

test.for([
  [
    'a product with one matrix',
    [
      [3, 4, 2],
      [2, 5],
    ],
    (a, b) => tf.matMul(a, b),
  ],
  [
    'a transposed product',
    [
      [2, 4],
      [3, 1, 5, 2],
    ],
    (a, b) => tf.matMul(a, b, true, true),
  ],
  ['maximum and minimum', [[3, 4], [4]], (a, b) => a.maximum(b).sub(b.mul(0.5).minimum(a))],
  ['squaredDifference', [[3, 1], [4]], (a, b) => a.squaredDifference(b)],
  [
    'where',
    [[3, 4], [4]],
    (a, b) => tf.where(a.less(b).logicalOr(a.greater(0.9)).logicalNot(), a.square(), b),
  ],
  ['divNoNan', [[5], [5]], (a, b) => a.divNoNan(b.add(2))],
  [
    'einsum',
    [
      [2, 3, 4],
      [2, 5, 4],
    ],
    (a, b) => tf.einsum('bqd, bkd -> bkq', a, b),
  ],
  ['einsum with a lone axis', [[3, 4]], (x) => tf.einsum('ij->i', x)],
  ['cumsum', [[3, 3]], (x) => x.cumsum(0, true)],
  ['an average at the edge', [[2, 5, 4, 2]], (x) => tf.avgPool(x, [3, 2], [2, 1], 'same')],
  ...['reflect', 'symmetric'].map((mode) => [
    `${mode} padding`,
    [[4, 5]],
    (x) =>
      x.mirrorPad(
        [
          [1, 2],
          [3, 0],
        ],
        mode,
      ),
  ]),
  ['a strided slice', [[7, 6, 3]], (x) => tf.stridedSlice(x, [1, 5, 1], [7, 0, 2], [3, -2, 1])],
  ['depthToSpace', [[2, 3, 2, 8]], (x) => tf.depthToSpace(x, 2)],
  ['a whole enlargement', [[3, 3, 2, 2]], (x) => tf.image.resizeNearestNeighbor(x, [6, 4])],
  ['an uneven enlargement', [[3, 3, 2, 2]], (x) => tf.image.resizeNearestNeighbor(x, [7, 5])],
])('the gradient of %s agrees with finite differences', ([, shapes, f]) => {
  const inputs = shapes.map((shape, i) => wave(shape, 1.3 + i));
  const weights = wave(f(...inputs).shape, 0.7);
  tf.grads(f)(inputs, weights).forEach((gradient, i) => {
    const direction = wave(shapes[i], 2.1);
    const at = (step) => dot(f(...inputs.with(i, inputs[i].add(direction.mul(step)))), weights);
    expect(dot(gradient, direction)).toBeCloseTo((at(1e-3) - at(-1e-3)) / 2e-3, 2);
  });
});
