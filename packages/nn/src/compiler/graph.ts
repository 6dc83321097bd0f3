/** A traced step: each tensor is a node that says how one of its elements comes from its inputs. */
import { type Buffer, constant, type Expr, linear, stridesOf } from '@siglab/compute';
import { type NdArray, sizeOf } from '@siglab/core';
import { tf } from '../tensorflow.ts';

export type DType = 'float32' | 'int32' | 'bool';
export type Shape = readonly number[];
export type Reader = (position: readonly Expr[]) => Expr;

export type Definition =
  /** Values from outside; `values` is there if they never change. */
  | { kind: 'source'; values?: NdArray['values'] }
  /** The input's elements in another arrangement. A `reshape` keeps their order in memory. */
  | { kind: 'view' | 'reshape'; locate: (position: readonly Expr[]) => Expr[]; merges?: boolean }
  /** Reads each input at its own position. A `costly` one is never computed twice. */
  | { kind: 'map'; costly: boolean; element: (values: Expr[], position: readonly Expr[]) => Expr }
  /** Reads each element of its inputs once. */
  | { kind: 'reduce'; element: (inputs: Reader[], position: readonly Expr[]) => Expr }
  /** Reads its inputs many times or at any position, so they are kept in memory. */
  | { kind: 'contract'; element: (inputs: Buffer[], position: readonly Expr[]) => Expr }
  /** Like `contract`, but each point of `grid` writes a block of elements that share their work. */
  | {
      kind: 'blocks';
      grid: Shape;
      write: (target: Buffer, inputs: Buffer[], position: readonly Expr[]) => void;
    }
  /** The inputs side by side. `fill` surrounds a single one. */
  | { kind: 'pieces'; begins: readonly (readonly number[])[]; fill?: number };

export type Node = Definition & {
  /** Ids rise in the order of creation, so inputs have lower ones. */
  readonly id: number;
  readonly name: string;
  readonly shape: Shape;
  readonly dtype: DType;
  readonly inputs: readonly Node[];
  /** Set when every element is this number. */
  readonly uniform?: number;
  /** Set when this is its input repeated along axes of length one. */
  readonly broadcasts?: Node;
};

/** An operation that the compiler does not cover. A step that has one runs uncompiled. */
export class Unsupported extends Error {}

export function supportedType(dtype: string): DType {
  if (dtype === 'float32' || dtype === 'int32' || dtype === 'bool') return dtype;
  throw new Unsupported(`a tensor of type ${dtype}`);
}

let nextId = 0;

export function node(
  name: string,
  shape: Shape,
  dtype: DType,
  inputs: readonly Node[],
  definition: Definition,
): Node {
  if (sizeOf(shape) === 0) throw new Unsupported(`${name} with an empty result`);
  return { ...definition, id: nextId++, name, shape, dtype, inputs };
}

const derived = new WeakMap<Node, Map<string, Node | Node[]>>();

/** Builds the same thing from the same inputs only once. */
export function once<Result extends Node | Node[]>(
  key: string,
  inputs: readonly Node[],
  build: () => Result,
): Result {
  if (inputs.length === 0) return build();
  const known = derived.get(inputs[0]) ?? new Map<string, Node | Node[]>();
  derived.set(inputs[0], known);
  const fullKey = `${key} ${inputs.map((it) => (it.uniform === undefined ? it.id : `${it.uniform}${it.dtype}[${it.shape.join()}]`)).join()}`;
  const result = known.get(fullKey) ?? build();
  known.set(fullKey, result);
  // A key names one builder, so what it stored has that builder's type.
  return result as Result;
}

export const sameShape = (a: Shape, b: Shape) =>
  a.length === b.length && a.every((it, i) => it === b[i]);

export function filled(shape: Shape, dtype: DType, value: number): Node {
  const element = () => constant(value, dtype);
  return {
    ...node('fill', shape, dtype, [], { kind: 'map', costly: false, element }),
    uniform: value,
  };
}

/** A tensor whose elements follow from their position alone. */
export function generated(
  shape: Shape,
  dtype: DType,
  element: (position: readonly Expr[]) => Expr,
): Node {
  return node('generate', shape, dtype, [], {
    kind: 'map',
    costly: false,
    element: (_, position) => element(position),
  });
}

export function view(
  name: string,
  x: Node,
  shape: Shape,
  locate: (position: readonly Expr[]) => Expr[],
): Node {
  if (x.uniform !== undefined) return filled(shape, x.dtype, x.uniform);
  return node(name, shape, x.dtype, [x], { kind: 'view', locate });
}

