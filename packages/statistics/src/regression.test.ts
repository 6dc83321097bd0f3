import { Random } from '@siglab/core';
import { expect, test } from 'vitest';
import { findRegressions } from './regression.ts';
import { bySeed } from './scores.test-support.ts';
import { summarise } from './summary.ts';

const check = { reference: { mean: 10, std: 0.1, n: 5 }, better: 'higher', leastEffect: 0.5 };
const runs = (mean, std = 0.1, n = 5) => ({ mean, std, n });

test.each([
  ['a clear loss', { current: runs(9) }, 'worse'],
  ['a clear gain', { current: runs(11) }, 'passed'],
  ['a rise in an error', { current: runs(11), better: 'lower' }, 'worse'],
  ['a significant but small loss', { current: runs(9.6) }, 'passed'],
  ['a large loss within the noise', { current: runs(9, 3) }, 'passed'],
  ['no change, with no least effect', { current: runs(10), leastEffect: 0 }, 'passed'],
  ['a loss with no spread', { current: runs(9, 0), reference: runs(10, 0) }, 'worse'],
  ['one run far below five', { current: runs(9, 0, 1) }, 'worse'],
  ['one run among five', { current: runs(9, 0, 1), reference: runs(10, 1) }, 'passed'],
  ['one run far below one', { current: runs(9, 0, 1), reference: runs(10, 0, 1) }, 'worse'],
  ['one run near one', { current: runs(9.9, 0, 1), reference: runs(10, 0, 1) }, 'passed'],
  ['no result', { current: undefined }, 'missing'],
  ['no run', { current: summarise([]) }, 'missing'],
  ['NaN', { current: summarise([10, NaN]) }, 'missing'],
  ['an infinite score', { current: runs(Infinity) }, 'missing'],
  ['NaN in the reference', { current: runs(10), reference: runs(NaN) }, 'missing'],
])('%s', (_, change, outcome) => {
  expect(findRegressions([{ ...check, ...change }])[0].outcome).toBe(outcome);
});

const scored = (values) => ({
  ...summarise(values),
  scores: values.map((value, fold) => ({ value, seed: 0, fold })),
});

test('a loss in every fold is found, unless the summary is not that of the scores', () => {
  const reference = scored([4.13, 9.71, 12.37, 6.59, 15.23]);
  const current = scored([3.1, 8.75, 11.31, 5.62, 14.2]);
  const checks = [current, { ...current, std: 5 }].map((current) => ({
    ...check,
    current,
    reference,
  }));
  expect(findRegressions(checks)).toMatchObject([
    { outcome: 'worse', test: 'corrected paired t' },
    { outcome: 'passed', test: 'Welch' },
  ]);
});

test.each([0, 1])('two chances do not raise the level, with a shared spread of %d', (shared) => {
  const random = Random.fromSeed(2);
  const nights = Array.from({ length: 2000 }, () => {
    const luck = Array.from({ length: 3 }, () => shared * random.normal());
    const [current, reference] = [0, 1].map(() => {
      const values = luck.map((value) => value + random.normal());
      return { ...summarise(values), scores: bySeed(values) };
    });
    return findRegressions([{ ...check, current, reference, leastEffect: 0 }])[0];
  });
  expect(nights.filter(({ outcome }) => outcome !== 'passed').length).toBeLessThan(0.05 * 2000);
});

test.each([3, 10])('unchanged code seldom fails a gate of 2 runs against %d', (recorded) => {
  const random = Random.fromSeed(1);
  const sample = (length) => summarise(Array.from({ length }, () => random.normal()));
  const unchanged = () => ({
    ...check,
    current: sample(2),
    reference: sample(recorded),
    leastEffect: 0,
  });
  const nights = Array.from({ length: 500 }, () =>
    findRegressions(Array.from({ length: 10 }, unchanged)),
  );
  const failed = nights.filter((night) => night.some(({ outcome }) => outcome !== 'passed'));
  expect(failed.length / nights.length).toBeLessThan(0.05);
});
