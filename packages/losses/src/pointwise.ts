import type { tf } from '@siglab/nn';
import { decibels, exampleAxes } from './per-example.ts';

/** [batch, …] to [batch]. */
export function meanAbsoluteError(estimate: tf.Tensor, target: tf.Tensor): tf.Tensor {
  return estimate.sub(target).abs().mean(exampleAxes(target));
}

/** Each example's mean squared error in dB, which is its PSNR negated: [batch, …] to [batch]. */
export function logMseLoss(estimate: tf.Tensor, target: tf.Tensor): tf.Tensor {
  return decibels(estimate.sub(target).square().mean(exampleAxes(target)));
}
