/**
 * Dense and depthwise convolutions, as one grouped convolution:
 * a filter is [height, width, groups, inputs of a group, outputs of a group].
 */
import { sum } from '@siglab/compute';
import { tf } from '../../tensorflow.ts';
import {
  type Node,
  node,
  pad,
  reshape,
  type Shape,
  slice,
  transpose,
  Unsupported,
} from '../graph.ts';
import { sumsAlongLanes } from './matrix-product.ts';
import type { Call, Operations } from './operation.ts';
import { pixelUnder, shape4, type Shape4, type Slide, slidesOf } from './slides.ts';
import { suitsWinograd, winogradCorrelation, winogradFilterGradient } from './winograd.ts';

/** Pads the image, so that loops need no tests. An axis as short as I and Q is unrolled instead. */
function withHalo(x: Node, slides: readonly Slide[]): [Node, Slide[]] {
  const widths = slides.map(({ inputs, outputs, taps, stride, dilation, before }) => {
    const after = (outputs - 1) * stride + (taps - 1) * dilation - before - (inputs - 1);
    return Math.max(inputs, outputs) <= 2 && taps <= 4
      ? [0, 0]
      : [Math.max(0, before), Math.max(0, after)];
  });
  const shifted = slides.map((slide, i) => ({ ...slide, before: slide.before - widths[i][0] }));
  return [pad(x, [[0, 0], ...widths, [0, 0]]), shifted];
}

/** The result reshapes to [batch, height, width, groups, outputs of a group]. */
function correlate(name: string, x: Node, filter: Node, slides: readonly Slide[]): Node {
  if (suitsWinograd(filter.shape, slides)) return winogradCorrelation(name, x, filter);
  const [image, [down, across]] = withHalo(x, slides);
  const [, , groups, inputs, outputs] = filter.shape;
  const inputsLast = groups === 1 && sumsAlongLanes(inputs, outputs);
  const weights = inputsLast ? transpose(filter, [0, 1, 2, 4, 3]) : filter;
  const shape = [x.shape[0], down.outputs, across.outputs, groups, outputs];
  return node(name, shape, 'float32', [image, weights], {
    kind: 'contract',
    element: ([pixels, taps], [example, row, column, group, output]) =>
      sum([down.taps, across.taps, inputs], (i, j, input) => {
        const pixel = pixelUnder([down, across], [row, column], [i, j]);
        const weight = taps.at(i, j, group, ...(inputsLast ? [output, input] : [input, output]));
        return pixels.atOrZero(example, ...pixel, group.mul(inputs).add(input)).mul(weight);
      }),
  });
}

function filterGradient(
  name: string,
  x: Node,
  dy: Node,
  shape: Shape,
  slides: readonly Slide[],
): Node {
  if (suitsWinograd(shape, slides)) return winogradFilterGradient(name, x, dy);
  const [image, [down, across]] = withHalo(x, slides);
  const [, , , inputs, outputs] = shape;
  return node(name, shape, 'float32', [image, dy], {
    kind: 'contract',
    element: ([pixels, gradients], [i, j, group, input, output]) =>
      sum([x.shape[0], down.outputs, across.outputs], (example, row, column) => {
        const pixel = pixelUnder([down, across], [row, column], [i, j]);
        const gradient = gradients.at(example, row, column, group.mul(outputs).add(output));
        return pixels.atOrZero(example, ...pixel, group.mul(inputs).add(input)).mul(gradient);
      }),
  });
}

/**
 * The transposed convolution. Each phase of the stride meets only some of the taps, so it is an
 * ordinary convolution that gives the phases as channels, which are then interleaved.
 */
