import type { Expr } from '@siglab/compute';
import { tf } from '../../tensorflow.ts';
import { type Shape, Unsupported } from '../graph.ts';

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

export function poolGeometry(image: Shape, attributes: tf.MaxPoolAttrs) {
  const { filterSize, strides, pad, dimRoundingMode } = attributes;
  return tf.backend_util.computePool2DInfo(
    shape4(image),
    filterSize,
    strides,
    1,
    pad,
    dimRoundingMode,
  );
}

/** The row and column that a tap reads for an output's row and column. */
export function pixelUnder(
  slides: readonly Slide[],
  output: readonly Expr[],
  tap: readonly Expr[],
): Expr[] {
  return slides.map(({ stride, dilation, before }, side) =>
    output[side].mul(stride).add(tap[side].mul(dilation)).sub(before),
  );
}

export type Shape4 = [number, number, number, number];
export const shape4 = ([a, b, c, d]: Shape): Shape4 => [a, b, c, d];
