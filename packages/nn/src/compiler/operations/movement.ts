/** Operations that create elements or move them without changing them. */
import { constant, select, sum } from '@siglab/compute';
import { sizeOf } from '@siglab/core';
import { tf } from '../../tensorflow.ts';
import {
  broadcast,
  concatenate,
  filled,
  generated,
  map,
  type Node,
  node,
  pad,
  reshape,
  type Shape,
  slice,
  supportedType,
  transpose,
  Unsupported,
  view,
} from '../graph.ts';
import { cast } from './elementwise.ts';
import type { Call, Operations } from './operation.ts';

const axisOf = (axis: number, rank: number) => (axis < 0 ? axis + rank : axis);

function withAxis(x: Node, axis: number): Node {
  return reshape(x, x.shape.toSpliced(axisOf(axis, x.shape.length + 1), 0, 1));
}

/** The result has the type of the first part. */
function join(parts: readonly Node[], along: number): Node {
  const [{ shape, dtype }] = parts;
  const axis = axisOf(along, shape.length);
  tf.backend_util.assertParamsConsistent(
    parts.map((part) => [...part.shape]),
    axis,
  );
  return concatenate(
    parts.map((part) => cast(part, dtype)),
    axis,
  );
}

function split(x: Node, axis: number, lengths: readonly number[]): Node[] {
  let start = 0;
  return lengths.map((length) => {
    const begin = x.shape.map((_, i) => (i === axis ? start : 0));
    start += length;
    return slice(x, begin, x.shape.with(axis, length));
  });
}

function tile({ inputs: { x }, attributes: { reps } }: Call<tf.TileAttrs>): Node {
  const shape = x.shape.map((extent, i) => extent * reps[i]);
  if (x.shape.every((extent, i) => extent === 1 || reps[i] === 1)) return broadcast(x, shape);
  const spaced = reshape(
    x,
    x.shape.flatMap((extent) => [1, extent]),
  );
  return reshape(
    broadcast(
      spaced,
      x.shape.flatMap((extent, i) => [reps[i], extent]),
    ),
    shape,
  );
}

/** What a strided slice takes along each axis, and its shape once axes are added and dropped. */
export function stridedRange(whole: Shape, it: tf.StridedSliceAttrs) {
  const { begin, end, strides, finalShape } = tf.slice_util.sliceInfo(
    [...whole],
    it.begin,
    it.end,
    it.strides,
    it.beginMask,
    it.endMask,
    it.ellipsisMask,
    it.newAxisMask,
    it.shrinkAxisMask,
  );
  const shape = whole.map((_, i) => Math.max(0, Math.ceil((end[i] - begin[i]) / strides[i])));
  return { begin, strides, shape, finalShape };
}

function stridedSlice({ inputs: { x }, attributes }: Call<tf.StridedSliceAttrs>): Node {
  const { begin, strides, shape, finalShape } = stridedRange(x.shape, attributes);
  return reshape(slice(x, begin, shape, strides), finalShape);
}

/** An index outside the axis, which stock TensorFlow.js refuses, takes the nearest element. */
function gather({ name, inputs: { x, indices }, attributes }: Call<tf.GatherV2Attrs>): Node {
  const axis = axisOf(attributes.axis, x.shape.length);
  const batch = axisOf(attributes.batchDims, indices.shape.length);
  const picked = indices.shape.slice(batch);
  return node(name, x.shape.toSpliced(axis, 1, ...picked), x.dtype, [x, indices], {
    kind: 'contract',
    element: ([values, choices], position) => {
      const choice = choices.at(
        ...position.slice(0, batch),
        ...position.slice(axis, axis + picked.length),
      );
      return values
        .at(...position.toSpliced(axis, picked.length, choice.clamp(x.shape[axis])))
        .as(x.dtype);
    },
  });
}

function segmentSum({
  name,
  inputs: { x, segmentIds },
  attributes,
}: Call<tf.UnsortedSegmentSumAttrs>): Node {
  const shape = [attributes.numSegments, ...x.shape.slice(segmentIds.shape.length)];
  return node(name, shape, x.dtype, [x, segmentIds], {
    kind: 'contract',
    element: ([values, ids], [segment, ...rest]) =>
      sum(segmentIds.shape, (...row) =>
        select(ids.at(...row).equal(segment.as('int32')), values.at(...row, ...rest), 0),
      ),
  });
}

function oneHot({ name, inputs: { indices }, attributes }: Call<tf.OneHotAttrs>): Node {
  const dtype = supportedType(attributes.dtype);
  const classes = generated([attributes.depth], 'int32', ([i]) => i.as('int32'));
  return map(name, dtype, [withAxis(indices, -1), classes], (index, each) =>
    select(index.equal(each), constant(attributes.onValue, dtype), attributes.offValue),
  );
}

function range({ attributes: { start, stop, step, dtype } }: Call<tf.RangeAttrs>): Node {
  const stride = stop < start && step === 1 ? -1 : step;
  const count = Math.max(0, Math.ceil((stop - start) / stride));
  return generated([count], dtype, ([i]) => i.as(dtype).mul(stride).add(start));
}

