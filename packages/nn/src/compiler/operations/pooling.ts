/** Pooling, its gradients, and upsampling. Images are [batch, height, width, channels]. */
import { type Buffer, type Expr, maximum, select, sum } from '@siglab/compute';
import type { tf } from '../../tensorflow.ts';
import { type Node, node, type Shape, Unsupported, view } from '../graph.ts';
import type { Call, Operations } from './operation.ts';
import { pixelUnder, poolGeometry, type Slide, slidesOf } from './slides.ts';
import { firstWhere } from './reductions.ts';

type Position = readonly Expr[];

class Pool {
  readonly shape: Shape;
  readonly taps: Shape;
  private readonly slides: Slide[];

  constructor(x: Node, attributes: tf.MaxPoolAttrs) {
    const info = poolGeometry(x.shape, attributes);
    this.shape = info.outShape;
    this.slides = slidesOf(info);
    this.taps = this.slides.map((slide) => slide.taps);
  }

  /** The pixel under a tap of the window at an output position. */
  pixel(
    image: Buffer,
    [example, row, column, channel]: Position,
    taps: Position,
    outside: number,
  ): Expr {
    const [y, x] = pixelUnder(this.slides, [row, column], taps);
    return select(this.isInside([y, x]), image.atOrZero(example, y, x, channel), outside);
  }

  /** How many taps of the window at an output position fall on the image. */
  count([, row, column]: Position): Expr {
    const [height, width] = this.slides.map((slide, i) => {
      const start = [row, column][i].mul(slide.stride).sub(slide.before);
      return start
        .add(slide.taps)
        .clamp(slide.inputs + 1)
        .sub(start.clamp(slide.inputs + 1))
        .as('float32');
    });
    return height.mul(width).max(1);
  }

  /** Σ over the windows that cover an input position, given each one's position and tap number. */
  sumOverWindows(
    [example, row, column, channel]: Position,
    term: (window: Position, tap: Expr) => Expr,
  ): Expr {
    const most = this.slides.map(({ taps, stride }) => Math.ceil(taps / stride));
    return sum(most, (...back) => {
      const [[y, i], [x, j]] = this.slides.map(({ stride, before }, side) => {
        const padded = [row, column][side].add(before);
        return [padded.div(stride).sub(back[side]), padded.mod(stride).add(back[side].mul(stride))];
      });
      const covers = i.less(this.taps[0]).and(j.less(this.taps[1]));
      return select(covers, term([example, y, x, channel], i.mul(this.taps[1]).add(j)), 0);
    });
  }

  private isInside(pixel: Position): Expr {
    const [down, across] = pixel.map((index, side) =>
      index.greaterEqual(0).and(index.less(this.slides[side].inputs)),
    );
    return down.and(across);
  }
}

function contract(
  name: string,
  shape: Shape,
  inputs: Node[],
  element: (inputs: Buffer[], position: Position) => Expr,
): Node {
  return node(name, shape, inputs[0].dtype, inputs, { kind: 'contract', element });
}

function maxPool({ name, inputs: { x }, attributes }: Call<tf.MaxPoolAttrs>): Node {
  const pool = new Pool(x, attributes);
  return contract(name, pool.shape, [x], ([image], at) =>
    maximum(pool.taps, (...taps) => pool.pixel(image, at, taps, -Infinity)),
  );
}

/** Of equal largest pixels, the first takes the gradient. */
function maxPoolGradient({
  name,
  inputs: { dy, input, output },
  attributes,
}: Call<tf.MaxPoolAttrs>): Node {
  const pool = new Pool(input, attributes);
  const winners = node(name, pool.shape, 'int32', [input, output], {
    kind: 'contract',
    element: ([image, largest], at) =>
      firstWhere(pool.taps, (...taps) =>
        pool.pixel(image, at, taps, -Infinity).equal(largest.at(...at)),
      ),
  });
  return contract(name, input.shape, [dy, winners], ([gradient, winner], at) =>
    pool.sumOverWindows(at, (window, tap) =>
      select(winner.atOrZero(...window).equal(tap.as('int32')), gradient.atOrZero(...window), 0),
    ),
  );
}

function averagePool({ name, inputs: { x }, attributes }: Call<tf.AvgPoolAttrs>): Node {
  const pool = new Pool(x, attributes);
  return contract(name, pool.shape, [x], ([image], at) =>
    sum(pool.taps, (...taps) => pool.pixel(image, at, taps, 0)).div(pool.count(at)),
  );
}

/** Divides by the whole window even at an edge, as the stock kernel does. Its caller makes up for it. */
function averagePoolGradient({
  name,
  inputs: { dy, input },
  attributes,
}: Call<tf.AvgPoolAttrs>): Node {
  const pool = new Pool(input, attributes);
  return contract(name, input.shape, [dy], ([gradient], at) =>
    pool
      .sumOverWindows(at, (window) => gradient.atOrZero(...window))
      .div(pool.taps[0] * pool.taps[1]),
  );
}

function upsample({
  name,
  inputs: { images },
  attributes,
}: Call<tf.ResizeNearestNeighborAttrs>): Node {
  const [down, across] = attributes.size.map((extent, side) => extent / images.shape[side + 1]);
  if (attributes.alignCorners || !Number.isInteger(down) || !Number.isInteger(across)) {
    throw new Unsupported(`${name} by other than a whole factor`);
  }
  const shape = images.shape.toSpliced(1, 2, ...attributes.size);
  return view(name, images, shape, ([example, row, column, channel]) => [
    example,
    row.div(down),
    column.div(across),
    channel,
  ]);
}

export const poolingOperations: Operations = {
  MaxPool: maxPool,
  MaxPoolGrad: maxPoolGradient,
  AvgPool: averagePool,
  AvgPoolGrad: averagePoolGradient,
  ResizeNearestNeighbor: upsample,
};
