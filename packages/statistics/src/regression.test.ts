import { Random } from '@siglab/core';
import { expect, test } from 'vitest';
import { findRegressions } from './regression.ts';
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
