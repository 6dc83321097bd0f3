/** Gradients of operations on images and signals that stock TensorFlow.js lacks or gets wrong. */
import { stridedRange } from '../compiler/operations/movement.ts';
import { poolGeometry, slidesOf } from '../compiler/operations/slides.ts';
import { tf } from '../tensorflow.ts';

/** Registers the gradient of a kernel by its one input, `x`. */
function register<Attributes>(
  kernelName: string,
  gradientOf: (dy: tf.Tensor, x: tf.Tensor, attributes: Attributes) => tf.Tensor,
): void {
  tf.registerGradient({
    kernelName,
    inputsToSave: ['x'],
    // TensorFlow.js types a kernel's attributes loosely; the forward operation has checked them.
    gradFunc: (dy, [x], attributes) => ({
      x: () => gradientOf([dy].flat()[0], x, attributes as Attributes),
    }),
  });
}

const sliceAlong = (x: tf.Tensor, axis: number, start: number, length: number) =>
  x.slice(
    x.shape.map((_, i) => (i === axis ? start : 0)),
    x.shape.with(axis, length),
  );

/** Puts `x` at `start` among zeros, to make up `length` along the axis. */
const placeAlong = (x: tf.Tensor, axis: number, start: number, length: number) =>
  x.pad(x.shape.map((extent, i) => (i === axis ? [start, length - start - extent] : [0, 0])));

/** The stock gradient drops the mirrored edges. */
function ofMirrorPad(dy: tf.Tensor, x: tf.Tensor, { paddings, mode }: tf.MirrorPadAttrs) {
  const skipped = mode === 'reflect' ? 1 : 0;
  return paddings.reduce((gradient, [before, after], axis) => {
    const extent = x.shape[axis];
    const edges = [
      { from: 0, length: before, to: skipped },
      { from: before + extent, length: after, to: extent - skipped - after },
    ];
    const folded = edges
      .filter(({ length }) => length > 0)
      .map(({ from, length, to }) =>
        placeAlong(sliceAlong(gradient, axis, from, length).reverse(axis), axis, to, extent),
      );
    return tf.addN([sliceAlong(gradient, axis, before, extent), ...folded]);
  }, dy);
}

function ofStridedSlice(dy: tf.Tensor, x: tf.Tensor, attributes: tf.StridedSliceAttrs) {
  const { begin, strides, shape } = stridedRange(x.shape, attributes);
  return strides.reduce((gradient, stride, axis) => {
    const [count, step] = [shape[axis], Math.abs(stride)];
    const span = (count - 1) * step + 1;
    const ordered = stride < 0 ? gradient.reverse(axis) : gradient;
    const spaced = placeAlong(ordered.expandDims(axis + 1), axis + 1, 0, step).reshape(
      gradient.shape.with(axis, count * step),
    );
    const start = stride < 0 ? begin[axis] - span + 1 : begin[axis];
    return placeAlong(sliceAlong(spaced, axis, 0, span), axis, start, x.shape[axis]);
  }, dy.reshape(shape));
}

function ofDepthToSpace(
  dy: tf.Tensor,
  x: tf.Tensor,
  { blockSize, dataFormat }: tf.DepthToSpaceAttrs,
) {
  if (dataFormat !== 'NHWC')
    throw new Error('depthToSpace has a gradient only in the NHWC layout.');
  const [batch, height, width] = x.shape;
  return dy
    .reshape([batch, height, blockSize, width, blockSize, -1])
    .transpose([0, 1, 3, 2, 4, 5])
    .reshape(x.shape);
}

/** Except on libtensorflow, the stock gradient divides by the whole window, even at an edge. */
function mendAveragePool(): void {
  const stock = tf.getGradient(tf.AvgPool);
  register(tf.AvgPool, (dy, x, attributes: tf.AvgPoolAttrs) => {
    if (tf.getBackend() === 'tensorflow') return stock.gradFunc(dy, [x], { ...attributes }).x();
    const info = poolGeometry(x.shape, attributes);
    const [down, across] = slidesOf(info).map(({ inputs, outputs, taps, stride, before }) =>
      Array.from({ length: outputs }, (_, i) => {
        const start = i * stride - before;
        return taps / Math.max(1, Math.min(inputs, start + taps) - Math.max(0, start));
      }),
    );
    const gains = tf.tensor(down.map((row) => across.map((column) => [row * column])));
    return stock.gradFunc(dy.mul(gains), [x], { ...attributes }).x();
  });
}

export function registerImageGradients(): void {
  register(tf.MirrorPad, ofMirrorPad);
  register(tf.StridedSlice, ofStridedSlice);
  register(tf.DepthToSpace, ofDepthToSpace);
  mendAveragePool();
}
