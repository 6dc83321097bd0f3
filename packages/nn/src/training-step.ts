import type { OnHost, Step } from './compiler/index.ts';
import { differentiate } from './differentiate.ts';
import {
  clipByGlobalNorm,
  descend,
  type Moments,
  type Optimiser,
  type Rates,
} from './optimisers.ts';
import type { Model, Weights } from './scope.ts';
import type { tf } from './tensorflow.ts';

export interface TrainingState extends Weights {
  moments: Moments;
}

export interface Hyperparameters extends Rates {
  /** The greatest joint norm of the gradients. */
  clipNorm: tf.Tensor;
}

export type TrainingInputs<Batch> = [batch: Batch, hyper: Hyperparameters, key: tf.Tensor];

/** The pure step that lowers an objective, ready for `compile`. Its output is the loss. */
export function trainingStep<Batch>(
  objective: Model<Batch, tf.Scalar>,
  optimiser: Optimiser,
): Step<TrainingState, TrainingInputs<Batch>, tf.Scalar> {
  return (state, batch, hyper, key) => {
    const { loss, gradients, statistics } = differentiate(objective, state, batch, key);
    const clipped = clipByGlobalNorm(gradients, hyper.clipNorm);
    const { direction, moments } = optimiser.direction(clipped, state.moments);
    const parameters = descend(state.parameters, direction, hyper);
    return { state: { parameters, statistics, moments }, output: loss };
  };
}

export function startingState(
  weights: OnHost<Weights>,
  optimiser: Optimiser,
): OnHost<TrainingState> {
  return { ...weights, moments: optimiser.start(weights.parameters) };
}
