/**
 * Matrix products and convolutions. Dense and depthwise convolutions are one grouped convolution:
 * a filter is [height, width, groups, inputs of a group, outputs of a group].
 */
import { type Buffer, type Expr, sum } from '@siglab/compute';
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
import type { Call, Operations } from './operation.ts';

/** Too few outputs to fill a vector: the sum runs along the lanes, and its axis must come last. */
const sumsAlongLanes = (inputs: number, outputs: number) => outputs < 8 && inputs > outputs;

function matrixProduct({ name, inputs, attributes }: Call<tf.BatchMatMulAttrs>): Node {
  const { transposeA, transposeB } = attributes;
  const matrixOf = ({ shape }: Node, transposed: boolean) =>
    transposed ? shape.slice(-2).reverse() : shape.slice(-2);
  const [[rows, inner], [innerOfB, columns]] = [
    matrixOf(inputs.a, transposeA),
    matrixOf(inputs.b, transposeB),
  ];
  if (inner !== innerOfB) {
    throw new Error(
      `matMul cannot multiply [${inputs.a.shape.join()}] by [${inputs.b.shape.join()}].`,
    );
  }
  const batch = tf.backend_util.assertAndGetBroadcastShape(
    inputs.a.shape.slice(0, -2),
    inputs.b.shape.slice(0, -2),
  );
  const innerLast = !transposeA && sumsAlongLanes(inner, columns);
  const last = inputs.b.shape.length - 1;
  const b =
    transposeB === innerLast
      ? inputs.b
      : transpose(inputs.b, [...Array(last - 1).keys(), last, last - 1]);
  const read = (matrices: Buffer, position: readonly Expr[], ...inMatrix: Expr[]) => {
    const outer = matrices.shape
      .slice(0, -2)
      .map((extent, i, all) => (extent === 1 ? 0 : position[batch.length - all.length + i]));
    return matrices.at(...outer, ...inMatrix);
  };
  return node(name, [...batch, rows, columns], inputs.a.dtype, [inputs.a, b], {
    kind: 'contract',
    element: ([left, right], position) => {
      const [i, j] = position.slice(-2);
      return sum([inner], (k) =>
        read(left, position, ...(transposeA ? [k, i] : [i, k])).mul(
          read(right, position, ...(innerLast ? [j, k] : [k, j])),
        ),
      );
    },
  });
}

/** How a filter slides along one axis: output o and tap t read o · stride + t · dilation − before. */
export interface Slide {
  readonly inputs: number;
  readonly outputs: number;
  readonly taps: number;
  readonly stride: number;
  readonly dilation: number;
  readonly before: number;
}

export function slidesOf(info: tf.backend_util.Conv2DInfo): Slide[] {
  if (info.dataFormat !== 'channelsLast') throw new Unsupported('the NCHW layout');
  return (['Height', 'Width'] as const).map((side) => ({
    inputs: info[`in${side}`],
    outputs: info[`out${side}`],
    taps: info[`filter${side}`],
    stride: info[`stride${side}`],
    dilation: info[`dilation${side}`],
    before: side === 'Height' ? info.padInfo.top : info.padInfo.left,
  }));
}

export const positionUnder = ({ stride, dilation, before }: Slide, output: Expr, tap: Expr) =>
  output.mul(stride).add(tap.mul(dilation)).sub(before);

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

/** Gives [batch, height, width, groups, outputs of a group]. */
function correlate(name: string, x: Node, filter: Node, slides: readonly Slide[]): Node {
  const [image, [down, across]] = withHalo(x, slides);
  const [, , groups, inputs, outputs] = filter.shape;
  const inputsLast = groups === 1 && sumsAlongLanes(inputs, outputs);
  const weights = inputsLast ? transpose(filter, [0, 1, 2, 4, 3]) : filter;
  return node(
    name,
    [x.shape[0], down.outputs, across.outputs, groups, outputs],
    'float32',
    [image, weights],
    {
      kind: 'contract',
      element: ([pixels, taps], [example, row, column, group, output]) =>
        sum([down.taps, across.taps, inputs], (i, j, input) =>
          pixels
            .atOrZero(
              example,
              positionUnder(down, row, i),
              positionUnder(across, column, j),
              group.mul(inputs).add(input),
            )
            .mul(taps.at(i, j, group, ...(inputsLast ? [output, input] : [input, output]))),
        ),
    },
  );
}

function filterGradient(
  name: string,
  x: Node,
  dy: Node,
  shape: Shape,
  slides: readonly Slide[],
): Node {
  const [image, [down, across]] = withHalo(x, slides);
  const [, , , inputs, outputs] = shape;
  return node(name, shape, 'float32', [image, dy], {
    kind: 'contract',
    element: ([pixels, gradient], [i, j, group, input, output]) =>
      sum([x.shape[0], down.outputs, across.outputs], (example, row, column) =>
        pixels
          .atOrZero(
            example,
            positionUnder(down, row, i),
            positionUnder(across, column, j),
            group.mul(inputs).add(input),
          )
          .mul(gradient.at(example, row, column, group.mul(outputs).add(output))),
      ),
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

type Shape4 = [number, number, number, number];
export const shape4 = ([a, b, c, d]: Shape): Shape4 => [a, b, c, d];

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

export const productOperations: Operations = {
  BatchMatMul: matrixProduct,
  Conv2D: dense.forward,
  Conv2DBackpropInput: dense.ofInput,
  Conv2DBackpropFilter: dense.ofFilter,
  DepthwiseConv2dNative: depthwise.forward,
  DepthwiseConv2dNativeBackpropInput: depthwise.ofInput,
  DepthwiseConv2dNativeBackpropFilter: depthwise.ofFilter,
};
