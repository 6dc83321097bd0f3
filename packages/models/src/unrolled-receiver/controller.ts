import { dense, type Scope, tf } from '@siglab/nn';
import { other } from './equaliser.ts';

/**
 * A small network that sets each of a stage's factors, for each source of each frame, from what is
 * known of that source and of the other. Every tensor is [batch, guesses, sources, 1].
 */
export function controller(scope: Scope, features: tf.Tensor[], width: number) {
  const own = tf.concat(features, 3);
  const hidden = dense(scope.child('hidden'), tf.concat([own, other(own)], 3), width).tanh();
  // Left unbounded, a factor runs away to where no frame locks, and then there is no gradient back.
  const factors = dense(scope.child('output'), hidden, 8).mul(0.5).tanh().exp();
  const [sharpness, precision, priorWeight, coupling, trust, doubt, delayStep, gainStep] = tf.split(
    factors,
    8,
    3,
  );
  return { sharpness, precision, priorWeight, coupling, trust, doubt, delayStep, gainStep };
}

export type Control = ReturnType<typeof controller>;
