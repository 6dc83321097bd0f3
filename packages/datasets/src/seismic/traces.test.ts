import { Random } from '@siglab/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { blurred, fieldOf, meanSquareOf } from './fields.ts';
import { ricker } from './propagator/index.ts';
import { lowPassed, resampled, samplingAt, withNoise } from './traces.ts';

const sine = (cycles) => fieldOf([1, 4000], (_, at) => Math.sin(2 * Math.PI * cycles * at));

test.each([0.5, 1, 2])("the low-pass has Butterworth's gain at %d times its cutoff", (ratio) => {
  const settled = lowPassed(sine(0.005 * ratio), 0.005, 4).values.subarray(2000);
  expect(2 * meanSquareOf(settled) * (1 + ratio ** 8)).toBeCloseTo(1, 1);
});

test('filtering commutes with cutting a record short', () => {
  const whole = sine(0.01);
  const cut = { shape: [1, 130], values: whole.values.slice(0, 130) };
  expect(lowPassed(cut, 0.003, 4).values).toEqual(lowPassed(whole, 0.003, 4).values.slice(0, 130));
});

test('a wavelet resampled between any two intervals is the wavelet at the new one', () => {
  const interval = fc.double({ min: 2e-4, max: 4e-3, noNaN: true });
  const property = fc.property(interval, interval, (from, to) => {
    const given = { stepSeconds: from, steps: Math.round(0.2 / from) };
    const sampling = samplingAt(to, given);
    const { values } = resampled(ricker(20, from, given.steps), from, sampling);
    const errors = ricker(20, to, sampling.steps).values.map((it, at) => Math.abs(it - values[at]));
    expect(Math.max(...errors)).toBeLessThan(2e-3);
  });
  fc.assert(property, { seed: 1, numRuns: 25 });
});

test('noise is set against the median trace, whatever the loudest', () => {
  const records = fieldOf([3, 5000], (trace) => [0, 2, 1000][trace]);
  const noisy = withNoise(records, { snrDb: 20, cyclesPerSample: 0.1 }, Random.fromSeed(1));
  expect(Math.sqrt(meanSquareOf(noisy.values.subarray(0, 5000)))).toBeCloseTo(0.2, 1);
});

test("a blurred point has the Gaussian's height", () => {
  const point = fieldOf([31, 41], (row, column) => Number(row === 15 && column === 20));
  expect(blurred(point, 3).values[15 * 41 + 20]).toBeCloseTo(1 / (2 * Math.PI * 9), 5);
});
