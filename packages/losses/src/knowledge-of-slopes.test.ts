import { tf } from '@siglab/nn';
import { expect, test } from 'vitest';
import { slopeKnowledge } from './knowledge-of-slopes.ts';

/** A plane that rises by these amounts along the width and the height. Sobel multiplies each by 8. */
const ramp = (across, down) =>
  tf.tensor4d(
    Array.from({ length: 30 }, (_, at) => across * (at % 6) + down * Math.floor(at / 6)),
    [1, 5, 6, 1],
  );
const lossOf = (angles, penalty, estimates) =>
  slopeKnowledge(angles, penalty).loss(estimates, []).dataSync()[0];

test('Ω is the least derivative in size, over the angles of each source', () => {
  const angles = [[0, Math.PI / 2], [Math.PI / 4]];
  const estimates = [ramp(-3, 2), ramp(1, 1)];
  expect(lossOf(angles, 'sum', estimates)).toBeCloseTo(16 + 8 * Math.SQRT2, 3);
  expect(lossOf(angles, 'product', estimates)).toBeCloseTo(16 ** 2 * 128, 0);
});

test('as printed, the loss is as content with one silent branch as with the truth', () => {
  const angles = [[-Math.PI / 4], [Math.PI / 4]];
  const [up, down] = [ramp(1, 1), ramp(2, -2)];
  const lazy = [ramp(0, 0), up.add(down)];
  expect(lossOf(angles, 'product', lazy)).toBe(0);
  expect(lossOf(angles, 'sum', lazy)).toBeGreaterThan(10);
  expect(lossOf(angles, 'sum', [up, down])).toBeCloseTo(0, 4);
});
