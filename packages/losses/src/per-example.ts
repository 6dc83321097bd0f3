import type { tf } from '@siglab/nn';

/** Compares an estimate with its target, both [batch, …], and gives each example's loss. */
export type PairwiseLoss = (estimate: tf.Tensor, target: tf.Tensor) => tf.Tensor;

/** Keeps a loss and its gradient finite on silence. Signals should be of about unit size. */
export const epsilon = 1e-8;

/** Every axis but the batch's. */
export function exampleAxes(x: tf.Tensor): number[] {
  return [...x.shape.keys()].slice(1);
}

export function decibels(power: tf.Tensor): tf.Tensor {
  return power
    .add(epsilon)
    .log()
    .mul(10 / Math.LN10);
}
