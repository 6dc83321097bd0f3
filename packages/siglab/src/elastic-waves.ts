import type { NdArray } from '@siglab/core';
import type { ElasticPropagator } from '@siglab/datasets';
import { tf } from '@siglab/nn';

type Field = NdArray<Float32Array>;

export type ElasticWaves = (
  vp: tf.Tensor,
  vs: tf.Tensor,
  density: tf.Tensor,
  wavelets: tf.Tensor,
) => tf.Tensor;

const fieldOf = (tensor: tf.Tensor): Field => ({
  shape: tensor.shape,
  values: Float32Array.from(tensor.dataSync()),
});
const tensorOf = ({ values, shape }: Field) => tf.tensor(values, [...shape]);

/**
 * The propagator as a TensorFlow.js operation that gives the records and is differentiable in all
 * four arguments. It is compiled already, so call it under `tf.grads`, and not inside `compile`.
 */
export function elasticWaves(propagator: ElasticPropagator): ElasticWaves {
  return (...tensors) => {
    const [vp, vs, density, wavelets] = tensors.map(fieldOf);
    const model = { vp, vs, density };
    const gradFunc = (upstream: tf.Tensor) => {
      const { values } = fieldOf(upstream);
      const gradient = propagator.gradient(model, wavelets, ({ values: { length } }, shot) =>
        values.subarray(shot * length, (shot + 1) * length),
      );
      return [gradient.vp, gradient.vs, gradient.density, gradient.wavelets].map(tensorOf);
    };
    const value = () => tensorOf(propagator.record(model, wavelets));
    return tf.customGrad(() => ({ value: value(), gradFunc }))(...tensors);
  };
}