function inputGradient(name: string, dy: Node, filter: Node, slides: readonly Slide[]): Node {
  const phased = slides.map(({ inputs, outputs, taps, stride, dilation, before }): Slide => {
    if (dilation > 1) throw new Unsupported(`${name} with a dilation`);
    const [first, last] = [before, before + inputs - 1].map((it) => Math.floor(it / stride));
    const tapsEach = Math.ceil(taps / stride);
    return {
      inputs: outputs,
      outputs: last - first + 1,
      taps: tapsEach,
      stride: 1,
      dilation,
      before: tapsEach - 1 - first,
    };
  });
  const [, , groups, inputs, outputs] = filter.shape;
  const [[rowTaps, columnTaps], [rows, columns]] = [
    phased.map((it) => it.taps),
    phased.map((it) => it.outputs),
  ];
  const [rowPhases, columnPhases] = slides.map((it) => it.stride);
  const extra = slides.map(({ taps, stride }, i) => [0, phased[i].taps * stride - taps]);

  const padded = pad(filter, [...extra, [0, 0], [0, 0], [0, 0]]);
  const byPhase = reshape(padded, [
    rowTaps,
    rowPhases,
    columnTaps,
    columnPhases,
    groups,
    inputs,
    outputs,
  ]);
  const flipped = slice(
    byPhase,
    [rowTaps - 1, 0, columnTaps - 1, 0, 0, 0, 0],
    byPhase.shape,
    [-1, 1, -1, 1, 1, 1, 1],
  );
  const weights = reshape(transpose(flipped, [0, 2, 4, 6, 1, 3, 5]), [
    rowTaps,
    columnTaps,
    groups,
    outputs,
    rowPhases * columnPhases * inputs,
  ]);

  const [batch] = dy.shape;
  const result = reshape(correlate(name, dy, weights, phased), [
    batch,
    rows,
    columns,
    groups,
    rowPhases,
    columnPhases,
    inputs,
  ]);
  const image = reshape(transpose(result, [0, 1, 4, 2, 5, 3, 6]), [
    batch,
    rows * rowPhases,
    columns * columnPhases,
    groups * inputs,
  ]);
  const [down, across] = slides;
  return slice(
    image,
    [0, down.before % down.stride, across.before % across.stride, 0],
    [batch, down.inputs, across.inputs, groups * inputs],
  );
}

type Attributes = tf.Conv2DAttrs & { inputShape: Shape4; filterShape: Shape4 };

function convolutions(isDepthwise: boolean) {
  const plan = (
    input: Shape,
    filter: Shape,
    { strides, dilations, pad, dimRoundingMode, dataFormat }: Attributes,
  ) => {
    const layout = tf.backend_util.convertConv2DDataFormat(dataFormat ?? 'NHWC');
    const info = tf.backend_util.computeConv2DInfo(
      shape4(input),
      shape4(filter),
      strides,
      dilations ?? 1,
      pad,
      dimRoundingMode,
      isDepthwise,
      layout,
    );
    const grouped = filter.toSpliced(isDepthwise ? 3 : 2, 0, 1);
    return { slides: slidesOf(info), grouped, outShape: info.outShape };
  };
  return {
    forward({ name, inputs: { x, filter }, attributes }: Call<Attributes>) {
      const { slides, grouped, outShape } = plan(x.shape, filter.shape, attributes);
      return reshape(correlate(name, x, reshape(filter, grouped), slides), outShape);
    },
    ofInput({ name, inputs: { dy, filter }, attributes }: Call<Attributes>) {
      const { slides, grouped } = plan(attributes.inputShape, filter.shape, attributes);
      return inputGradient(name, dy, reshape(filter, grouped), slides);
    },
    ofFilter({ name, inputs: { x, dy }, attributes }: Call<Attributes>) {
      const { slides, grouped } = plan(x.shape, attributes.filterShape, attributes);
      return reshape(filterGradient(name, x, dy, grouped, slides), attributes.filterShape);
    },
  };
}

const [dense, depthwise] = [convolutions(false), convolutions(true)];

export const convolutionOperations: Operations = {
  Conv2D: dense.forward,
  Conv2DBackpropInput: dense.ofInput,
  Conv2DBackpropFilter: dense.ofFilter,
  DepthwiseConv2dNative: depthwise.forward,
  DepthwiseConv2dNativeBackpropInput: depthwise.ofInput,
  DepthwiseConv2dNativeBackpropFilter: depthwise.ofFilter,
};
