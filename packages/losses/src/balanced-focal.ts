/** One family of losses for long-tailed classes. Its members differ in tensors, so it compiles once. */
import { tf } from '@siglab/nn';

export interface Balance {
  /** Each class's weight, [1, classes]. */
  weights: tf.Tensor;
  /** Added to the logits, [1, classes]. The logarithms of the priors give logit adjustment. */
  offsets: tf.Tensor;
  gamma: tf.Tensor;
  q: tf.Tensor;
}

/** Keeps the gradient finite for a confident classifier, when γ is below 1. */
const leastDoubt = 1e-6;

/**
 * The adjustable class-balanced focal loss, −w (1 − q p)^γ log p, of each example, where p and w
 * are the true class's. Where q enters is our choice: 1 gives focal loss, and 0 cross-entropy.
 * logits and the one-hot targets: [batch, classes].
 */
export function balancedFocalLoss(
  logits: tf.Tensor,
  targets: tf.Tensor,
  { weights, offsets, gamma, q }: Balance,
): tf.Tensor {
  const logP = tf.logSoftmax(logits.add(offsets)).mul(targets).sum(1);
  const doubt = tf.sub(1, logP.exp().mul(q)).maximum(leastDoubt);
  const focus = doubt.log().mul(gamma).exp();
  return targets.mul(weights).sum(1).mul(focus).mul(logP).neg();
}

/**
 * (1 − β) / (1 − βⁿ) for a class of n examples (Cui et al., 2019), scaled to sum to the number of
 * classes. β = 0 weighs all alike, and β = 1 is the limit, 1 / n.
 */
export function classBalancedWeights(counts: readonly number[], beta: number): number[] {
  const weights = counts.map((n) => (beta === 1 ? 1 / n : (1 - beta) / (1 - beta ** n)));
  const total = weights.reduce((sum, weight) => sum + weight);
  return weights.map((weight) => (weight * counts.length) / total);
}
