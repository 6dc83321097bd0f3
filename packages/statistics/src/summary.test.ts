import fc from 'fast-check';
import { expect, test } from 'vitest';
import { summarise } from './summary.ts';

test('the spread is the sample standard deviation', () => {
  expect(summarise([2, 4, 4, 4, 5, 5, 7, 9])).toEqual({ mean: 5, std: Math.sqrt(32 / 7), n: 8 });
});

test('a large offset does not swamp the spread', () => {
  expect(summarise([1e9 + 1, 1e9 + 2, 1e9 + 3]).std).toBe(1);
});

test('equal values have exactly their own mean and no spread', () => {
  const value = fc.double({ min: 1e-9, max: 1e9, noNaN: true });
  const property = fc.property(value, fc.integer({ min: 1, max: 9 }), (mean, n) => {
    expect(summarise(Array(n).fill(mean))).toEqual({ mean, std: 0, n });
  });
  fc.assert(property, { seed: 1 });
});

test('no values have no mean', () => {
  expect(summarise([])).toEqual({ mean: NaN, std: NaN, n: 0 });
});
