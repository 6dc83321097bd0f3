import {
  exp,
  type Expr,
  linear,
  loop,
  maximum,
  minimum,
  select,
  stridesOf,
  sum,
} from '@siglab/compute';
import { sizeOf } from '@siglab/core';
import { tf } from '../../tensorflow.ts';
import { type DType, map, type Node, node, reshape } from '../graph.ts';
import { asNumbers, cast } from './elementwise.ts';
import type { Call, Operations } from './operation.ts';

type Reducer = (shape: readonly number[], term: (...position: Expr[]) => Expr) => Expr;

/** Keeps the reduced axes, with length one. */
function reduce(
  name: string,
  x: Node,
  axes: readonly number[],
  reducer: Reducer,
  dtype: DType = x.dtype,
): Node {
  const shape = x.shape.map((extent, i) => (axes.includes(i) ? 1 : extent));
  return node(name, shape, dtype, [x], {
    kind: 'reduce',
    element: ([read], position) =>
      reducer(
        axes.map((axis) => x.shape[axis]),
        (...inner) => read(position.map((index, i) => inner[axes.indexOf(i)] ?? index)),
      ),
  });
}

function reduction(lower: (name: string, x: Node, axes: number[]) => Node) {
  return ({ name, inputs: { x }, attributes }: Call<tf.SumAttrs & tf.MaxAttrs>) => {
    const axes = tf.util
      .parseAxisParam(attributes.axis ?? attributes.reductionIndices, [...x.shape])
      .toSorted((a, b) => a - b);
    const result = lower(name, x, axes);
    return attributes.keepDims
      ? result
      : reshape(
          result,
          x.shape.filter((_, i) => !axes.includes(i)),
        );
  };
}

const plain = (reducer: Reducer) =>
  reduction((name, x, axes) => cast(reduce(name, asNumbers([x])[0], axes, reducer), x.dtype));

const mean: Reducer = (shape, term) => sum(shape, term).div(sizeOf(shape));

/** The row-major number of the first position that passes the test. */
export const firstWhere: Reducer = (shape, test) =>
  minimum(shape, (...position) =>
    select(test(...position), linear(position, stridesOf(shape)).as('int32'), sizeOf(shape) - 1),
  );

function positionOf(reducer: Reducer) {
  return reduction((name, given, axes) => {
    const [x] = asNumbers([given]);
    const isBest = map(name, 'bool', [x, reduce(name, x, axes, reducer)], (a, b) => a.equal(b));
    return reduce(name, isBest, axes, firstWhere, 'int32');
  });
}

function softmax({ name, inputs: { logits } }: Call<unknown>): Node {
  const last = [logits.shape.length - 1];
  const largest = reduce(name, logits, last, maximum);
  const weights = map(name, 'float32', [logits, largest], (x, top) => exp(x.sub(top)), true);
  return map(
    name,
    'float32',
    [weights, reduce(name, weights, last, sum)],
    (x, total) => x.div(total),
    true,
  );
}

function runningSum({
  name,
  inputs,
  attributes: { axis, exclusive, reverse },
}: Call<tf.CumsumAttrs>): Node {
  const [x] = asNumbers([inputs.x]);
  const [along] = tf.util.parseAxisParam(axis, [...x.shape]);
  const length = x.shape[along];
  return node(name, x.shape, x.dtype, [x], {
    kind: 'blocks',
    grid: x.shape.with(along, 1),
    write(totals, [terms], position) {
      const at = (step: Expr) => position.with(along, reverse ? step.neg().add(length - 1) : step);
      loop(length, (step) => {
        const before = at(step.sub(1));
        const term = exclusive ? terms.atOrZero(...before) : terms.at(...at(step));
        totals.set(at(step), totals.atOrZero(...before).add(term));
      });
    },
  });
}

export const reductionOperations: Operations = {
  Sum: plain(sum),
  Mean: reduction((name, x, axes) => reduce(name, cast(x, 'float32'), axes, mean)),
  Max: plain(maximum),
  Min: plain(minimum),
  All: plain(minimum),
  Any: plain(maximum),
  ArgMax: positionOf(maximum),
  ArgMin: positionOf(minimum),
  Softmax: softmax,
  Cumsum: runningSum,
};
