import type { CompileOptions, OnHost, Weights } from '@siglab/nn';
import { Predictor } from '../../training/index.ts';
import { radioModel } from './config.ts';
import { framesAtOnce } from './evaluation.ts';
import { networkOf } from './networks.ts';
import type { RadioParts } from './parts.ts';
import { fitted } from './separator.ts';

type Options = CompileOptions & { signal?: AbortSignal };

/** A network that is compiled once, and separates with any weights. */
export function compiledNetwork(network: RadioParts['network'], options: Options) {
  const predictor = new Predictor(network, { ...options, batch: framesAtOnce });
  return {
    separator: (weights: OnHost<Weights>) =>
      fitted((mixtures) => predictor.predict(weights, mixtures)),
    dispose: () => predictor.dispose(),
  };
}

/** The separator in a model's file, with the settings that it was trained on. `name` is for messages. */
export function networkSeparator(bytes: Uint8Array, name: string, options: Options) {
  const { config, weights } = radioModel.decode(bytes, name);
  const { separator, dispose } = compiledNetwork(networkOf(config), options);
  return { config, ...separator(weights), dispose };
}
