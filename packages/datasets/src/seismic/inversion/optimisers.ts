/** Optimisers within bounds. Each takes one step, and its memory is plain arrays that can be saved. */
import { peakOf } from '@siglab/dsp';
import { clamp, dot } from '../fields.ts';

type Vector = Float32Array;

export interface Evaluation {
  readonly x: Vector;
  readonly value: number;
  readonly gradient: Vector;
}

export interface Problem<Point extends Evaluation> {
  readonly lower: Vector;
  readonly upper: Vector;
  evaluate(x: Vector): Point;
  /** A symmetric positive operator that stands for the inverse Hessian, up to a scale. */
  precondition(gradient: Vector): Vector;
  /** The largest change in any unknown: Adam's learning rate, and L-BFGS's first try. */
  readonly stepSize: number;
}

/** Gives nothing when it can go no lower. `steps` counts those already taken with this memory. */
export type Optimiser = <Point extends Evaluation>(
  problem: Problem<Point>,
  from: Point,
  memory: readonly Vector[],
  steps: number,
) => { point: Point; memory: Vector[] } | undefined;

/** Kingma and Ba's Adam, on the preconditioned gradient. */
export const adam: Optimiser = (problem, from, [first, second], steps) => {
  const [beta1, beta2] = [0.9, 0.999];
  const gradient = problem.precondition(from.gradient);
  const mean = gradient.map((g, at) => beta1 * (first?.[at] ?? 0) + (1 - beta1) * g);
  const square = gradient.map((g, at) => beta2 * (second?.[at] ?? 0) + (1 - beta2) * g * g);
  const unbiased = Math.sqrt(1 - beta2 ** (steps + 1)) / (1 - beta1 ** (steps + 1));
  // Relative to the gradient, so that cells which no wave reaches do not move at full speed.
  const epsilon = 1e-3 * Math.sqrt(square.reduce((sum, g) => sum + g) / square.length);
  if (epsilon === 0) return undefined;
  const direction = mean.map((g, at) => (unbiased * g) / (Math.sqrt(square[at]) + epsilon));
  const point = problem.evaluate(moved(problem, from.x, direction, problem.stepSize));
  return { point, memory: [mean, square] };
};

const rememberedSteps = 15;
const mostTries = 5;
/** No step may be longer than this many first tries. */
const longestStep = 5;

/** Projected L-BFGS: an unknown that its gradient presses against a bound takes no part. */
export const lbfgs: Optimiser = (problem, from, memory, steps) => {
  const { lower, upper, stepSize } = problem;
  const { x, gradient } = from;
  const isHeld = (at: number) => x[at] === (gradient[at] > 0 ? lower[at] : upper[at]);
  const free = (vector: Vector) => vector.map((value, at) => (isHeld(at) ? 0 : value));
  const precondition = (vector: Vector) => free(problem.precondition(free(vector)));
  const direction = free(timesInverseHessian(free(gradient), memory, precondition));

  const firstTry = stepSize / peakOf(direction);
  const length = memory.length === 0 ? firstTry : Math.min(1, longestStep * firstTry);
  const point = dot(direction, gradient) > 0 && backtrack(problem, from, direction, length);
  if (!point) return memory.length > 0 ? lbfgs(problem, from, [], steps) : undefined;

  const [s, y] = [plus(point.x, -1, x), plus(point.gradient, -1, gradient)];
  const pairs = dot(s, y) > 0 ? [...memory, s, y] : memory;
  return { point, memory: pairs.slice(-2 * rememberedSteps) };
};

/** The two-loop recursion. The memory holds each step s, and then its change of gradient y. */
function timesInverseHessian(
  vector: Vector,
  memory: readonly Vector[],
  precondition: (vector: Vector) => Vector,
): Vector {
  if (memory.length === 0) return precondition(vector);
  const [newestS, newestY] = memory.slice(-2);
  const scale = dot(newestS, newestY) / dot(newestY, precondition(newestY));
  const unwind = (q: Vector, pairs: number): Vector => {
    if (pairs === 0) return precondition(q).map((value) => scale * value);
    const [s, y] = memory.slice(2 * pairs - 2);
    const curvature = dot(s, y);
    const alpha = dot(s, q) / curvature;
    const r = unwind(plus(q, -alpha, y), pairs - 1);
    return plus(r, alpha - dot(y, r) / curvature, s);
  };
  return unwind(vector, memory.length / 2);
}

/** Shortens the step, by fitting a parabola, until it meets Armijo's condition. */
function backtrack<Point extends Evaluation>(
  problem: Problem<Point>,
  from: Point,
  direction: Vector,
  length: number,
): Point | undefined {
  for (let tries = 0; tries < mostTries; tries++) {
    const point = problem.evaluate(moved(problem, from.x, direction, length));
    const promised = dot(from.gradient, plus(from.x, -1, point.x));
    const gained = from.value - point.value;
    if (gained > 1e-4 * Math.max(promised, 0)) return point;
    length *= clamp(promised / (2 * (promised - gained)) || 0, 0.1, 0.5);
  }
  return undefined;
}

function moved({ lower, upper }: Problem<Evaluation>, x: Vector, downhill: Vector, length: number) {
  return x.map((value, at) => clamp(value - length * downhill[at], lower[at], upper[at]));
}

function plus(a: Vector, factor: number, b: Vector): Vector {
  const sum = new Float32Array(a.length);
  for (let at = 0; at < a.length; at++) sum[at] = a[at] + factor * b[at];
  return sum;
}
