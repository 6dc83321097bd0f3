import { tf } from '@siglab/nn';
import type { Knowledge } from './knowledge.ts';
import { exampleAxes } from './per-example.ts';

/** `product` is eq. 14 as printed. It is zero whenever one branch is silent; `sum` is not. */
export const slopePenalties = ['product', 'sum'] as const;
export type SlopePenalty = (typeof slopePenalties)[number];

/**
 * Observed knowledge (eq. 12 to 14): each source's events run along one of its own angles. An angle
 * is in radians and in pixels, from the axis of width towards that of height.
 */
export function slopeKnowledge(angles: number[][], penalty: SlopePenalty = 'sum'): Knowledge {
  return {
    sources: angles.length,
    loss(estimates) {
      const omegas = estimates.map((estimate, i) => leastDerivative(estimate, angles[i]));
      const penalties =
        penalty === 'sum' ? tf.addN(omegas) : omegas.reduce((a, b) => a.mul(b)).square();
      return penalties.mean(exampleAxes(penalties));
    },
  };
}

/** Ω, eq. 13. The paper prints the least value, which has no floor; it must mean the least size. */
function leastDerivative(image: tf.Tensor, angles: number[]): tf.Tensor {
  const [alongWidth, alongHeight] = [sobel(image, 2, 1), sobel(image, 1, 2)];
  // As one tensor, the angles are data to the compiled step, so that other gathers reuse its code.
  return tf
    .unstack(tf.tensor(angles.map((angle) => [Math.cos(angle), Math.sin(angle)])))
    .map((direction) => tf.unstack(direction))
    .map(([cos, sin]) => alongWidth.mul(cos).add(alongHeight.mul(sin)).abs())
    .reduce((least, size) => least.minimum(size));
}

/** A matrix of eq. 12: a difference along one axis, smoothed by [1, 2, 1] across the other. */
function sobel(image: tf.Tensor, along: number, across: number): tf.Tensor {
  const [before, , after] = neighbours(image, along);
  const [left, middle, right] = neighbours(after.sub(before), across);
  return left.add(middle.mul(2)).add(right);
}

function neighbours(x: tf.Tensor, axis: number): tf.Tensor[] {
  const size = x.shape.with(axis, x.shape[axis] - 2);
  return [0, 1, 2].map((first) => x.slice(size.map(() => 0).with(axis, first), size));
}
