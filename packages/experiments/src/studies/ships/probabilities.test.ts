import { Random } from '@siglab/core';
import { expect, test } from 'vitest';
import { fitTemperature, logProbabilities } from './probabilities.ts';

test.for([0.5, 3])('logits that are %d times the true log odds get that temperature', (factor) => {
  const random = Random.fromSeed(0);
  const answers = Array.from({ length: 1500 }, () => {
    const logOdds = 2 * random.normal();
    const label = Number(random.uniform() < 1 / (1 + Math.exp(-logOdds)));
    return { logits: [0, factor * logOdds], label };
  });
  expect(Math.abs(fitTemperature(answers) / factor - 1)).toBeLessThan(0.12);
});

test("eight right answers give Laplace's nine in ten, not certainty", () => {
  const temperature = fitTemperature(Array(8).fill({ logits: [20, 0], label: 0 }));
  expect(Math.exp(logProbabilities([20, 0], temperature)[0])).toBeCloseTo(0.9, 1);
});
