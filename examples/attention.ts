// Adds a transformer layer to the radio separator, as a new row of its table:
//   siglab reproduce ./examples/attention.ts
import { addRows, attentionSeparator, radio, type Scope, tf, z } from 'siglab';
import { dense, dropout, gelu, layerNorm } from 'siglab';

const attention = z.object({
  heads: z.int().min(1).max(16).default(2).describe('how many attend side by side'),
  size: z.int().min(1).max(128).default(16).describe('channels in each head'),
  dropout: z.number().min(0).max(0.9).default(0.1).describe('after each half of the layer'),
});
type Settings = z.infer<typeof attention>;

/** Every position attends to every other. x: [batch, positions, 2, channels]. */
function multiHeadAttention(scope: Scope, x: tf.Tensor4D, { heads, size }: Settings) {
  const [batch, positions, , channels] = x.shape;
  const [queries, keys, values] = ['queries', 'keys', 'values'].map((name) =>
    dense(scope.child(name), x, heads * size)
      .reshape([batch, -1, heads, size])
      .transpose([0, 2, 1, 3]),
  );
  const weights = tf.softmax(tf.matMul(queries, keys, false, true).div(Math.sqrt(size)));
  const joined = tf.matMul(weights, values).transpose([0, 2, 1, 3]);
  return dense(scope.child('output'), joined.reshape([batch, positions, 2, -1]), channels);
}

function feedForward(scope: Scope, x: tf.Tensor4D): tf.Tensor4D {
  const channels = x.shape[3];
  return dense(scope.child('narrow'), gelu(dense(scope.child('widen'), x, 2 * channels)), channels);
}

function transformerLayer(scope: Scope, features: tf.Tensor4D, settings: Settings): tf.Tensor4D {
  return [multiHeadAttention, feedForward].reduce((x, half, at) => {
    const y = half(scope.child(at), layerNorm(scope.child(at, 'norm'), x), settings);
    return x.add(dropout(scope.child(at, 'dropout'), y, settings.dropout));
  }, features);
}

export default addRows(radio, {
  name: 'radio-attention',
  settings: { attention: attention.prefault({}) },
  rows: {
    '+ attention': {
      note: 'The improved network, with a transformer layer before its masks.',
      parts: (config) => ({
        network: (scope, mixture) =>
          attentionSeparator(scope, mixture, config.network, (scope, features) =>
            transformerLayer(scope, features, config.attention),
          ),
      }),
    },
  },
  baseline: 'improved',
});
