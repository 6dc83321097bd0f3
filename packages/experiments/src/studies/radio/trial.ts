import type { OnHost, Weights } from '@siglab/nn';
import type { DataSource, TrialContext } from '../../study.ts';
import { Predictor, train } from '../../training/index.ts';
import { type RadioConfig, radioModel } from './config.ts';
import { evaluate, framesAtOnce } from './evaluation.ts';
import { radioLesson } from './lesson.ts';
import { radioParts } from './parts.ts';
import { receivers } from './receivers/index.ts';
import { fitted, type Separator } from './separator.ts';

/** Training, validation and test frames come from three streams of the seed, whatever the row. */
export async function radioTrial(
  config: RadioConfig,
  context: TrialContext,
  _data?: DataSource,
  parts = radioParts(config),
) {
  if (config.method !== 'network') {
    const receiver = receivers[config.method](config, context);
    return test(receiver, config, context).finally(() => receiver.dispose?.());
  }

  const { signal, frames, network, training } = config;
  const { random, engine } = context;
  const predictor = new Predictor(parts.network, {
    ...engine,
    batch: framesAtOnce,
    signal: context.signal,
  });
  const separator = (weights: OnHost<Weights>) =>
    fitted((mixtures) => predictor.predict(weights, mixtures));
  const validation = {
    signal,
    snrDb: frames.trainingSnrDb,
    count: frames.validation,
    random: random.stream('validation'),
  };
  const validate = async (weights: OnHost<Weights>) =>
    (await evaluate(separator(weights), validation)).metrics.siSnrDb;
  try {
    const weights = await train(
      { ...radioLesson(config, random.stream('training'), parts), validate },
      training,
      context,
    );
    context.saveModel(radioModel.encode({ config: { signal, network }, weights }));
    return await test(separator(weights), config, context);
  } finally {
    predictor.dispose();
  }
}

async function test(separate: Separator, { signal, frames }: RadioConfig, context: TrialContext) {
  const { metrics, constellations } = await evaluate(
    separate,
    {
      signal,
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
