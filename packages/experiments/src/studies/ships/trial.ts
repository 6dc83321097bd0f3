import { emptyBandOf, entriesOf } from '@siglab/datasets';
import type { TrialContext } from '../../study.ts';
import { checkMemory } from '../../training/index.ts';
import type { ShipsConfig } from './config.ts';
import type { ShipData } from './data.ts';
import { matrixOf, savePictures } from './figures.ts';
import { inputOf, inputSize } from './inputs.ts';
import { learn } from './learning.ts';
import type { Example } from './lesson.ts';
import { shipsParts } from './parts.ts';
import { prepareInputs } from './prepare-inputs.ts';
import { type Answer, byRecording, logLoss, scoresOf } from './probabilities.ts';
import { Recogniser, shipsModelFormat } from './recogniser.ts';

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
  checkMemory(
    `The features of ${data.segments.length} segments`,
    data.segments.length * inputSize(config),
    'features.bins, features.modes or the amount of audio',
  );
  await prepareInputs(data.recordings, config, { ...context, ...context.engine });
  const inputs: Example['input'][][] = [];
  for (const recording of data.recordings) inputs.push(entriesOf(await inputOf(recording, config)));
  return (places: number[]): Example[] =>
    places.flatMap((at) => {
      const { recording, index, label, group } = data.segments[at];
      const input = inputs[recording].at(index);
      return input ? { input, label: data.classes.indexOf(label), recording, group } : [];
    });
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
