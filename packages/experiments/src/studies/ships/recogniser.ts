import { type NdArray, zeros } from '@siglab/core';
import { entriesOf } from '@siglab/datasets';
import type { CompileOptions, OnHost, Scope, tf, Weights } from '@siglab/nn';
import { z } from 'zod';
import { modelFormat, Predictor } from '../../training/index.ts';
import { recogniserSchema } from './config.ts';
import type { ShipsParts } from './parts.ts';

export const shipsModelFormat = modelFormat(
  'ships',
  recogniserSchema.extend({
    classes: z.array(z.string()).min(2),
    /** What a recording's mean logits are divided by. */
    temperature: z.number().positive(),
    data: z.string(),
    /** If the training audio itself left a part of the band empty, other audio may too. */
    needsWholeBand: z.boolean(),
  }),
);

export interface Recognised {
  logits: number[];
  embedding: Float32Array;
  spectralWeights?: NdArray<Float32Array>;
}

const batch = 32;

/** Runs a network on any number of segments, and compiles it once. */
export class Recogniser {
  private readonly predictor;

  constructor(
    { network }: Pick<ShipsParts, 'network'>,
    classes: number,
    options: CompileOptions & { signal?: AbortSignal },
  ) {
    const outputs = (scope: Scope, inputs: tf.Tensor3D) => {
      const { logits, embedding = logits, spectralWeights } = network(scope, inputs, classes);
      return spectralWeights ? [logits, embedding, spectralWeights] : [logits, embedding];
    };
    this.predictor = new Predictor(outputs, { ...options, batch });
  }

  /** Each segment, whose input is [bins, channels], with what the network makes of it. */
  async recognise<Segment extends { input: NdArray<Float32Array> }>(
    weights: OnHost<Weights>,
    segments: Segment[],
  ): Promise<(Segment & Recognised)[]> {
    const results = [];
    // Always a whole batch, since each size would be compiled anew.
    const chunk = zeros([batch, ...segments[0].input.shape]);
    for (let first = 0; first < segments.length; first += batch) {
      const taken = segments.slice(first, first + batch);
      taken.forEach(({ input: { values } }, at) => chunk.values.set(values, at * values.length));
      const outputs = await this.predictor.predict(weights, chunk);
      const [logits, embeddings, spectralWeights] = outputs.map(entriesOf);
      for (const [at, segment] of taken.entries()) {
        results.push({
          ...segment,
          logits: [...logits[at].values],
          embedding: embeddings[at].values,
          spectralWeights: spectralWeights?.[at],
        });
      }
    }
    return results;
  }

  dispose(): void {
    this.predictor.dispose();
  }
}
