import { decodeSafetensors, encodeSafetensors } from '@siglab/formats';
import type { OnHost, Weights } from '@siglab/nn';
import type { z } from 'zod';
import { decodeStored, encodeStored } from './stored.ts';

/** Weights, with the settings that rebuild their network. */
export interface TrainedModel<Config> {
  config: Config;
  weights: OnHost<Weights>;
}

/** The safetensors files of one kind of model: `modelFormat('radio', schema)`. */
export function modelFormat<Config>(subject: string, schema: z.ZodType<Config>) {
  const kind = `${subject} model`;
  return {
    encode: ({ config, weights }: TrainedModel<Config>) => encodeStored(kind, config, weights),
    /** `name` is the file's, for messages. */
    decode(bytes: Uint8Array, name: string): TrainedModel<Config> {
      const { config, group } = decodeStored(kind, schema, bytes, name);
      return {
        config,
        weights: { parameters: group('parameters'), statistics: group('statistics') },
      };
    },
  };
}

/** The same file, as a model of another subject. */
export function renamedModel(bytes: Uint8Array, subject: string): Uint8Array {
  const { arrays, metadata } = decodeSafetensors(bytes, 'The model');
  return encodeSafetensors({ arrays, metadata: { ...metadata, kind: `${subject} model` } });
}
