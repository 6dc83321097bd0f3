import { expect, test } from 'vitest';
import { adam, lbfgs } from './optimisers.ts';

function minimise(optimiser, steps, upper, stepSize) {
  const rosenbrock = (x) => {
    const valley = x[1] - x[0] ** 2;
    const gradient = Float32Array.of(2 * (x[0] - 1) - 400 * x[0] * valley, 200 * valley);
    return { x, gradient, value: (1 - x[0]) ** 2 + 100 * valley ** 2 };
  };
  const problem = {
    lower: [-2, -2],
    upper,
    stepSize,
    evaluate: rosenbrock,
    precondition: (g) => g,
  };
  let at = { point: rosenbrock(Float32Array.of(-1.2, 1)), memory: [] };
  for (let step = 0; step < steps; step++) at = optimiser(problem, at.point, at.memory, step) ?? at;
  return [...at.point.x];
}

const near = (...values) => values.map((value) => expect.closeTo(value, 2));

test("L-BFGS finds the bottom of Rosenbrock's valley", () => {
  expect(minimise(lbfgs, 80, [2, 2], 0.2)).toEqual(near(1, 1));
});

test.each([
  ['L-BFGS', lbfgs, 80, 0.2],
  ['Adam', adam, 3000, 0.02],
])('%s finds the lowest point on a bound', (_, optimiser, steps, stepSize) => {
  expect(minimise(optimiser, steps, [0.5, 2], stepSize)).toEqual(near(0.5, 0.25));
});
