import { Random } from '@siglab/core';
import { loadDigits } from '@siglab/datasets';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { closestPairSearch } from './closest-pair.ts';

const { splits } = loadDigits('generated', [3, 8]);
const pools = splits.map(({ exemplars }) => exemplars.slice(0, 12));
const add = (a, b) => a.map((ink, at) => ink + b[at]);
const dot = (a, b) => a.reduce((sum, ink, at) => sum + ink * b[at], 0);
const cosineLoss = (a, b) => 1 - dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));

test('agrees with trying every allowed pair', () => {
  const property = fc.property(fc.nat(), fc.constantFrom(0, 0.4, 0.5), (seed, delta) => {
    const random = Random.fromSeed(seed);
    const mixture = add(...splits.map(({ test }) => test[random.integer(test.length)]));
    const distance = (pair) => Math.hypot(...add(...pair).map((ink, at) => ink - mixture[at]));
    const [best] = pools[0]
      .flatMap((a) => pools[1].map((b) => [a, b]))
      .filter((pair) => cosineLoss(...pair) >= delta)
      .map((pair) => ({ pair, distance: distance(pair) }))
      .sort((one, other) => one.distance - other.distance);
    const { exemplars, unlikeness } = closestPairSearch(pools, delta)(mixture);
    expect(exemplars).toEqual(best.pair);
    expect(unlikeness).toBeCloseTo(cosineLoss(add(...best.pair), mixture), 5);
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});

test('nothing matches where no pair is allowed', () => {
  expect(closestPairSearch(pools, 1)(pools[0][0]).unlikeness).toBe(Infinity);
});
