import { lbfgs } from '@siglab/datasets';

/** Gives the loss at some weights, and adds its gradient to the array that it is given. */
export type Loss = (weights: Float32Array, gradient: Float64Array) => number;

/** The weights that minimise a loss plus `penalty` · ‖weights‖², by L-BFGS from zero. */
export function minimise(loss: Loss, size: number, penalty: number, steps: number): Float32Array {
  const problem = {
    lower: new Float32Array(size).fill(-Infinity),
    upper: new Float32Array(size).fill(Infinity),
    stepSize: 0.5,
    precondition: (gradient: Float32Array) => gradient,
    evaluate(x: Float32Array) {
      const gradient = Float64Array.from(x, (weight) => 2 * penalty * weight);
      const value = x.reduce((total, weight) => total + penalty * weight ** 2, loss(x, gradient));
      return { x, value, gradient: new Float32Array(gradient) };
    },
  };
  let at = { point: problem.evaluate(new Float32Array(size)), memory: new Array<Float32Array>() };
  for (let step = 0; step < steps; step++) {
    const next = lbfgs(problem, at.point, at.memory, step);
    if (!next) break;
    at = next;
  }
  return at.point.x;
}

/** total += factor · values, from a place in the total. */
export function addScaled(total: Float64Array, factor: number, values: Float64Array, from = 0) {
  for (let i = 0; i < values.length; i++) total[from + i] += factor * values[i];
}
