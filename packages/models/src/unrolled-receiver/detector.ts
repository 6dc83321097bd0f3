import { type Scope, tf } from '@siglab/nn';
import { type Candidates, type Messages, normalised } from './chain.ts';
import { Complex } from './complex.ts';
import type { Control } from './controller.ts';
import type { Equalised, Gaussian } from './equaliser.ts';

/** How many points a source sends, and how many turns leave them as they were. */
export interface AlphabetKind {
  size: number;
  symmetry: number;
}

/**
 * The points of one sector are learnt, from a random start, and turned into the other sectors:
 * [points, 1], at unit power. The start is small, so that the first steps can move them far.
 */
export function alphabet(scope: Scope, { size, symmetry }: AlphabetKind): Complex {
  const [re, im] = ['re', 'im'].map((part) =>
    scope.parameter(part, [size / symmetry], (random) => 0.02 * random.normal()),
  );
  const sector = new Complex(re, im);
  return Complex.table(symmetry, 1, (turn) => (2 * Math.PI * turn) / symmetry)
    .mul(sector.scale(sector.power().mean().rsqrt()))
    .map((part) => part.reshape([size, 1]));
}

/** Weighs each source's points, [batch, guesses, points, symbols], against the linear estimate. */
export function candidates(
  points: Complex[],
  equalised: Equalised,
  prior: Gaussian,
  control: Control,
): Candidates[] {
  const correlation = equalised.correlation
    .clipByValue(-0.999, 0.999)
    .atanh()
    .mul(control.coupling)
    .tanh()
    .mul(0.9999);
  const [scales, priorScales, correlations, precisions] = [
    equalised.variance.rsqrt(),
    control.priorWeight.div(prior.variance),
    correlation,
    control.precision.div(tf.sub(1, correlation.square())),
  ].map((x) => tf.split(x, 2, 2));
  const [means, priorMeans] = [equalised.mean, prior.mean].map((mean) => mean.unstack(2));
  return points.map((point, at) => ({
    deviation: point.sub(means[at].expand(2)).scale(scales[at]),
    // The linear estimate has used the prior already, so it is divided out.
    evidence: point.sub(priorMeans[at].expand(2)).power().mul(priorScales[at]),
    correlation: correlations[at],
    precision: precisions[at],
  }));
}

/** The mean of each symbol's candidates. */
export function softSymbols(points: Complex[], { forward, backward }: Messages): Complex {
  const [first, second] = points.map((point, at) =>
    point.scale(normalised(forward[at].mul(backward[at]))).sum(2, true),
  );
  return new Complex(tf.concat([first.re, second.re], 2), tf.concat([first.im, second.im], 2));
}
