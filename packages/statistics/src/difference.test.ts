import { Random } from '@siglab/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { confidenceInterval, pairedDifference, unpairedDifference } from './index.ts';
import { byFold, bySeed } from './scores.test-support.ts';

const untestable = { test: 'none', low: -Infinity, high: Infinity, p: 1 };

test("Student's sleep data gives its published result", () => {
  const first = bySeed([0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2]);
  const second = bySeed([1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]);
  expect(pairedDifference(first, second)).toEqual({
    test: 'paired t',
    effect: expect.closeTo(-1.58, 9),
    low: expect.closeTo(-2.4598858, 6),
    high: expect.closeTo(-0.7001142, 6),
    p: expect.closeTo(0.002833, 6),
    n: 10,
    failed: [0, 0],
  });
});

test('five folds have an interval 1.5 times as wide as five seeds', () => {
  const values = [1, 4, 2, 8, 5];
  const width = ({ low, high }) => high - low;
  const ratio =
    width(confidenceInterval(byFold([values]))) / width(confidenceInterval(bySeed(values)));
  expect(ratio).toBeCloseTo(Math.sqrt((1 / 5 + 1 / 4) / (1 / 5)), 12);
});

test('seeds that change nothing add no evidence to folds', () => {
  const [first, second] = [
    [1, 4, 2, 8, 5],
    [0, 1, 2, 3, 1],
  ];
  const once = pairedDifference(byFold([first]), byFold([second]));
  const thrice = pairedDifference(byFold(Array(3).fill(first)), byFold(Array(3).fill(second)));
  expect(thrice).toEqual({ ...once, test: 'corrected paired t', n: 15 });
});

test('one seed, no pairs and two folds give no test', () => {
  expect(pairedDifference(bySeed([3]), bySeed([1]))).toMatchObject({ ...untestable, effect: 2 });
  expect(pairedDifference(bySeed([3, 4]), [])).toMatchObject({ ...untestable, effect: NaN, n: 0 });
  expect(pairedDifference(byFold([[9, 9.1]]), byFold([[1, 1]]))).toMatchObject(untestable);
  expect(confidenceInterval(bySeed([3, NaN]))).toEqual({ low: -Infinity, high: Infinity });
});

test('failed and unmatched runs are left out without shifting the other pairs', () => {
  const whole = pairedDifference(bySeed([5, 7, 2]), bySeed([4, 3, 1]));
  const holed = pairedDifference(bySeed([5, NaN, 7, 9, 2, 8]), bySeed([4, 6, 3, Infinity, 1]));
  expect(holed).toEqual({ ...whole, failed: [1, 1] });
});

test('a coarse metric that differs equally in every pair gets the sign test', () => {
  const coarse = pairedDifference(bySeed([0.9, 0.8, 0.85]), bySeed([0.8, 0.7, 0.75]));
  expect(coarse).toMatchObject({ test: 'sign', p: 0.25 });
  const tied = pairedDifference(bySeed([0.1 + 0.2, 1]), bySeed([0.3, 1]));
  expect(tied).toMatchObject({ test: 'sign', effect: 0, p: 1 });
});

test('an exact shift of a continuous metric is no coincidence', () => {
  const values = [Math.PI, Math.E, Math.SQRT2];
  const { p } = pairedDifference(bySeed(values.map((value) => value + 0.1)), bySeed(values));
  expect(p).toBeLessThan(1e-9);
});

test('summaries with no spread, one value or NaN', () => {
  const steady = (mean, n) => ({ mean, std: 0, n });
  expect(unpairedDifference(steady(2, 3), steady(2, 3))).toMatchObject({ effect: 0, p: 1 });
  expect(unpairedDifference(steady(2, 3), steady(1, 3))).toMatchObject({ low: 1, high: 1, p: 0 });
  expect(unpairedDifference(steady(2, 1), steady(1, 1))).toMatchObject(untestable);
  expect(unpairedDifference(steady(NaN, 3), steady(1, 3))).toMatchObject(untestable);
  expect(unpairedDifference(steady(NaN, 0), steady(1, 3))).toMatchObject(untestable);
});

test('the order of the runs changes no bit, and swapping the methods only the sign', () => {
  const value = fc.oneof(
    { arbitrary: fc.integer().map((x) => x / 7), weight: 9 },
    fc.constant(NaN),
  );
  const table = fc.array(fc.array(value, { maxLength: 6 }), { maxLength: 4 }).map(byFold);
  const property = fc.property(table, table, (first, second) => {
    const random = Random.fromSeed(1);
    const difference = pairedDifference(first, second);
    expect(pairedDifference(random.shuffled(first), random.shuffled(second))).toEqual(difference);
    expect(difference.p >= 0 && difference.p <= 1).toBe(true);
    if (difference.test === 'sign') return;
    expect(difference.p < 0.05).toBe(difference.low > 0 || difference.high < 0);
    const swapped = pairedDifference(second, first);
    expect([swapped.p, swapped.low + 0]).toEqual([difference.p, 0 - difference.high]);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
