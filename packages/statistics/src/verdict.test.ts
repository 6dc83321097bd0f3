import { Random } from '@siglab/core';
import { expect, test } from 'vitest';
import { bySeed } from './scores.test-support.ts';
import { judge } from './verdict.ts';

const baseline = [10.31, 14.77, 8.02, 12.49, 11.63];
/** Its mean is 0, and the margin of its mean is 0.196. */
const noise = [0.1, -0.2, 0, 0.2, -0.1];

function contest(gain, { better = 'higher', leastEffect, fails } = {}) {
  const method = baseline.map((value, seed) => value + gain + noise[seed]);
  const extra = (side) => (fails === side ? NaN : []);
  return {
    method: bySeed(method.concat(extra('method'))),
    baseline: bySeed(baseline.concat(extra('baseline'))),
    better,
    leastEffect,
  };
}

test.each([
  [1, {}, 'supported'],
  [-1, {}, 'not supported'],
  [0.1, {}, 'inconclusive'],
  [-0.1, {}, 'inconclusive'],
  [-1, { better: 'lower' }, 'supported'],
  [1, { better: 'lower' }, 'not supported'],
  [1, { leastEffect: 0.5 }, 'supported'],
  [0.4, { leastEffect: 0.5 }, 'inconclusive'],
  [0.25, { leastEffect: 0.5 }, 'not supported'],
  [0, { leastEffect: 0.5, better: 'lower' }, 'not supported'],
  [1, { fails: 'method' }, 'inconclusive'],
  [1, { fails: 'baseline' }, 'supported'],
  [-1, { fails: 'method' }, 'not supported'],
  [-1, { fails: 'baseline' }, 'inconclusive'],
])('a difference of %d with %o is %s', (gain, options, verdict) => {
  expect(judge([contest(gain, options)])).toMatchObject([
    { verdict, effect: expect.closeTo(gain, 9), n: 5 },
  ]);
});

test('ties refute a claim, and one pair or a few equal ones settle nothing', () => {
  const verdictOn = (method, baseline) =>
    judge([{ method: bySeed(method), baseline: bySeed(baseline), better: 'higher' }])[0].verdict;
  expect(verdictOn([1, 2], [1, 2])).toBe('not supported');
  expect(verdictOn([100], [1])).toBe('inconclusive');
  expect(verdictOn([1, 1], [0, 0])).toBe('inconclusive');
  expect(verdictOn(Array(6).fill(1), Array(6).fill(0))).toBe('supported');
});

test('where every run failed, the reason says so', () => {
  const [{ reason }] = judge([{ ...contest(1), method: bySeed([NaN, NaN, NaN]) }]);
  expect(reason).toBe("3 of the method's runs failed");
});

test('a marginal win does not survive among many comparisons', () => {
  expect(judge([contest(0.22)])[0].verdict).toBe('supported');
  const [marginal] = judge([contest(0.22), contest(0), contest(0)]);
  expect(marginal).toMatchObject({ verdict: 'inconclusive', correctedP: 3 * marginal.p });
});

test('a table of equal methods seldom gets any verdict', () => {
  const random = Random.fromSeed(1);
  const row = () => bySeed(Array.from({ length: 5 }, () => random.normal()));
  const tables = Array.from({ length: 1000 }, () => {
    const baseline = row();
    return judge(Array.from({ length: 6 }, () => ({ method: row(), baseline, better: 'higher' })));
  });
  const misled = tables.filter((table) => table.some(({ verdict }) => verdict !== 'inconclusive'));
  // 5%, and three standard errors of the simulation. Uncorrected, it is over 20%.
  expect(misled.length / tables.length).toBeLessThan(0.05 + 0.021);
});
