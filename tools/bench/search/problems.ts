import type { Point } from '@siglab/experiments';

/** A function to minimise, less its least value. */
export interface Problem {
  /** As a user would write it. */
  space: Record<string, string>;
  regret(point: Point): number;
}

const { cos, exp, log10, log2, PI, sin, sqrt } = Math;

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

/** A function of real numbers, one for each range. */
function over(ranges: string[], regret: (x: number[]) => number): Problem {
  return {
    space: Object.fromEntries(ranges.map((range, at) => [`x${at}`, range])),
    regret: (point) => regret(ranges.map((_, at) => Number(point[`x${at}`]))),
  };
}

const branin = ([x, y]: number[]) =>
  (y - (5.1 * x ** 2) / (4 * PI ** 2) + (5 * x) / PI - 6) ** 2 +
  10 * (1 - 1 / (8 * PI)) * (cos(x) + 1);

const hartmannWells = [
  { depth: 1, steepness: [10, 3, 17, 3.5, 1.7, 8], at: [1312, 1696, 5569, 124, 8283, 5886] },
  { depth: 1.2, steepness: [0.05, 10, 17, 0.1, 8, 14], at: [2329, 4135, 8307, 3736, 1004, 9991] },
  { depth: 3, steepness: [3, 3.5, 1.7, 10, 17, 8], at: [2348, 1451, 3522, 2883, 3047, 6650] },
  { depth: 3.2, steepness: [17, 8, 0.05, 10, 0.1, 14], at: [4047, 8828, 8732, 5743, 1091, 381] },
];

const hartmann = (x: number[]) =>
  3.32237 -
  sum(
    hartmannWells.map(
      ({ depth, steepness, at }) =>
        depth * exp(-sum(x.map((value, i) => steepness[i] * (value - at[i] / 1e4) ** 2))),
    ),
  );

const rosenbrock = (x: number[]) =>
  sum(x.slice(1).map((next, i) => 100 * (next - x[i] ** 2) ** 2 + (1 - x[i]) ** 2));

const ackley = (x: number[]) =>
  20 +
  Math.E -
  20 * exp(-0.2 * sqrt(sum(x.map((value) => value ** 2)) / x.length)) -
  exp(sum(x.map((value) => cos(2 * PI * value))) / x.length);

const rastrigin = (x: number[]) =>
  sum(x.map((value) => 10 + value ** 2 - 10 * cos(2 * PI * value)));

/** The best learning rate falls as the decay rises, and too high a rate diverges. */
function logScaled([rate, decay, epsilon]: number[]): number {
  if (rate > 0.3) return NaN;
  const ridge = log10(rate / 3e-3) + 0.5 * log10(decay / 1e-4);
  return ridge ** 2 + 0.1 * log10(decay / 1e-4) ** 2 + 0.02 * log10(epsilon / 1e-8) ** 2;
}

/** Each optimiser has its own best learning rate. */
function mixed({ optimiser, activation, rate, layers, width, dropout }: Point): number {
  const optimisers: Record<string, number[]> = {
    sgd: [0.3, 1e-1],
    adam: [0, 1e-3],
    rmsprop: [0.15, 3e-4],
  };
  const activations: Record<string, number> = { relu: 0.1, tanh: 0.4, gelu: 0, sigmoid: 0.8 };
  const [handicap, bestRate] = optimisers[String(optimiser)];
  return sum([
    handicap,
    activations[String(activation)],
    sin(Math.min(Math.abs(log10(Number(rate) / bestRate)) / 2, PI / 2)) ** 2,
    0.03 * (Number(layers) - 5) ** 2,
    0.05 * log2(Number(width) / 128) ** 2,
    2 * (Number(dropout) - 0.15) ** 2,
  ]);
}

/** TPE's constants were chosen on other functions and other seeds. Keep it so. */
export const problems: Record<string, Problem> = {
  branin: over(['-5..10', '0..15'], branin),
  'hartmann-6': over(Array(6).fill('0..1'), hartmann),
  'rosenbrock-4': over(Array(4).fill('-5..10'), rosenbrock),
  'ackley-10': over(Array(10).fill('-15..30'), ackley),
  'rastrigin-3': over(Array(3).fill('-5.12..5.12'), rastrigin),
  'log-scaled': over(['1e-6..1:log', '1e-7..1e-1:log', '1e-10..1e-3:log'], logScaled),
  mixed: {
    space: {
      optimiser: 'sgd,adam,rmsprop',
      activation: 'relu,tanh,gelu,sigmoid',
      rate: '1e-5..1:log',
      layers: '1..8:int',
      width: '16..512:int:log',
      dropout: '0..0.6',
    },
    regret: mixed,
  },
};
