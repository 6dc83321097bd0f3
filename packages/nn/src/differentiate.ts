import { mapNamed, type NamedTensors } from './named.ts';
import { apply, type Model, type Weights } from './scope.ts';
import { tf } from './tensorflow.ts';

/** One pass in training mode: the loss, its gradient by each parameter, and the new statistics. */
export function differentiate<Input>(
  objective: Model<Input, tf.Scalar>,
  weights: Weights,
  input: Input,
  key: tf.Tensor,
): { loss: tf.Scalar; gradients: NamedTensors; statistics: NamedTensors } {
  let kept: NamedTensors = {};
  const forward = () => {
    const { output, statistics } = apply(objective, weights, input, key);
    // TensorFlow.js frees all that the forward pass made, but for its loss.
    kept = mapNamed(statistics, (statistic) => tf.keep(statistic.clone()));
    return output;
  };
  const paths = Object.keys(weights.parameters);
  const { value, grads } = tf.engine().gradients(forward, Object.values(weights.parameters));
  const statistics = mapNamed(kept, (statistic) => statistic.clone());
  tf.dispose(kept);
  const gradients = mapNamed(
    weights.parameters,
    (parameter, path) => grads[paths.indexOf(path)] ?? tf.zerosLike(parameter),
  );
  return { loss: value, gradients, statistics };
}
