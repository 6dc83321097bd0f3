import type { Random } from '@siglab/core';
import { type DigitImage, digitPixels } from '@siglab/datasets';
import type { OnHost, tf, Weights } from '@siglab/nn';
import type { TrialContext } from '../../study.ts';
import { train } from '../../training/index.ts';
import type { DigitsConfig } from './config.ts';
import { drawOverlays, type Overlays } from './overlays.ts';
import type { DigitsParts } from './parts.ts';
import { meanPsnrDb } from './score.ts';
import type { Separate } from './separator.ts';

/** Ours: overlay the exemplars themselves, so that the right answer is known, and learn that. */
export async function trainOnExemplarSums(
  { exemplars, validation }: { exemplars: DigitImage[][]; validation: Overlays },
  { network, loss, separate }: DigitsParts & { separate: Separate },
  config: DigitsConfig,
  context: TrialContext,
): Promise<OnHost<Weights>> {
  return train<{ mixtures: tf.Tensor4D; sources: tf.Tensor4D[] }>(
    {
      objective: (scope, { mixtures, sources }) =>
        loss(network(scope, mixtures), sources, mixtures).mean(),
      batch(step) {
        const random = context.random.stream('overlays', step);
        return flattenSome(
          drawOverlays(exemplars, config.training.batch, random),
          config.flattened,
          random,
        );
      },
      async validate(weights, steps) {
        const estimates = await separate(weights, validation.mixtures);
        const validationPsnrDb = meanPsnrDb(estimates, validation.sources);
        context.log(steps, { validationPsnrDb });
        return validationPsnrDb;
      },
    },
    config.training,
    context,
  );
}

/** How picture editors lay ink on ink without passing white: add and clip, lighten, and screen. */
const blends: ((a: number, b: number) => number)[] = [
  (a, b) => Math.min(1, a + b),
  (a, b) => Math.max(a, b),
  (a, b) => a + b - a * b,
];

function flattenSome({ mixtures, sources }: Overlays, share: number, random: Random): Overlays {
  const [first, second] = sources.map(({ values }) => values);
  for (let start = 0; start < first.length; start += digitPixels) {
    if (random.uniform() >= share) continue;
    const blend = blends[random.integer(blends.length)];
    for (let at = start; at < start + digitPixels; at++) {
      mixtures.values[at] = blend(first[at], second[at]);
    }
  }
  return { mixtures, sources };
}
