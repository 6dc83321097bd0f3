import { intoTwo } from '../../network-outputs.ts';
import type { DataSource, TrialContext } from '../../study.ts';
import { type RadioConfig, radioModel, testSignal } from './config.ts';
import { evaluate } from './evaluation.ts';
import { learnModel, sharingOf } from './learning.ts';
import { compiledNetwork } from './network-separator.ts';
import { type RadioParts, radioParts } from './parts.ts';
import { receivers } from './receivers/index.ts';
import { offAirTrial } from './receivers/off-air.ts';
import type { Separator } from './separator.ts';

/** Training, validation and test frames come from three streams of the seed, whatever the row. */
export async function radioTrial(
  config: RadioConfig,
  context: TrialContext,
  _data?: DataSource,
  ownParts?: RadioParts,
) {
  if (config.offAir) return offAirTrial(config.offAir, context);
  if (config.method !== 'network' && config.method !== 'untrained') {
    const receiver = receivers[config.method](config, context);
    return test(receiver, config, context).finally(() => receiver.dispose?.());
  }

  const parts = ownParts ? { ...ownParts, network: intoTwo(ownParts.network) } : radioParts(config);
  const network = compiledNetwork(parts.network, { ...context.engine, signal: context.signal });
  const learn = (within: TrialContext) => learnModel(config, parts, network.separator, within);
  try {
    // The settings do not say which parts a user's row brings, so its training is never shared.
    const isShared = config.shareTraining && config.method === 'network' && !ownParts;
    const model = await (isShared ? context.shared(sharingOf(config), learn) : learn(context));
    context.saveModel(model);
    const { weights } = radioModel.decode(model, 'The trained model');
    const parameters = Object.values(weights.parameters).reduce(
      (sum, { values }) => sum + values.length,
      0,
    );
    return { ...(await test(network.separator(weights), config, context)), parameters };
  } finally {
    network.dispose();
  }
}

async function test(separate: Separator, config: RadioConfig, context: TrialContext) {
  const { frames } = config;
  const { metrics, frameMs, constellations } = await evaluate(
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
  return config.timed ? { ...metrics, frameMs } : metrics;
}
