import { BadInputError } from '@siglab/core';
import type { TrialContext } from '../../study.ts';
import { train } from '../../training/index.ts';
import type { LossSettings, ShipsConfig } from './config.ts';
import { type Example, shipLesson } from './lesson.ts';
import type { ShipsParts } from './parts.ts';
import { byRecording, fitTemperature } from './probabilities.ts';
import type { Recogniser } from './recogniser.ts';
import { candidatesOf, crossValidate, innerFolds } from './selection.ts';

/** Chooses the loss and the temperature on folds of the examples, and then learns from them all. */
export async function learn(
  examples: Example[],
  { parts, recogniser, classes }: { parts: ShipsParts; recogniser: Recogniser; classes: number },
  config: ShipsConfig,
  context: TrialContext,
) {
  const candidates = candidatesOf(config.loss);
  const needsFolds = config.calibrate || candidates.length > 1;
  const folds = needsFolds
    ? innerFolds(examples, config.innerFolds, context.random.stream('inner folds'))
    : [];
  if (needsFolds && folds.length === 0) {
    throw new BadInputError(
      'No class has two vessels in the training data, so none can be held out to tune or calibrate. Add vessels, or set calibrate=false with a loss that is not tuned.',
    );
  }

  const trainings = candidates.length * folds.length + 1;
  let finished = 0;
  // Candidates share their starting weights and batches, so that only the loss tells them apart.
  const fit = async (some: Example[], loss: LossSettings, fold?: number) => {
    const random = context.random.stream('training', fold ?? 'all');
    const lesson = shipLesson(some, classes, { ...config, loss }, parts, random.stream('batches'));
    const weights = await train(lesson, config.training, {
      ...context,
      random,
      log: fold === undefined ? context.log : () => {},
      progress: (task, done, steps) =>
        context.progress(task, finished * steps + done, trainings * steps),
    });
    finished++;
    return weights;
  };
  if (!needsFolds) return { weights: await fit(examples, candidates[0]), loss: candidates[0] };

  const { loss, heldOut, scores } = await crossValidate(candidates, folds, async (loss, fold, at) =>
    recogniser.recognise(await fit(fold.train, loss, at), fold.test),
  );
  if (loss.kind === 'tuned') {
    const grid = { shape: [loss.betas.length, loss.qs.length], values: Float32Array.from(scores) };
    context.saveArray('tuning', grid, { x: loss.qs, names: loss.betas.map((one) => `β = ${one}`) });
  }
  const temperature = config.calibrate ? fitTemperature(byRecording(heldOut)) : undefined;
  return { weights: await fit(examples, loss), loss, temperature };
}
