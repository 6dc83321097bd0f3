import { bidirectional, dense, type Scope, type tf } from '@siglab/nn';
import { z } from 'zod';
import { count } from './count.ts';
import { decode, encode, filterBankSettings } from './filter-bank.ts';

export const gruSeparatorSchema = z.object({
  ...filterBankSettings(64),
  units: count(1024).default(48).describe("each layer's, in each direction"),
  layers: count(8).default(2).describe('of bidirectional GRUs'),
});

/** Stacked bidirectional GRUs that draw both sources directly. Each signal is [batch, samples, 2]. */
export function gruSeparator(
  scope: Scope,
  mixture: tf.Tensor3D,
  settings: z.infer<typeof gruSeparatorSchema>,
): tf.Tensor3D[] {
  const { layers, units, filters } = settings;
  let features = encode(scope, mixture, settings);
  for (let layer = 0; layer < layers; layer++) {
    features = bidirectional(scope.child('gru', layer), features, { cell: 'gru', units });
  }
  return [0, 1].map((source) =>
    decode(
      scope,
      dense(scope.child('source', source), features, filters),
      mixture.shape[1],
      settings,
    ),
  );
}
