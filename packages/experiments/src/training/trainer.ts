import type { Random } from '@siglab/core';
import {
  adam,
  compile,
  type CompileOptions,
  type FromHost,
  initialise,
  type Model,
  randomKey,
  sgd,
  startingState,
  type tf,
  trainingStep,
} from '@siglab/nn';
import type { TrainingSettings } from './settings.ts';

/** What is learnt, and from what. */
export interface Lesson<Batch> {
  /** The network and its loss. */
  objective: Model<Batch, tf.Scalar>;
  /** The examples of a step, counted from 0. They must depend on nothing but that number. */
  batch: (step: number) => NoInfer<FromHost<Batch>>;
}

const optimisers = { adam: adam(), sgd: sgd() };

/** A freshly initialised network with its compiled training step. */
export function compileTrainer<Batch>(
  { objective, batch }: Lesson<Batch>,
  { optimiser, weightDecay, clipNorm, steps }: TrainingSettings,
  { random, engine }: { random: Random; engine: CompileOptions },
) {
  const weights = initialise(objective, batch(0), random.stream('weights'));
  const compiled = compile(
    trainingStep(objective, optimisers[optimiser]),
    startingState(weights, optimisers[optimiser]),
    engine,
  );
  let drawn: { step: number; examples: FromHost<Batch> } | undefined;
  return {
    compiled,
    /** Draws the step's batch, learns from it, and gives the loss. */
    learn(step: number, learningRate: number): number {
      const key = randomKey(random.stream('keys', step));
      const examples = drawn?.step === step ? drawn.examples : batch(step);
      const output = compiled.start(examples, { learningRate, weightDecay, clipNorm }, key);
      // The processor is free while a GPU learns.
      if (compiled.backend === 'cuda' && step + 1 < steps) {
        drawn = { step: step + 1, examples: batch(step + 1) };
      }
      const [loss] = output().values;
      if (Number.isFinite(loss)) return loss;
      throw new Error(
        `The loss is ${loss} at step ${step + 1}, with a learning rate of ${learningRate.toPrecision(3)}. Lower the learning rate, or check the data and the loss.`,
      );
    },
  };
}
