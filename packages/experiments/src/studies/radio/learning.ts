import { digestOf } from '@siglab/core';
import { initialise, type OnHost, type Weights } from '@siglab/nn';
import type { Sharing, TrialContext } from '../../study.ts';
import { train } from '../../training/index.ts';
import { modelSchema, type RadioConfig, radioModel, signalName } from './config.ts';
import { evaluate } from './evaluation.ts';
import { radioLesson } from './lesson.ts';
import type { RadioParts } from './parts.ts';
import type { Separator } from './separator.ts';

/** Gives the model's file. Validation frames alone pick the weights. */
export async function learnModel(
  config: RadioConfig,
  parts: RadioParts,
  separatorWith: (weights: OnHost<Weights>) => Separator,
  context: TrialContext,
): Promise<Uint8Array> {
  const { signal, frames } = config;
  const { random } = context;
  const lesson = radioLesson(config, random.stream('training'), parts);
  const validation = {
    signal,
    snrDb: frames.trainingSnrDb,
    count: frames.validation,
    random: random.stream('validation'),
  };
  const validate = async (weights: OnHost<Weights>) =>
    (await evaluate(separatorWith(weights), validation)).metrics.siSnrDb;
  const weights =
    config.method === 'untrained'
      ? initialise(lesson.objective, lesson.batch(0), random.stream('weights'))
      : await train({ ...lesson, validate }, config.training, context);
  return radioModel.encode({ config: modelSchema.parse(config), weights });
}

/** All that the training depends on, which is nothing of the test. */
export function sharingOf(config: RadioConfig): Sharing {
  const { signal, loss, training } = config;
  const frames = Object.fromEntries(
    Object.entries(config.frames).filter(([name]) => !/^(test|enoughErrors)/.test(name)),
  );
  return {
    name: 'training',
    inputs: { ...modelSchema.parse(config), frames, loss, training },
    perSeed: true,
    data: { name: signalName(signal), digest: digestOf({ signal, frames }) },
  };
}
