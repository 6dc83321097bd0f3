import { expect, test } from 'vitest';
import { problems } from './problems.ts';
import { logRegret } from './searchers.ts';

const vector = (...values) => Object.fromEntries(values.map((value, at) => [`x${at}`, value]));

test.each([
  ['branin', vector(Math.PI, 2.275)],
  ['hartmann-6', vector(0.20169, 0.150011, 0.476874, 0.275332, 0.311652, 0.6573)],
  ['rosenbrock-4', vector(1, 1, 1, 1)],
  ['ackley-10', vector(...Array(10).fill(0))],
  ['rastrigin-3', vector(0, 0, 0)],
  ['log-scaled', vector(3e-3, 1e-4, 1e-8)],
  [
    'mixed',
    { optimiser: 'adam', activation: 'gelu', rate: 1e-3, layers: 5, width: 128, dropout: 0.15 },
  ],
])('%s has no regret at its known minimum', (name, point) => {
  expect(problems[name].regret(point)).toBeCloseTo(0, 5);
});

test('a search is scored by its best success within the budget', () => {
  expect(logRegret({ regrets: [NaN, 3, 2, 1] }, 3)).toBeCloseTo(Math.log(2), 4);
});
