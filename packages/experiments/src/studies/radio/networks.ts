import type { RadioSignal } from '@siglab/datasets';
import { constellations } from '@siglab/dsp';
import {
  attentionSeparator,
  attentionSeparatorSchema,
  convTasNet,
  convTasNetSchema,
  dprnn,
  dprnnSchema,
  gruSeparator,
  gruSeparatorSchema,
  unrolledReceiver,
  unrolledReceiverSchema,
} from '@siglab/models';
import type { Model, tf } from '@siglab/nn';
import { z } from 'zod';

/** Which network, and the sizes of each. */
export const networkSettings = {
  architecture: z
    .enum(['attention', 'gru', 'conv-tasnet', 'dprnn', 'unrolled'])
    .default('attention')
    .describe("the paper's network, one of its three baselines, or our unrolled receiver"),
  network: attentionSeparatorSchema.prefault({}),
  gru: gruSeparatorSchema.prefault({}),
  convTasNet: convTasNetSchema.prefault({}),
  dprnn: dprnnSchema.prefault({}),
  unrolled: unrolledReceiverSchema.prefault({}),
};

/** All that rebuilds a network. */
export type NetworkConfig = z.infer<z.ZodObject<typeof networkSettings>> & { signal: RadioSignal };

/** From a mixture to its two sources, each [batch, samples, 2]. */
export function networkOf(config: NetworkConfig): Model<tf.Tensor3D, tf.Tensor3D[]> {
  switch (config.architecture) {
    case 'attention':
      return (scope, mixture) => attentionSeparator(scope, mixture, config.network);
    case 'gru':
      return (scope, mixture) => gruSeparator(scope, mixture, config.gru);
    case 'conv-tasnet':
      return (scope, mixture) => convTasNet(scope, mixture, config.convTasNet);
    case 'dprnn':
      return (scope, mixture) => dprnn(scope, mixture, config.dprnn);
    case 'unrolled': {
      const { samplesPerSymbol, rollOff } = config.signal;
      const transmission = { samplesPerSymbol, rollOff, alphabets: alphabetsOf(config.signal) };
      return (scope, mixture) =>
        unrolledReceiver(scope, mixture, { ...config.unrolled, ...transmission });
    }
  }
}

function alphabetsOf({ modulations }: RadioSignal) {
  return modulations
    .map((modulation) => constellations[modulation])
    .map(({ bitsPerSymbol, symmetry }) => ({ size: 2 ** bitsPerSymbol, symmetry }));
}

/** About how many numbers the backward pass keeps for each sample of the mixture. */
export function floatsPerSample(config: NetworkConfig): number {
  const { network, gru, convTasNet: tasNet, dprnn: dual, unrolled, signal } = config;
  const [first, second] = alphabetsOf(signal);
  return {
    attention: (5 * network.blocks * network.units * 2 * network.channels) / network.stride,
    gru: (20 * gru.layers * gru.units) / gru.stride,
    'conv-tasnet': (6 * tasNet.repeats * tasNet.blocks * tasNet.channels) / tasNet.stride,
    dprnn: (100 * dual.blocks * dual.units) / dual.stride,
    unrolled: (12 * unrolled.stages * first.size * second.size) / signal.samplesPerSymbol,
  }[config.architecture];
}
