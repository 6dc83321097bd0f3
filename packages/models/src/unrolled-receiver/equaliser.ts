import { tf } from '@siglab/nn';
import type { Bands } from './bands.ts';
import { neighbour } from './chain.ts';
import { Complex } from './complex.ts';

/** A belief about both sources' symbols: [batch, guesses, sources, symbols or 1]. */
export interface Gaussian {
  mean: Complex;
  variance: tf.Tensor;
}

/** Also how each symbol's error correlates with that of the other source's symbol just before. */
export interface Equalised extends Gaussian {
  correlation: tf.Tensor;
}

/** What belongs to the other source. */
export const other = (x: tf.Tensor) => x.reverse(2);

/**
 * The linear estimate of least squared error, which is one 2 × 2 system in each bin.
 * response: [batch, guesses, sources, 2, bins]; received: [batch, 1, 1, 2, bins].
 */
export function equalise(
  bands: Bands,
  { received, response, noise }: { received: Complex; response: Complex; noise: tf.Tensor },
  prior: { spectrum: Complex; variance: tf.Tensor },
): Equalised {
  const matched = (x: Complex) => response.conjugate().mul(x).sum(3);
  const coupling = matched(response.map(other));
  const error = matched(received)
    .sub(prior.spectrum)
    .sub(coupling.mul(prior.spectrum.map(other)));
  const diagonal = noise.div(prior.variance).add(1);
  const inverse = diagonal.mul(other(diagonal)).sub(coupling.power()).reciprocal();
  const step = error
    .scale(other(diagonal))
    .sub(coupling.mul(error.map(other)))
    .scale(inverse);

  const variance = inverse.mean(3, true).mul(noise).mul(other(diagonal));
  // The first source's symbol follows the second's of one period earlier.
  const lag = Complex.table(
    2,
    bands.symbols,
    (source, bin) => (2 * Math.PI * (1 - source) * bin) / bands.symbols,
  );
  const covariance = coupling.mul(lag).re.mul(inverse).mean(3, true).mul(noise).neg();
  return {
    mean: bands.sequenceOf(prior.spectrum.add(step)),
    variance,
    correlation: covariance.mul(variance.mul(other(variance)).rsqrt()),
  };
}

/** Each symbol without the prior's pull, and without the error that its detected neighbours betray. */
export function cleaned(
  { mean, variance, correlation }: Equalised,
  prior: Gaussian,
  detected?: Complex,
): Complex {
  let precision = variance.reciprocal();
  let evidence = mean.scale(precision).sub(prior.mean.scale(prior.variance.reciprocal()));
  if (detected) {
    const error = detected.sub(mean).scale(variance.rsqrt());
    for (const [side, shared] of [
      ['before', correlation],
      ['after', other(correlation)],
    ] as const) {
      const weight = shared.div(tf.sub(1, shared.square())).mul(variance.rsqrt());
      const gained = weight.mul(shared).mul(variance.rsqrt());
      evidence = evidence
        .add(mean.scale(gained))
        .add(error.map((part) => neighbour(part, side)).scale(weight));
      precision = precision.add(gained);
    }
  }
  return evidence.scale(precision.sub(prior.variance.reciprocal()).reciprocal());
}