function mirrorPad({
  name,
  inputs: { x },
  attributes: { paddings, mode },
}: Call<tf.MirrorPadAttrs>): Node {
  const edge = mode === 'symmetric' ? 1 : 0;
  const shape = x.shape.map((extent, i) => paddings[i][0] + extent + paddings[i][1]);
  return view(name, x, shape, (position) =>
    position.map((padded, i) => {
      const [index, extent] = [padded.sub(paddings[i][0]), x.shape[i]];
      const above = select(index.less(extent), index, index.neg().add(2 * extent - 2 + edge));
      return select(index.less(0), index.neg().sub(edge), above).clamp(extent);
    }),
  );
}

function depthToSpace({
  inputs: { x },
  attributes: { blockSize, dataFormat },
}: Call<tf.DepthToSpaceAttrs>): Node {
  if (dataFormat !== 'NHWC') throw new Unsupported('the NCHW layout');
  const [batch, height, width, depth] = x.shape;
  const channels = depth / blockSize ** 2;
  const blocks = reshape(x, [batch, height, width, blockSize, blockSize, channels]);
  return reshape(transpose(blocks, [0, 1, 3, 2, 4, 5]), [
    batch,
    height * blockSize,
    width * blockSize,
    channels,
  ]);
}

export const movementOperations: Operations = {
  Identity: ({ inputs: { x } }) => x,
  Reshape: ({ inputs: { x }, attributes }: Call<tf.ReshapeAttrs>) => {
    const shape = tf.util.inferFromImplicitShape(attributes.shape, sizeOf(x.shape));
    return reshape(x, shape);
  },
  ExpandDims: ({ inputs, attributes }: Call<tf.ExpandDimsAttrs>) =>
    withAxis(inputs.input, attributes.dim),
  Transpose: ({ inputs, attributes }: Call<tf.TransposeAttrs>) =>
    transpose(inputs.x, attributes.perm),
  Slice: ({ inputs: { x }, attributes }: Call<tf.SliceAttrs>) => {
    const tensor = { dataId: x, dtype: x.dtype, shape: [...x.shape] };
    const [begin, size] = tf.slice_util.parseSliceParams(tensor, attributes.begin, attributes.size);
    tf.slice_util.assertParamsValid(tensor, begin, size);
    return slice(x, begin, size);
  },
  StridedSlice: stridedSlice,
  Reverse: ({ inputs: { x }, attributes }: Call<tf.ReverseAttrs>) => {
    const axes = tf.util.parseAxisParam(attributes.dims, [...x.shape]);
    const steps = x.shape.map((_, i) => (axes.includes(i) ? -1 : 1));
    return slice(
      x,
      x.shape.map((extent, i) => (steps[i] < 0 ? extent - 1 : 0)),
      x.shape,
      steps,
    );
  },
  Tile: tile,
  Concat: ({ inputs, attributes }: Call<tf.ConcatAttrs>) =>
    join(Object.values(inputs), attributes.axis),
  Pack: ({ inputs, attributes: { axis } }: Call<tf.PackAttrs>) =>
    join(
      Object.values(inputs).map((part) => withAxis(part, axis)),
      axis,
    ),
  Unpack: ({ inputs: { value }, attributes }: Call<tf.UnpackAttrs>) => {
    const axis = axisOf(attributes.axis, value.shape.length);
    const rows = split(value, axis, Array<number>(value.shape[axis]).fill(1));
    return rows.map((row) => reshape(row, value.shape.toSpliced(axis, 1)));
  },
  SplitV: ({ inputs: { x }, attributes }: Call<tf.SplitVAttrs>) => {
    const axis = axisOf(attributes.axis, x.shape.length);
    const tensor = { dataId: x, dtype: x.dtype, shape: [...x.shape] };
    return split(
      x,
      axis,
      tf.backend_util.prepareSplitSize(tensor, attributes.numOrSizeSplits, axis),
    );
  },
  PadV2: ({ inputs, attributes }: Call<tf.PadV2Attrs>) =>
    pad(inputs.x, attributes.paddings, attributes.constantValue),
  MirrorPad: mirrorPad,
  GatherV2: gather,
  UnsortedSegmentSum: segmentSum,
  OneHot: oneHot,
  Range: range,
  LinSpace: ({ attributes: { start, stop, num } }: Call<tf.LinSpaceAttrs>) =>
    generated([num], 'float32', ([i]) =>
      i
        .as('float32')
        .mul((stop - start) / Math.max(1, num - 1))
        .add(start),
    ),
  DepthToSpace: depthToSpace,
  Fill: ({ attributes: { shape, value, dtype } }: Call<tf.FillAttrs>) =>
    filled(shape, supportedType(dtype), Number(value)),
  ZerosLike: ({ inputs: { x } }) => filled(x.shape, x.dtype, 0),
  OnesLike: ({ inputs: { x } }) => filled(x.shape, x.dtype, 1),
};
