import { BadInputError } from '@siglab/core';
import { emptyBandOf } from '@siglab/datasets';
import type { TrialContext } from '../../study.ts';
import { train } from '../../training/index.ts';
import type { LossSettings, ShipsConfig } from './config.ts';
import type { ShipData } from './data.ts';
import { inputOf, prepareInputs } from './inputs.ts';
import { type Example, shipLesson } from './lesson.ts';
import { type ShipsParts, shipsParts } from './parts.ts';
import { matrixOf, savePictures } from './pictures.ts';
import { type Answer, byRecording, fitTemperature, logLoss, scoresOf } from './probabilities.ts';
import { Recogniser, rowsOf, shipsModelFormat } from './recogniser.ts';
import { candidatesOf, crossValidate, innerFolds } from './selection.ts';

export async function shipsTrial(
  config: ShipsConfig,
  context: TrialContext,
  data: ShipData,
  parts = shipsParts(config),
): Promise<Record<string, number>> {
  const { classes } = data;
  const examplesAt = await examplesOf(data, config, context);
  const recogniser = new Recogniser(parts, classes.length, {
    ...context.engine,
    signal: context.signal,
  });
  try {
    const learner = { parts, recogniser, classes: classes.length };
    const training = examplesAt(context.items.training);
    const { weights, temperature, loss } = await learn(training, learner, config, context);
    if (temperature) {
      const described = { ...describe(config, data, training), temperature };
      context.saveModel(shipsModelFormat.encode({ config: described, weights }));
    }
    const tested = await recogniser.recognise(weights, examplesAt(context.items.scored));
    savePictures(tested, classes, config, context);
    return {
      ...score(tested, classes, context),
      ...(temperature && { logLoss: logLoss(byRecording(tested), temperature) }),
      ...(loss.kind === 'tuned' && { beta: loss.beta, q: loss.q }),
    };
  } finally {
    recogniser.dispose();
  }
}

/** A segment that is digital silence has no features, and is passed over. */
async function examplesOf(data: ShipData, config: ShipsConfig, context: TrialContext) {
  await prepareInputs(data.recordings, config, { ...context, ...context.engine });
  const inputs: Example['input'][][] = [];
  for (const recording of data.recordings) inputs.push(rowsOf(await inputOf(recording, config)));
  return (places: number[]): Example[] =>
    places.flatMap((at) => {
      const { recording, index, label, group } = data.segments[at];
      const input = inputs[recording].at(index);
      return input ? { input, label: data.classes.indexOf(label), recording, group } : [];
    });
}

/** Chooses the loss and the temperature on folds of the examples, and then learns from them all. */
async function learn(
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

/** What a model must carry to be used on other recordings. */
function describe(
  { features, withLogMel, network }: ShipsConfig,
  data: ShipData,
  learnt: Example[],
) {
  const sample = [0, learnt.length >> 1, learnt.length - 1].map((at) => learnt[at].recording);
  const needsWholeBand = sample.every((at) => !emptyBandOf(data.recordings[at], features));
  return { features, withLogMel, network, classes: data.classes, data: data.name, needsWholeBand };
}

function score(tested: Answer[], names: string[], context: TrialContext) {
  const [segments, recordings] = [scoresOf(tested), scoresOf(byRecording(tested))];
  context.saveArray('confusion-segments', matrixOf(segments.confusion), { names });
  context.saveArray('confusion-recordings', matrixOf(recordings.confusion), { names });
  const recallsOf = (metric: string, { recalls }: typeof segments) =>
    recalls.flatMap((recall, at) =>
      recall === undefined ? [] : [[`${metric}.${names[at]}`, recall]],
    );
  return {
    accuracy: segments.accuracy,
    macroF1: segments.macroF1,
    meanRecall: segments.meanRecall,
    recordingAccuracy: recordings.accuracy,
    recordingMacroF1: recordings.macroF1,
    ...Object.fromEntries([
      ...recallsOf('recall', segments),
      ...recallsOf('recordingRecall', recordings),
    ]),
  };
}