export function broadcast(x: Node, shape: Shape): Node {
  if (sameShape(x.shape, shape)) return x;
  const base = x.broadcasts ?? x;
  const added = shape.length - base.shape.length;
  const locate = (position: readonly Expr[]) =>
    base.shape.map((extent, i) => (extent === 1 ? constant(0, 'index') : position[added + i]));
  return once(`broadcast ${shape.join()}`, [base], () => {
    const result = view('broadcast', base, shape, locate);
    return result.kind === 'view' ? { ...result, broadcasts: base } : result;
  });
}

function commonShape(shapes: readonly Shape[]): Shape {
  return shapes.reduce((a, b) => tf.backend_util.assertAndGetBroadcastShape([...a], [...b]), []);
}

/** An elementwise function, with broadcasting. It is computed before its inputs are repeated. */
export function map(
  name: string,
  dtype: DType,
  inputs: readonly Node[],
  element: (...values: Expr[]) => Expr,
  costly = false,
): Node {
  const varying = inputs.filter((it) => it.uniform === undefined).map((it) => it.broadcasts ?? it);
  const shape = commonShape(varying.map((it) => it.shape));
  const fullShape = commonShape(inputs.map((it) => it.shape));
  const withConstants = (values: Expr[]) => {
    const rest = [...values];
    return element(
      ...inputs.flatMap((it) =>
        it.uniform === undefined ? rest.splice(0, 1) : [constant(it.uniform, it.dtype)],
      ),
    );
  };
  const folded = varying.length === 0 ? withConstants([]).value : undefined;
  if (folded !== undefined) return filled(fullShape, dtype, folded);
  const operands = varying.map((it) => broadcast(it, shape));
  return broadcast(
    node(name, shape, dtype, operands, { kind: 'map', costly, element: withConstants }),
    fullShape,
  );
}

export function reshape(x: Node, shape: Shape): Node {
  const base = x.kind === 'reshape' ? x.inputs[0] : x;
  if (sameShape(base.shape, shape)) return base;
  if (base.uniform !== undefined) return filled(shape, x.dtype, base.uniform);
  return once(`reshape ${shape.join()}`, [base], () => {
    const [from, to] = [stridesOf(base.shape), stridesOf(shape)];
    // Splitting an axis keeps indices linear. Merging axes needs the input laid out in memory.
    const merges = from.some(
      (stride) => stride > 1 && stride < sizeOf(shape) && !to.includes(stride),
    );
    const weights = from.map((stride, i) =>
      to.map((it) => (it >= stride && it < stride * base.shape[i] ? it / stride : 0)),
    );
    const locate = (position: readonly Expr[]) => weights.map((row) => linear(position, row));
    return node('reshape', shape, x.dtype, [base], { kind: 'reshape', locate, merges });
  });
}

export function transpose(x: Node, order: readonly number[]): Node {
  if (order.every((from, i) => from === i)) return x;
  const shape = order.map((from) => x.shape[from]);
  const locate = (position: readonly Expr[]) => order.map((_, i) => position[order.indexOf(i)]);
  return once(`transpose ${order.join()}`, [x], () => view('transpose', x, shape, locate));
}

export function slice(
  x: Node,
  begin: readonly number[],
  shape: Shape,
  steps = shape.map(() => 1),
): Node {
  if (sameShape(x.shape, shape) && steps.every((step) => step === 1)) return x;
  return view('slice', x, shape, (position) =>
    position.map((index, i) => index.mul(steps[i]).add(begin[i])),
  );
}

export function pad(x: Node, widths: readonly (readonly number[])[], fill = 0): Node {
  const shape = x.shape.map((extent, i) => widths[i][0] + extent + widths[i][1]);
  if (sameShape(shape, x.shape)) return x;
  const begins = [widths.map(([before]) => before)];
  return once(`pad ${widths.join()} ${fill}`, [x], () =>
    node('pad', shape, x.dtype, [x], { kind: 'pieces', begins, fill }),
  );
}

export function concatenate(parts: readonly Node[], axis: number): Node {
  if (parts.length === 1) return parts[0];
  let length = 0;
  const begins = parts.map((part) => {
    const begin = part.shape.map((_, i) => (i === axis ? length : 0));
    length += part.shape[axis];
    return begin;
  });
  return node('concat', parts[0].shape.with(axis, length), parts[0].dtype, parts, {
    kind: 'pieces',
    begins,
  });
}
