import { Random } from '@siglab/core';
import { expect, test } from 'vitest';
import { ErrorCount } from './error-count.ts';

function summaryOf(rates) {
  const count = new ErrorCount();
  for (const ber of rates) count.add([{ ber, bits: 1000 }]);
  return count.summary();
}

test('with no error, the bound is about four over the bits', () => {
  const { berLow, berHigh } = summaryOf(Array(100).fill(0));
  expect(berLow).toBe(0);
  expect(berHigh * 100_000).toBeCloseTo(3.84, 2);
});

test('the interval holds the true rate when errors come in bursts', () => {
  const random = Random.fromSeed(1);
  const holding = Array.from({ length: 400 }, () =>
    summaryOf(Array.from({ length: 300 }, () => (random.uniform() < 0.1 ? 0.3 : 0))),
  ).filter(({ berLow, berHigh }) => berLow < 0.03 && 0.03 < berHigh);
  expect(holding.length / 400).toBeGreaterThan(0.92);
  expect(holding.length / 400).toBeLessThan(0.98);
});
