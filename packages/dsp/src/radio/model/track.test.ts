import { Random } from '@siglab/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { portion, smoothed, still, straight } from './track.ts';

const flat = (count) => portion(straight(0, 0), 0, count);
const sum = (values, term) => values.reduce((total, value, k) => total + term(value, k), 0);

test('with no wander, the smoother draws the least-squares line', () => {
  const readings = fc.array(fc.integer({ min: -50, max: 50 }), { minLength: 5, maxLength: 60 });
  fc.assert(
    fc.property(readings, (hundredths) => {
      const errors = Float64Array.from(hundredths, (it) => it / 100);
      const middle = (errors.length - 1) / 2;
      const slope =
        sum(errors, (y, k) => y * (k - middle)) / sum(errors, (_, k) => (k - middle) ** 2);
      const mean = sum(errors, (y) => y) / errors.length;
      const { track } = smoothed(
        flat(errors.length),
        { errors, precisions: errors.map(() => 1e5) },
        [still],
        1,
      );
      track.values.forEach((value, k) => expect(value).toBeCloseTo(mean + slope * (k - middle), 4));
      expect(track.firstSlope).toBeCloseTo(slope, 4);
    }),
    { seed: 1, numRuns: 30 },
  );
});

test.each([0, 1e-4, 1e-2])('it picks a wander of %s from the readings alone', (variance) => {
  const random = Random.fromSeed(2);
  let walk = 0;
  const errors = new Float64Array(400).map(
    () => (walk += Math.sqrt(variance) * random.normal()) + 0.03 * random.normal(),
  );
  const wanders = [0, 1e-4, 1e-2].map((value) => ({ value, slope: 0 }));
  const { track } = smoothed(
    flat(400),
    { errors, precisions: errors.map(() => 0.03 ** -2) },
    wanders,
    0.01,
  );
  expect(track.wander.value).toBe(variance);
});
