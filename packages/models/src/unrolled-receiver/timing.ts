import { type Scope, tf } from '@siglab/nn';
import type { Bands } from './bands.ts';
import { Complex } from './complex.ts';

/**
 * Two mirrored guesses at the delays, from second-order statistics. Where the pulse's two bands
 * overlap, their coherence is Σ pᵢ exp(−j2πτᵢ), for sources with shares pᵢ of the power. The shares
 * are learnt. received: [batch, 2, bins]; the delays and powers: [batch, guesses, sources, 1].
 */
export function firstGuesses(scope: Scope, bands: Bands, received: Complex, noise: tf.Tensor) {
  const overlap = bands.pulse.mul(bands.pulse.reverse(0));
  const weights = overlap.greater(0.1).cast('float32').div(overlap.add(0.1));
  const levelled = received.scale(bands.pulse.reverse(0).mul(weights));
  const [upper, lower] = [0, 1].map((band) =>
    levelled.map((part) => part.slice([0, band], [-1, 1])),
  );
  const power = levelled
    .power()
    .sub(noise.mul(bands.pulse.mul(weights).square()))
    .sum([1, 2], true);
  const coherence = upper
    .mul(lower.conjugate())
    .sum(2, true)
    .scale(tf.div(2, power.maximum(1e-6)))
    .expand(3);

  const first = scope.parameter('share', [1], () => 0.4).sigmoid();
  const second = tf.sub(1, first);
  const cosine = coherence.power().sub(1).div(first.mul(second).mul(2)).add(1);
  const gap = cosine.clipByValue(-0.995, 0.995).acos();
  const gaps = tf.concat([gap, tf.sub(2 * Math.PI, gap)], 1);
  const { re, im } = Complex.turn(gaps).scale(second);
  const start = coherence
    .angle()
    .add(new Complex(re.add(first), im).angle())
    .neg();
  const delays = tf.concat([start, start.add(gaps)], 2).div(2 * Math.PI);
  return { delays, powers: tf.concat([first, second]).reshape([2, 1]).mul(tf.onesLike(delays)) };
}

/**
 * The least-squares corrections to each source's delay and amplitude.
 * arriving: [batch, guesses, sources, 2, bins]; residual: the same, with one source.
 */
export function corrections(bands: Bands, arriving: Complex, residual: Complex) {
  const { re, im } = arriving.conjugate().mul(residual);
  const slope = bands.frequencies.mul(2 * Math.PI);
  const energy = arriving.power();
  const ratio = (a: tf.Tensor, b: tf.Tensor) =>
    a
      .sum([3, 4])
      .div(b.sum([3, 4]).add(1))
      .expandDims(3);
  return {
    delay: ratio(im.mul(slope), energy.mul(slope.square())).neg(),
    logGain: ratio(re, energy).clipByValue(-0.5, 0.5),
  };
}
