import { Random } from '@siglab/core';
import { expect, test } from 'vitest';
import { compile, tf } from '../index.ts';
import { expectClose, randomArray, targets, withGradients } from './oracle.test-support.ts';

/** Each takes two images of one shape and a source of choices, and gives an image of that shape. */
const moves = [
  (a, b) => a.add(b),
  (a, b) => a.mul(b.sigmoid()),
  (a) => a.tanh(),
  (a) => a.mul(0.7).sub(0.1),
  (a, _, pick) => a.sub(a.mean(pick([[0], [3], [1, 2], [0, 1, 2], [1, 2, 3]]), true)),
  (a, b, pick) =>
    a.add(
      b
        .square()
        .sum(pick([0, 1, 2, 3]), true)
        .mul(0.01),
    ),
  (a) => a.softmax(),
  (a, _, pick) => a.reverse(pick([0, 1, 2, 3])),
  (a, _, pick) =>
    a
      .transpose(
        pick([
          [0, 2, 1, 3],
          [3, 1, 2, 0],
          [0, 3, 1, 2],
        ]),
      )
      .reshape(a.shape),
  (a, _, pick) =>
    a
      .reshape(pick([[-1], [a.shape[0], -1], [-1, a.shape[3]]]))
      .sin()
      .reshape(a.shape),
  (a, b, pick) => {
    const axis = pick([0, 1, 2, 3]);
    return tf.concat([a, b, a], axis).slice(
      a.shape.map((_, i) => (i === axis ? a.shape[i] + 1 : 0)),
      a.shape,
    );
  },
  (a, _, pick) =>
    a
      .pad(
        pick([
          [
            [1, 0],
            [0, 0],
            [0, 0],
            [0, 2],
          ],
          [
            [0, 0],
            [1, 1],
            [1, 1],
            [0, 0],
          ],
        ]),
      )
      .slice([0, 0, 0, 0], a.shape),
  (a, b) => tf.stack([a, b], 1).mean(1),
  (a, _, pick, filter) => tf.conv2d(a, filter.mul(0.2), 1, 'same', 'NHWC', pick([1, 2])),
  (a, _, __, filter) => tf.depthwiseConv2d(a, filter.mean(3, true), 1, 'same'),
  (a, _, __, filter) =>
    a
      .reshape([-1, a.shape[3]])
      .matMul(filter.mean([0, 1]))
      .reshape(a.shape),
];

function randomGraph(seed) {
  return (x, filter) => {
    const random = Random.fromSeed(seed);
    const pick = (choices) => choices[random.integer(choices.length)];
    const images = [x.add(filter.mean())];
    for (let i = 0; i < 9; i++) images.push(pick(moves)(images.at(-1), pick(images), pick, filter));
    return images.at(-1).add(pick(images));
  };
}

const shapes = [
  [4, 4, 2, 4],
  [6, 5, 3, 18],
  [2, 3, 7, 3],
  [17, 2, 2, 17],
];
const graphsEach = Number(process.env.SIGLAB_RANDOM_GRAPHS ?? 3);

// Every target meets another shape, so that all are covered in little time.
test.for(targets.map((it, i) => ({ ...it, shape: shapes[i % shapes.length], first: 1000 * i })))(
  'random graphs on $shape agree with stock TensorFlow.js on $name',
  ({ shape, first, options, skipReason }, { skip }) => {
    skip(skipReason !== undefined, skipReason);
    for (let seed = first; seed < first + graphsEach; seed++) {
      const inputs = [shape, [2, 2, shape[3], shape[3]]].map((it) =>
        randomArray(Random.fromSeed(seed), it),
      );
      const step = (_, tensors) => ({ output: withGradients(randomGraph(seed), tensors) });
      const [compiled, stock] = [
        compile(step, {}, options),
        compile(step, {}, { backend: 'eager' }),
      ];
      expectClose(compiled.run(inputs), stock.run(inputs), `seed ${seed}`, 2e-4);
      expect(compiled.backend).toBe(options.backend);
    }
  },
);
