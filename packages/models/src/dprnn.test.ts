import { tf } from '@siglab/nn';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { overlapAdd, segment } from './dprnn.ts';

test('chunks are consecutive frames that overlap by half', () => {
  const chunks = segment(tf.range(1, 6).reshape([1, 5, 1]), 2);
  expect(chunks.squeeze().arraySync()).toEqual([
    [0, 0, 1, 2],
    [1, 2, 3, 4],
    [3, 4, 5, 0],
    [5, 0, 0, 0],
  ]);
});

test('adding the chunks up gives every frame twice', () => {
  const sizes = fc.integer({ min: 1, max: 12 });
  const property = fc.property(sizes, sizes, (frames, hop) => {
    const x = tf.range(0, 6 * frames).reshape([2, frames, 3]);
    expect(overlapAdd(segment(x, hop), frames).arraySync()).toEqual(x.mul(2).arraySync());
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});
