import { tf } from '../tensorflow.ts';

type Geometry = tf.backend_util.Conv2DInfo;
type Padding = tf.backend_util.ExplicitPadding;

interface Convolution {
  kernel: string;
  /** The stock kernel for the gradient by the filter. Not every backend's knows of dilation. */
  filterKernel: string;
  depthwise: boolean;
  /** Convolves dy with the filter, from the output's channels back to the input's. */
  backward(
    dy: tf.Tensor4D,
    filter: tf.Tensor4D,
    pad: Padding,
    dilation: [number, number],
  ): tf.Tensor;
}

const plain: Convolution = {
  kernel: tf.Conv2D,
  filterKernel: tf.Conv2DBackpropFilter,
  depthwise: false,
  backward: (dy, filter, pad, dilation) =>
    tf.conv2d(dy, tf.transpose(filter, [0, 1, 3, 2]), 1, pad, 'NHWC', dilation),
};

const depthwise: Convolution = {
  kernel: tf.DepthwiseConv2dNative,
  filterKernel: tf.DepthwiseConv2dNativeBackpropFilter,
  depthwise: true,
  backward(dy, filter, pad, dilation) {
    const [height, width, channels, multiplier] = filter.shape;
    const flat = tf.reshape<tf.Rank.R4>(filter, [height, width, channels * multiplier, 1]);
    const dx = tf.depthwiseConv2d(dy, flat, 1, pad, 'NHWC', dilation);
    if (multiplier === 1) return dx;
    return dx.reshape([...dx.shape.slice(0, 3), channels, multiplier]).sum(4);
  },
};

/** Gives TensorFlow.js the gradients of dilated convolutions, on every backend. */
export function registerDilatedGradients(): void {
  [plain, depthwise].forEach(register);
}

function register(convolution: Convolution): void {
  const stock = tf.getGradient(convolution.kernel);
  tf.registerGradient({
    ...stock,
    gradFunc(dy, saved, attrs) {
      // TensorFlow.js types a kernel's arguments loosely; the forward operation has checked them.
      const [x, filter, gradient] = [...saved, dy] as tf.Tensor4D[];
      const { strides, dilations, pad, dataFormat, dimRoundingMode } =
        attrs as unknown as tf.Conv2DAttrs;
      if (tf.backend_util.tupleValuesAreOne(dilations ?? 1) || dataFormat === 'NCHW') {
        return stock.gradFunc(dy, saved, attrs);
      }
      const geometry = tf.backend_util.computeConv2DInfo(
        x.shape,
        filter.shape,
        strides,
        dilations,
        pad,
        dimRoundingMode,
        convolution.depthwise,
      );
      return {
        x: () => inputGradient(convolution, geometry, gradient, filter),
        filter: () => filterGradient(convolution, geometry, gradient, x, attrs),
      };
    },
  });
}

/** The reversed filter, run over dy with the padding that the forward pass did not use. */
function inputGradient(
  convolution: Convolution,
  geometry: Geometry,
  dy: tf.Tensor4D,
  filter: tf.Tensor4D,
) {
  const { inHeight, inWidth, outHeight, outWidth } = geometry;
  const { top, left } = geometry.padInfo;
  const [rows, columns] = [geometry.effectiveFilterHeight - 1, geometry.effectiveFilterWidth - 1];
  return convolution.backward(
    dy,
    tf.reverse(filter, [0, 1]),
    [
      [0, 0],
      [rows - top, inHeight - outHeight + top],
      [columns - left, inWidth - outWidth + left],
      [0, 0],
    ],
    [geometry.dilationHeight, geometry.dilationWidth],
  );
}

/** A dilated filter is a larger one with zeros between its taps: keep the taps' gradients. */
function filterGradient(
  convolution: Convolution,
  geometry: Geometry,
  dy: tf.Tensor4D,
  x: tf.Tensor4D,
  attrs: tf.NamedAttrMap,
) {
  const [, , inputs, outputs] = geometry.filterShape;
  const filterShape = [
    geometry.effectiveFilterHeight,
    geometry.effectiveFilterWidth,
    inputs,
    outputs,
  ];
  const stuffed = tf
    .engine()
    .runKernel<tf.Tensor>(
      convolution.filterKernel,
      { x, dy },
      { ...attrs, dilations: [1, 1], filterShape },
    );
  const strides = [geometry.dilationHeight, geometry.dilationWidth, 1, 1];
  return tf.stridedSlice(stuffed, [0, 0, 0, 0], filterShape, strides);
}
