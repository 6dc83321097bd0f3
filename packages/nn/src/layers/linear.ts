import type { Initialiser, Scope } from '../scope.ts';
import { tf } from '../tensorflow.ts';

/** Height and width, or one number for both. */
type Extent = number | readonly [number, number];

interface Convolution {
  channels: number;
  kernel?: Extent;
  stride?: Extent;
  dilation?: Extent;
  bias?: boolean;
}

const both = (extent: Extent): [number, number] =>
  typeof extent === 'number' ? [extent, extent] : [...extent];

/** Uniform within ±1/√fanIn, where fanIn is the number of inputs that one output sees. */
function scaledUniform(fanIn: number): Initialiser {
  return (random) => random.uniform(-1, 1) / Math.sqrt(fanIn);
}

function addBias<T extends tf.Tensor>(scope: Scope, x: T): T {
  return x.add(scope.parameter('bias', [x.shape[x.rank - 1]], () => 0));
}

/** […, inputs] to […, units]. */
export function dense<R extends tf.Rank>(
  scope: Scope,
  x: tf.Tensor<R>,
  units: number,
): tf.Tensor<R> {
  const inputs = x.shape[x.rank - 1];
  const matrix = scope.parameter('matrix', [inputs, units], scaledUniform(inputs));
  const rows = tf.matMul(x.reshape([-1, inputs]), matrix);
  return addBias(scope, rows.reshape<tf.Tensor<R>>(x.shape.with(-1, units)));
}

/** [batch, height, width, inputs] to [batch, ⌈height / stride⌉, ⌈width / stride⌉, channels]. */
export function conv2d(
  scope: Scope,
  x: tf.Tensor4D,
  { channels, kernel = 1, stride = 1, dilation = 1, bias = true }: Convolution,
): tf.Tensor4D {
  const [[height, width], inputs] = [both(kernel), x.shape[3]];
  const start = scaledUniform(height * width * inputs);
  const filter = scope.parameter<tf.Rank.R4>('filter', [height, width, inputs, channels], start);
  const y = tf.conv2d(x, filter, both(stride), 'same', 'NHWC', both(dilation));
  return bias ? addBias(scope, y) : y;
}

/** The adjoint of a strided `conv2d` whose input had the height and width `size`. No bias. */
export function transposedConv2d(
  scope: Scope,
  x: tf.Tensor4D,
  {
    channels,
    kernel,
    stride,
    size,
  }: { channels: number; kernel: Extent; stride: Extent; size: Extent },
): tf.Tensor4D {
  const [[height, width], [batch, , , inputs]] = [both(kernel), x.shape];
  const start = scaledUniform(height * width * inputs);
  const filter = scope.parameter<tf.Rank.R4>('filter', [height, width, channels, inputs], start);
  return tf.conv2dTranspose(x, filter, [batch, ...both(size), channels], both(stride), 'same');
}

/** Filters each channel alone and keeps the shape, [batch, height, width, channels]. No bias. */
export function depthwiseConv2d(
  scope: Scope,
  x: tf.Tensor4D,
  { kernel, dilation = 1 }: { kernel: Extent; dilation?: Extent },
): tf.Tensor4D {
  const [height, width] = both(kernel);
  const start = scaledUniform(height * width);
  const filter = scope.parameter<tf.Rank.R4>('filter', [height, width, x.shape[3], 1], start);
  return tf.depthwiseConv2d(x, filter, 1, 'same', 'NHWC', both(dilation));
}
