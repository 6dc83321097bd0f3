import type { Random } from '@siglab/core';

export interface Example {
  x: number;
  label: number;
}

/** Learns to tell label 1 from label −1. */
export type Learner = (train: Example[], random: Random) => (x: number) => number;

function meanOf(examples: Example[], label: number): number {
  const members = examples.filter((example) => example.label === label);
  return members.reduce((total, { x }) => total + x, 0) / members.length;
}

const nearestMean: Learner = (train) => {
  const [positive, negative] = [meanOf(train, 1), meanOf(train, -1)];
  return (x) => (Math.abs(x - positive) < Math.abs(x - negative) ? 1 : -1);
};

const nearestNeighbour: Learner = (train) => (x) =>
  train.reduce((best, next) => (Math.abs(next.x - x) < Math.abs(best.x - x) ? next : best)).label;

/** Logistic regression by one noisy pass of gradient descent, from a random start. */
const gradientDescent: Learner = (train, random) => {
  let [weight, bias] = [random.normal(), random.normal()];
  for (const { x, label } of random.shuffled(train)) {
    const step = (0.5 * label) / (1 + Math.exp(label * (weight * x + bias)));
    [weight, bias] = [weight + step * x, bias + step];
  }
  return (x) => (weight * x + bias > 0 ? 1 : -1);
};

/** A stable learner, an unstable one and a random one. */
export const learners = {
  'nearest-mean': nearestMean,
  'nearest-neighbour': nearestNeighbour,
  'gradient-descent': gradientDescent,
};
