import { tf } from '@siglab/nn';
import { epsilon, exampleAxes } from './per-example.ts';
import { meanAbsoluteError } from './pointwise.ts';

/** ‖X − ΣŜᵢ‖₁ for each element (the knowledge paper, eq. 18): [batch, …] to [batch]. */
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
