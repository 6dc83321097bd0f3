import { sizeOf } from '@siglab/core';
import { Expr, type NumberType, type Operand } from './expression.ts';
import { boundsOf, linear, stridesOf } from './indexing.ts';
import { insideBranch, record, recordRead } from './kernel.ts';
import { absent, constant, toExpr } from './operators.ts';

export const arrayTypes = { float32: Float32Array, float64: Float64Array, int32: Int32Array };
export type Values = Float32Array | Float64Array | Int32Array;

/** A block of memory. A temporary one lives only from its first use in a run to its last. */
export interface Storage {
  readonly type: NumberType;
  readonly size: number;
  readonly temporary: boolean;
  /** A promise that no element is written twice in a run, so its writers need no order. */
  readonly writtenOnce?: boolean;
  /** What a table holds. */
  readonly contents?: ArrayLike<number>;
}

export const bytesOf = ({ type, size }: Storage) => size * arrayTypes[type].BYTES_PER_ELEMENT;

/** An array that kernels read and write: a strided view of some storage. */
export class Buffer {
  constructor(
    readonly storage: Storage,
    readonly shape: readonly number[],
    private readonly strides = stridesOf(shape),
    private readonly start = 0,
  ) {}

  at(...indices: Operand[]): Expr {
    return recordRead(load(this.storage, this.checkedOffset(indices)));
  }

  /** Like `at`, but zero outside the shape. */
  atOrZero(...indices: Operand[]): Expr {
    const position = this.position(indices);
    let inside = constant(1, 'bool');
    position.forEach((index, i) => {
      const [low, high] = boundsOf(index);
      if (low < 0) inside = inside.and(index.greaterEqual(0));
      if (high >= this.shape[i]) inside = inside.and(index.less(this.shape[i]));
    });
    return recordRead(load(this.storage, linear(position, this.strides, this.start), inside));
  }

  set(indices: Operand[], value: Operand): void {
    const { storage } = this;
    const write = {
      storage,
      offset: this.checkedOffset(indices),
      value: toExpr(value, storage.type),
    };
    record({ kind: 'store', writes: [write] });
  }

  /** The part of this buffer that starts at `begin` and has the given shape. */
  window(begin: readonly number[], shape: readonly number[]): Buffer {
    if (shape.some((extent, i) => begin[i] < 0 || begin[i] + extent > this.shape[i])) {
      throw new RangeError(
        `A window of [${shape.join()}] at [${begin.join()}] leaves [${this.shape.join()}].`,
      );
    }
    const start = begin.reduce((sum, index, i) => sum + index * this.strides[i], this.start);
    return new Buffer(this.storage, shape, this.strides, start);
  }

  /** The same memory under another shape. A window cannot be reshaped. */
  reshape(shape: readonly number[]): Buffer {
    if (sizeOf(shape) !== this.storage.size || sizeOf(this.shape) !== this.storage.size) {
      throw new RangeError(`Cannot reshape [${this.shape.join()}] to [${shape.join()}].`);
    }
    return new Buffer(this.storage, shape);
  }

  private position(indices: Operand[]): Expr[] {
    if (indices.length !== this.shape.length) {
      throw new RangeError(
        `A buffer of [${this.shape.join()}] was given ${indices.length} indices.`,
      );
    }
    return indices.map((index) => toExpr(index, 'index'));
  }

  private checkedOffset(indices: Operand[]): Expr {
    const position = this.position(indices);
    position.forEach((index, i) => {
      const [low, high] = boundsOf(index);
      if ((low >= 0 && high < this.shape[i]) || insideBranch()) return;
      throw new RangeError(
        `Index ${i} runs from ${low} to ${high}, outside a buffer of [${this.shape.join()}]. ` +
          'Use atOrZero, clamp or when.',
      );
    });
    return linear(position, this.strides, this.start);
  }
}

/** Memory that starts as zeros and keeps its values between runs. */
export function buffer(shape: readonly number[], type: NumberType = 'float32'): Buffer {
  return new Buffer({ type, size: sizeOf(shape), temporary: false }, shape);
}

/** Constants that kernels look up. */
export function table(contents: ArrayLike<number>, type: NumberType = 'float32'): Buffer {
  return new Buffer({ type, size: contents.length, temporary: false, contents }, [contents.length]);
}

/** Memory that carries values between the kernels of one run, and is shared out otherwise. */
export function temporary(
  shape: readonly number[],
  type: NumberType = 'float32',
  { writtenOnce = false } = {},
): Buffer {
  return new Buffer({ type, size: sizeOf(shape), temporary: true, writtenOnce }, shape);
}

export function load(storage: Storage, offset: Expr, guard = constant(1, 'bool')): Expr {
  if (guard.value === 0) return absent(storage.type);
  return new Expr(storage.type, { op: 'load', storage }, [offset, guard]);
}
