import { Random } from '@siglab/core';
import { expect, test } from 'vitest';
import { tf } from './index.ts';
import { keyedUniform, randomKey } from './keyed-random.ts';

// More than the prime, so that both halves of the index vary.
const count = 100_000;
const draw = (key, name, size = count) =>
  tf.tidy(() => keyedUniform(tf.tensor1d(key), name, [size]).dataSync());
const key = randomKey(Random.fromSeed(1)).values;
const values = draw(key, 'a');

/** Pearson's statistic on a 16 × 16 grid, in standard deviations from its expectation. */
function dependence(xs, ys) {
  const cells = new Array(256).fill(0);
  ys.forEach((y, i) => cells[16 * Math.floor(16 * xs[i]) + Math.floor(16 * y)]++);
  const expected = ys.length / 256;
  const statistic = cells.reduce((sum, seen) => sum + (seen - expected) ** 2 / expected, 0);
  return Math.abs(statistic - 255) / Math.sqrt(2 * 255);
}

test('is uniform inside (0, 1), by Kolmogorov and Smirnov', () => {
  const sorted = values.toSorted();
  const gap = sorted.reduce((most, value, i) => Math.max(most, Math.abs(value - i / count)), 0);
  expect(gap * Math.sqrt(count)).toBeLessThan(1.95);
  expect(sorted[0]).toBeGreaterThan(0);
  expect(sorted[count - 1]).toBeLessThan(1);
});

test.each([1, 2, 64, 46337])('elements %i apart are independent', (lag) => {
  expect(dependence(values, values.subarray(lag))).toBeLessThan(4);
});

test('another name, or a key that differs by one, is independent', () => {
  expect(dependence(values, draw(key, 'b'))).toBeLessThan(4);
  expect(dependence(values, draw(key.with(0, key[0] + 1), 'a'))).toBeLessThan(4);
  expect(dependence(values, values)).toBeGreaterThan(100);
});

test('an element depends on its index and not on the size', () => {
  expect(draw(key, 'a', 10)).toEqual(values.slice(0, 10));
});
