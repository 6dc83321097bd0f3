import { expect, test } from 'vitest';
import { callRates, predictedPower } from './rates.ts';

const studies = 600;
/** Three standard errors of a simulated rate. */
const allowance = (rate) => 3 * Math.sqrt((rate * (1 - rate)) / studies);

test.each([
  { learner: 'gradient-descent', separation: 0.5, seeds: 5 },
  { learner: 'nearest-neighbour', separation: 0.5, seeds: 1, folds: 5 },
  { learner: 'nearest-mean', separation: 0, seeds: 1, folds: 50 },
  { learner: 'nearest-mean', separation: 0, seeds: 3, folds: 5 },
])('identical methods are seldom called different: %o', (design) => {
  const { rate, plainRate } = callRates(design, studies);
  expect(rate).toBeLessThan(0.05 + allowance(0.05));
  // The folds do overlap enough to mislead a plain t test.
  if (design.folds) expect(plainRate).toBeGreaterThan(0.05 + allowance(0.05));
});

test.each([{ seeds: 3 }, { seeds: 1, folds: 5 }])(
  'a real difference is found as often as theory says: %o',
  (repeat) => {
    const design = { learner: 'nearest-mean', separation: 0.5, advantage: 0.6, ...repeat };
    const power = predictedPower(design, studies);
    expect(power).toBeGreaterThan(0.25);
    expect(Math.abs(callRates(design, studies).rate - power)).toBeLessThan(allowance(power));
  },
);
