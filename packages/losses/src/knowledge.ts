import type { NdArray } from '@siglab/core';
import { tf } from '@siglab/nn';
import { epsilon, exampleAxes } from './per-example.ts';
import { meanAbsoluteError } from './pointwise.ts';

/** What is known of a mixture's sources, and how to hold estimates to it (the knowledge paper, eq. 2). */
export interface Knowledge {
  /** The network has a branch for each. */
  sources: number;
  /**
   * R(X): any signals that the loss needs, each in the mixture's shape and units. None by default.
   * `undefined` means that nothing is known of this mixture, which is then not learnt from.
   */
  represent?(mixture: NdArray<Float32Array>): NdArray<Float32Array>[] | undefined;
  /** M(Ŝ, K): tensors of [batch, height, width, components], scaled within ±1, to [batch]. */
  loss(estimates: tf.Tensor[], known: tf.Tensor[]): tf.Tensor;
}

export type GuidedLoss = (
  estimates: tf.Tensor[],
  known: tf.Tensor[],
  mixtures: tf.Tensor,
) => tf.Tensor;

/** The one training objective, L_rec + λ·L_k (eq. 17), for each example. */
export function guidedLoss(knowledgeLoss: Knowledge['loss'], weight: number): GuidedLoss {
  return (estimates, known, mixtures) => {
    const reconstruction = reconstructionLoss(estimates, mixtures);
    if (weight === 0) return reconstruction;
    return reconstruction.add(knowledgeLoss(estimates, known).mul(weight));
  };
}

/** Physical knowledge (eq. 15): each source lies near a modelled signal of the mixture's shape. */
export function modelledKnowledge(signals: NdArray<Float32Array>[]): Knowledge {
  return {
    sources: signals.length,
    represent: () => signals,
    loss: (estimates, known) =>
      tf.addN(estimates.map((estimate, i) => meanAbsoluteError(estimate, known[i]))),
  };
}

/** ‖X − ΣŜᵢ‖₁ for each element (eq. 18): [batch, …] to [batch]. */
export function reconstructionLoss(estimates: tf.Tensor[], mixture: tf.Tensor): tf.Tensor {
  return meanAbsoluteError(tf.addN(estimates), mixture);
}

/** The weights a, b and c of eq. 16. */
export interface KnowledgeWeights {
  likeness: number;
  overlap: number;
  shape: number;
}

/** The data-driven knowledge loss, eq. 16, with an exemplar for each estimate: [batch]. */
export function exemplarKnowledgeLoss(
  estimates: tf.Tensor[],
  exemplars: tf.Tensor[],
  weights: KnowledgeWeights,
): tf.Tensor {
  const terms = estimates.flatMap((estimate, i) => [
    tf.sub(1, absoluteCosine(estimate, exemplars[i])).mul(weights.likeness),
    meanAbsoluteError(estimate, exemplars[i]).mul(weights.shape),
    ...estimates
      .toSpliced(i, 1)
      .map((other) => absoluteCosine(estimate, other).mul(weights.overlap)),
  ]);
  return tf.addN(terms);
}

/** 1 − L_cos, eq. 10. */
function absoluteCosine(a: tf.Tensor, b: tf.Tensor): tf.Tensor {
  const dot = (x: tf.Tensor, y: tf.Tensor) => x.mul(y).sum(exampleAxes(x));
  const inverseNorm = (x: tf.Tensor) => dot(x, x).add(epsilon).rsqrt();
  return dot(a, b).abs().mul(inverseNorm(a)).mul(inverseNorm(b));
}
