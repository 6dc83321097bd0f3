import { conv2d, globalLayerNorm, type Scope, tf, transposedConv2d } from '@siglab/nn';
import type { DigitsConfig } from './config.ts';

const detailChannels = 16;

/**
 * The improved separator: a U-Net that works at a half and a quarter of the side, where depth is
 * cheap. mixture: [batch, side, side, 1], with ink from 0 to 2. It gives two images between 0 and
 * 1 whose sum is the mixture, together with any ink that flattening hid.
 */
export function gatedNetwork(
  scope: Scope,
  mixture: tf.Tensor4D,
  { channels, blocks }: DigitsConfig['gated'],
): tf.Tensor4D[] {
  const levels = inkLevels(mixture);
  const stem = conv2d(scope.child('stem'), levels, { channels, kernel: 4, stride: 2 });
  const position = scope.parameter('position', stem.shape.slice(1), () => 0);
  const half = stage(scope.child('encoder'), tf.leakyRelu(stem.add(position), 0.1), blocks);
  const quarter = conv2d(scope.child('down'), half, { channels, kernel: 2, stride: 2 });
  const context = doubled(
    scope.child('up'),
    stage(scope.child('bottom'), quarter, blocks),
    channels,
  );
  const decoded = stage(scope.child('decoder'), half.add(context), blocks);
  const detail = conv2d(scope.child('detail'), levels, { channels: detailChannels });
  const full = gate(detail.add(doubled(scope.child('full'), decoded, detailChannels)));
  const logits = conv2d(scope.child('output'), full, { channels: 2 });
  const [share, hidden] = tf.split(logits.sigmoid(), 2, 3);

  // An overlay that nowhere passes white was flattened, and may hide as much ink as it shows.
  const flattened = tf.cast(mixture.max([1, 2, 3], true).lessEqual(1), 'float32');
  return divide(mixture.mul(hidden.mul(flattened).add(1)), share);
}

/** Spans of ink: four even ones, and narrow ones at the levels of no stroke, one and two. */
const spans = [
  [0, 0.5],
  [0.5, 1],
  [1, 1.5],
  [1.5, 2],
  [0, 0.06],
  [0.93, 0.99],
  [1, 1.06],
  [1.9, 1.98],
];

/** A channel for each span, which rises from 0 to 2 as the ink crosses it. */
function inkLevels(mixture: tf.Tensor4D): tf.Tensor4D {
  const starts = tf.tensor1d(spans.map(([start]) => start));
  const slopes = tf.tensor1d(spans.map(([start, end]) => 2 / (end - start)));
  return tf.clipByValue(mixture.sub(starts).mul<tf.Tensor4D>(slopes), 0, 2);
}

function stage(scope: Scope, x: tf.Tensor4D, blocks: number): tf.Tensor4D {
  for (let block = 0; block < blocks; block++) x = gatedBlock(scope.child(block), x);
  return x;
}

function gatedBlock(scope: Scope, x: tf.Tensor4D): tf.Tensor4D {
  const channels = x.shape[3];
  const filtered = conv2d(scope.child('filter'), x, { channels, kernel: 3 });
  const gated = gate(globalLayerNorm(scope.child('norm'), filtered));
  return x.add(conv2d(scope.child('mix'), gated, { channels }));
}

/** Half the channels times the other half. */
function gate(x: tf.Tensor4D): tf.Tensor4D {
  const [values, gates] = tf.split<tf.Tensor4D>(x, 2, 3);
  return values.mul(gates);
}

function doubled(scope: Scope, x: tf.Tensor4D, channels: number): tf.Tensor4D {
  return transposedConv2d(scope, x, { channels, kernel: 2, stride: 2, size: 2 * x.shape[1] });
}

/** Two parts between 0 and 1 that add up to `total`. `share` runs through all such divisions. */
function divide(total: tf.Tensor4D, share: tf.Tensor): tf.Tensor4D[] {
  const least = total.sub<tf.Tensor4D>(1).relu();
  const first = least.add<tf.Tensor4D>(total.sub(least.mul(2)).mul(share));
  return [first, total.sub(first)];
}
