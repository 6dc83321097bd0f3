import { setImmediate } from 'node:timers/promises';
import { entriesOf, type Sound } from '@siglab/datasets';
import { engineOf } from '../../engine.ts';
import type { RunnerOptions } from '../../runner.ts';
import { inputOf } from './inputs.ts';
import { shipsParts } from './parts.ts';
import { prepareInputs } from './prepare-inputs.ts';
import { logProbabilities, meanLogits } from './probabilities.ts';
import { Recogniser, type shipsModelFormat } from './recogniser.ts';

export type ClassifyingOptions = Pick<RunnerOptions, 'backend' | 'threads' | 'monitor' | 'signal'>;

/** For each sound, the calibrated probability of each of the model's classes. */
export async function classifySounds(
  sounds: Sound[],
  { config, weights }: ReturnType<typeof shipsModelFormat.decode>,
  options: ClassifyingOptions,
): Promise<number[][]> {
  const { monitor, signal } = options;
  const engine = engineOf(options);
  const watcher = monitor?.started('classify');
  await prepareInputs(sounds, config, {
    threads: engine.threads,
    async progress(...report) {
      watcher?.progress(...report);
      await setImmediate(undefined, { signal });
    },
  });
  const recogniser = new Recogniser(shipsParts(config), config.classes.length, {
    ...engine,
    signal,
  });
  try {
    const probabilities = [];
    for (const sound of sounds) {
      const segments = entriesOf(await inputOf(sound, config)).map((input) => ({ input }));
      const logits = meanLogits(await recogniser.recognise(weights, segments));
      probabilities.push(logProbabilities(logits, config.temperature).map(Math.exp));
    }
    return probabilities;
  } finally {
    recogniser.dispose();
  }
}
