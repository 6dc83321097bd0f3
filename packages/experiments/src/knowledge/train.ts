import type { GuidedLoss } from '@siglab/losses';
import type { Model, OnHost, tf, Weights } from '@siglab/nn';
import {
  train,
  type TrainingContext,
  type TrainingSettings,
  type TrainingTask,
} from '../training/index.ts';
import { batchOf, type Example, patchOf } from './examples.ts';

export interface GuidedBatch {
  mixtures: tf.Tensor4D;
  known: tf.Tensor4D[];
}

export interface GuidedTask extends Pick<TrainingTask<GuidedBatch>, 'validate'> {
  network: Model<tf.Tensor4D, tf.Tensor4D[]>;
  loss: GuidedLoss;
  examples: Example[];
  /** The height and width of the windows to learn from. Whole examples by default. */
  patch?: readonly number[];
}

/** The paper's training (Fig. 3), which sees mixtures and knowledge but no true source. */
export function trainGuided(
  { network, loss, examples, patch, validate }: GuidedTask,
  settings: TrainingSettings,
  context: TrainingContext,
): Promise<OnHost<Weights>> {
  return train<GuidedBatch>(
    {
      objective: (scope, { mixtures, known }) =>
        loss(network(scope, mixtures), known, mixtures).mean(),
      batch(step) {
        const random = context.random.stream('batches', step);
        const draw = () => {
          const example = examples[random.integer(examples.length)];
          return patch ? patchOf(example, patch, random) : example;
        };
        return batchOf(Array.from({ length: settings.batch }, draw));
      },
      validate,
    },
    settings,
    context,
  );
}
