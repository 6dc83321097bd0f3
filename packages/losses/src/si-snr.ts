import type { tf } from '@siglab/nn';
import { decibels, epsilon } from './per-example.ts';

/**
 * −½ SI-SNR(Re) − ½ SI-SNR(Im) in dB (Ma et al., eq. 13): [batch, samples, 2] to [batch]. It cannot
 * see a real gain on I or on Q, and so neither's sign.
 */
export function splitSiSnrLoss(estimate: tf.Tensor, target: tf.Tensor): tf.Tensor {
  const dot = (a: tf.Tensor, b: tf.Tensor) => a.mul(b).sum(1);
  return noiseToTargetDb(
    dot(estimate, target).square(),
    dot(estimate, estimate),
    dot(target, target),
  ).mean(1);
}

/** −SI-SNR in dB, blind to one complex gain alone: [batch, samples, 2] to [batch]. */
export function complexSiSnrLoss(estimate: tf.Tensor, target: tf.Tensor): tf.Tensor {
  const dot = (a: tf.Tensor, b: tf.Tensor) => a.mul(b).sum([1, 2]);
  const timesJ = target.reverse(2).mul([-1, 1]);
  const overlap = dot(estimate, target).square().add(dot(estimate, timesJ).square());
  return noiseToTargetDb(overlap, dot(estimate, estimate), dot(target, target));
}

/** Eq. 14 from |⟨y, s⟩|², ‖y‖² and ‖s‖². The noise is at right angles to the projection on s. */
function noiseToTargetDb(overlap: tf.Tensor, estimateEnergy: tf.Tensor, targetEnergy: tf.Tensor) {
  const projected = overlap.div(targetEnergy.add(epsilon));
  const noise = estimateEnergy.sub(projected).relu();
  return decibels(noise).sub(decibels(projected));
}
