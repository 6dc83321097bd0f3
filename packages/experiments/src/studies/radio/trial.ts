import { digestOf, sizeOf } from '@siglab/core';
import type { DataSource, Sharing, TrialContext } from '../../study.ts';
import { train } from '../../training/index.ts';
import { modelSchema, type RadioConfig, radioModel, signalName, testSignal } from './config.ts';
import { evaluate } from './evaluation.ts';
import { radioLesson } from './lesson.ts';
import { compiledNetwork } from './network-separator.ts';
import { type RadioParts, radioParts } from './parts.ts';
import { receivers } from './receivers/index.ts';
import type { Separator } from './separator.ts';

/** Training, validation and test frames come from three streams of the seed, whatever the row. */
export async function radioTrial(
  config: RadioConfig,
  context: TrialContext,
  _data?: DataSource,
  ownParts?: RadioParts,
) {
  if (config.method !== 'network') {
    const receiver = receivers[config.method](config, context);
    return test(receiver, config, context).finally(() => receiver.dispose?.());
  }

  const parts = ownParts ?? radioParts(config);
  const network = compiledNetwork(parts.network, { ...context.engine, signal: context.signal });
  const learn = async (within: TrialContext) => {
    const { signal, frames, training } = config;
    const validation = {
      signal,
      snrDb: frames.trainingSnrDb,
      count: frames.validation,
      random: within.random.stream('validation'),
    };
    const weights = await train(
      {
        ...radioLesson(config, within.random.stream('training'), parts),
        validate: async (tried) => (await evaluate(network.separator(tried), validation)).metrics.siSnrDb,
      },
      training,
      within,
    );
    return radioModel.encode({ config: modelSchema.parse(config), weights });
  };
  try {
    // The settings do not say which parts a user's row brings, so its training is never shared.
    const isShared = config.shareTraining && !ownParts;
    const model = await (isShared ? context.shared(sharing(config), learn) : learn(context));
    context.saveModel(model);
    const { weights } = radioModel.decode(model, 'The trained model');
    const parameters = Object.values(weights.parameters).reduce((sum, { shape }) => sum + sizeOf(shape), 0);
    return { ...(await test(network.separator(weights), config, context)), parameters };
  } finally {
    network.dispose();
  }
}

/** All that the training depends on. */
function sharing(config: RadioConfig): Sharing {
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

async function test(separate: Separator, config: RadioConfig, context: TrialContext) {
  const { frames } = config;
  const { metrics, constellations } = await evaluate(
    separate,
    {
      signal: testSignal(config),
      snrDb: frames.testSnrDb,
      count: frames.test,
      enoughErrors: frames.enoughErrors,
      random: context.random.stream('test'),
    },
    (done) => context.progress('testing', done, frames.test),
  );
  constellations.forEach((points, source) =>
    context.saveArray(`constellation-${source + 1}`, points),
  );
  return metrics;
}
