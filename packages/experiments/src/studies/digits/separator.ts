import type { DigitImage } from '@siglab/datasets';
import { uNet } from '@siglab/models';
import type { Model, OnHost, tf, Weights } from '@siglab/nn';
import { z } from 'zod';
import { modelFormat, Predictor, type TrainedModel } from '../../training/index.ts';
import { type DigitsConfig, digitsSchema } from './config.ts';
import { gatedNetwork } from './gated-network.ts';
import { type Images, stack } from './overlays.ts';

/** Mixtures, [batch, side, side, 1], to one such tensor for each digit. */
export type Separator = Model<tf.Tensor4D, tf.Tensor4D[]>;

/** A separator at work, with given weights. */
export type Separate = (weights: OnHost<Weights>, mixtures: Images) => Promise<Images[]>;

const { digits, method, uNet: uNetSettings, gated } = digitsSchema.shape;

export const digitsModelFormat = modelFormat(
  'digits',
  z.object({ digits, data: z.string(), method, uNet: uNetSettings, gated }),
);

type Architecture = Pick<DigitsConfig, 'method' | 'uNet' | 'gated'>;

export function separatorOf(config: Architecture): Separator {
  if (config.method === 'improved') {
    return (scope, mixture) => gatedNetwork(scope, mixture, config.gated);
  }
  // A mixture's 0 to 2 is scaled to ±1 on the way in, and ±1 to a digit's 0 to 1 on the way out.
  return (scope, mixture) =>
    uNet(scope, mixture.sub(1), { ...config.uNet, branches: 2 }).map((y) => y.add(1).div(2));
}

/** Applies a saved model to one mixture. */
export async function separateMixture(
  { config, weights }: TrainedModel<Architecture>,
  mixture: DigitImage,
): Promise<DigitImage[]> {
  const predictor = new Predictor(separatorOf(config), { batch: 1, threads: 1 });
  const parts = await predictor
    .predict(weights, stack([mixture]))
    .finally(() => predictor.dispose());
  return parts.map(({ values }) => values);
}
