import type { Scope } from '../scope.ts';
import { tf } from '../tensorflow.ts';

/** A ReLU whose slope below zero is learnt for each channel. x: […, channels]. */
export function prelu<R extends tf.Rank>(scope: Scope, x: tf.Tensor<R>): tf.Tensor<R> {
  const slope = scope.parameter('slope', x.shape.slice(-1), () => 0.25);
  return tf.prelu(x, slope).reshape(x.shape);
}

/** x · Φ(x), with the normal distribution's Φ. */
export function gelu<T extends tf.Tensor>(x: T): T {
  return x.mul(x.mul(Math.SQRT1_2).erf().add(1).mul(0.5));
}

/** In training, zeroes each element with probability `rate` and scales up the rest. */
export function dropout<T extends tf.Tensor>(scope: Scope, x: T, rate: number): T {
  if (!scope.training || rate === 0) return x;
  const kept = tf.cast(scope.uniform(x.shape).greater(rate), 'float32');
  return x.mul(kept.mul(1 / (1 - rate)));
}

/** The same values, through which no gradient flows back. */
export function withoutGradient(x: tf.Tensor): tf.Tensor {
  // With no inputs, nothing on the tape leads to x.
  return tf.customGrad(() => ({ value: x.clone(), gradFunc: () => [] }))();
}
