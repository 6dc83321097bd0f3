import { type NdArray, zeros } from '@siglab/core';
import { mapNamed, type NamedTensors } from './named.ts';
import { tf } from './tensorflow.ts';

/** These are inputs of a step, so that a schedule or a sweep needs no second compilation. */
export interface Rates {
  learningRate: tf.Tensor;
  /** Decoupled from the gradient: each step takes learningRate × weightDecay of a parameter. */
  weightDecay: tf.Tensor;
}

/** An optimiser's running averages, by kind and then by the parameter's path. */
export type Moments = Record<string, NamedTensors>;

export interface Optimiser {
  start(parameters: Record<string, NdArray>): Record<string, Record<string, NdArray>>;
  /** The direction to descend in, and the moments for the next step. */
  direction(
    gradients: NamedTensors,
    moments: Moments,
  ): { direction: NamedTensors; moments: Moments };
}

const zerosLike = (arrays: Record<string, NdArray>) =>
  mapNamed(arrays, ({ shape }) => zeros(shape));

/** Kingma and Ba's Adam. */
export function adam({ beta1 = 0.9, beta2 = 0.999, epsilon = 1e-8 } = {}): Optimiser {
  const average = (old: tf.Tensor, sample: tf.Tensor | number, beta: number) =>
    old.mul(beta).add(tf.mul(sample, 1 - beta));
  return {
    start: (parameters) => ({
      first: zerosLike(parameters),
      second: zerosLike(parameters),
      bias: { first: zeros([]), second: zeros([]) },
    }),
    direction(gradients, old) {
      const first = mapNamed(gradients, (g, path) => average(old.first[path], g, beta1));
      const second = mapNamed(gradients, (g, path) => average(old.second[path], g.square(), beta2));
      // The same average of ones is 1 − βᵗ, without the cancellation of that formula in float32.
      const bias = {
        first: average(old.bias.first, 1, beta1),
        second: average(old.bias.second, 1, beta2),
      };
      const direction = mapNamed(first, (mean, path) =>
        mean.div(second[path].div(bias.second).sqrt().add(epsilon).mul(bias.first)),
      );
      return { direction, moments: { first, second, bias } };
    },
  };
}

/** Stochastic gradient descent with Polyak's momentum. */
export function sgd({ momentum = 0.9 } = {}): Optimiser {
  return {
    start: (parameters) => ({ velocity: zerosLike(parameters) }),
    direction(gradients, old) {
      const velocity = mapNamed(gradients, (g, path) => old.velocity[path].mul(momentum).add(g));
      return { direction: velocity, moments: { velocity } };
    },
  };
}

/** Moves the parameters one step against the direction. */
export function descend(
  parameters: NamedTensors,
  direction: NamedTensors,
  rates: Rates,
): NamedTensors {
  const retained = tf.sub(1, rates.learningRate.mul(rates.weightDecay));
  return mapNamed(parameters, (parameter, path) =>
    parameter.mul(retained).sub(direction[path].mul(rates.learningRate)),
  );
}

/** Shrinks all the gradients alike, where their joint Euclidean norm is past the limit. */
export function clipByGlobalNorm(gradients: NamedTensors, limit: tf.Tensor | number): NamedTensors {
  const norm = tf.addN(Object.values(gradients).map((g) => g.square().sum())).sqrt();
  const scale = tf.div(limit, tf.maximum(norm, limit));
  return mapNamed(gradients, (gradient) => gradient.mul(scale));
}
