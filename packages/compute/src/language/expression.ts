import type { Storage } from './buffer.ts';
import { apply, cast, clamp, constant, divide, select } from './operators.ts';

export type NumberType = 'float32' | 'float64' | 'int32';
/** An `index` is a position in an array. Its bounds are known, so accesses are checked early. */
export type Type = NumberType | 'index' | 'bool';

export type Arithmetic = 'add' | 'sub' | 'mul' | 'div' | 'mod';
export type Bitwise = 'and' | 'or' | 'xor' | 'shiftLeft' | 'shiftRight';
export type Comparison = 'less' | 'lessEqual' | 'equal';
export type MathFunction =
  'sqrt' | 'floor' | 'rint' | 'exp' | 'log' | 'sin' | 'cos' | 'pow' | 'atan2';
export type Operator = Arithmetic | Bitwise | Comparison | MathFunction;
export type Combine = 'add' | 'max' | 'min';

/** What an expression does with its `args`. */
export type Form =
  | { op: Operator | 'select' | 'cast' | 'bits' }
  /** `absent` marks the zero read outside a buffer, which cancels any term that it multiplies. */
  | { op: 'constant'; value: number; absent?: boolean }
  /** A counter from 0 to `extent` − 1. A `lane` counts within one vector. */
  | { op: 'axis' | 'lane'; extent: number }
  /** Σ coefficients[i] · args[i] + constant: the normal form of index arithmetic. */
  | { op: 'linear'; coefficients: readonly number[]; constant: number }
  | { op: 'clamp'; extent: number }
  /** args: the offset, and the condition under which it is read. */
  | { op: 'load'; storage: Storage }
  | { op: 'reduce'; combine: Combine; over: readonly Expr[] };

/** A number takes the type of the expression that it meets. */
export type Operand = Expr | number;

/** A value inside a kernel. Building one computes nothing. */
export class Expr {
  /** The axes that this value changes with. */
  readonly axes: readonly Expr[];

  constructor(
    readonly type: Type,
    readonly form: Form,
    readonly args: readonly Expr[] = [],
  ) {
    let axes: readonly Expr[] = form.op === 'axis' || form.op === 'lane' ? [this] : [];
    for (const arg of args) {
      if (axes.length === 0) axes = arg.axes;
      else for (const axis of arg.axes) if (!axes.includes(axis)) axes = [...axes, axis];
    }
    this.axes = form.op === 'reduce' ? axes.filter((axis) => !form.over.includes(axis)) : axes;
  }

  /** The number, if this is a constant. */
  get value(): number | undefined {
    return this.form.op === 'constant' ? this.form.value : undefined;
  }

  /** How many values an axis takes. */
  get extent(): number {
    return 'extent' in this.form ? this.form.extent : 1;
  }

  add(other: Operand): Expr {
    return apply('add', this, other);
  }
  sub(other: Operand): Expr {
    return apply('sub', this, other);
  }
  mul(other: Operand): Expr {
    return apply('mul', this, other);
  }
  /** An index is divided by a constant and rounded down. An int32 rounds towards 0, and x / 0 is 0. */
  div(other: Operand): Expr {
    return divide('div', this, other);
  }
  /** An index's remainder is never negative; any other has the sign of this value. */
  mod(other: Operand): Expr {
    return divide('mod', this, other);
  }
  neg(): Expr {
    return this.mul(-1);
  }
  abs(): Expr {
    return select(this.less(0), this.neg(), this);
  }
  /** NaN if either is NaN, as is `min`. */
  max(other: Operand): Expr {
    return select(this.keepsAgainst(other, this.less(other)), this, other);
  }
  min(other: Operand): Expr {
    return select(this.keepsAgainst(other, this.greater(other)), this, other);
  }

  less(other: Operand): Expr {
    return apply('less', this, other);
  }
  lessEqual(other: Operand): Expr {
    return apply('lessEqual', this, other);
  }
  greater(other: Operand): Expr {
    return apply('less', other, this);
  }
  greaterEqual(other: Operand): Expr {
    return apply('lessEqual', other, this);
  }
  equal(other: Operand): Expr {
    return apply('equal', this, other);
  }
  notEqual(other: Operand): Expr {
    return this.equal(other).not();
  }

  /** Logical for conditions and bitwise for int32, as are `or` and `xor`. */
  and(other: Operand): Expr {
    return apply('and', this, other);
  }
  or(other: Operand): Expr {
    return apply('or', this, other);
  }
  xor(other: Operand): Expr {
    return apply('xor', this, other);
  }
  not(): Expr {
    return this.xor(constant(1, 'bool'));
  }
  shiftLeft(bits: Operand): Expr {
    return apply('shiftLeft', this, bits);
  }
  shiftRight(bits: Operand): Expr {
    return apply('shiftRight', this, bits);
  }

  as(type: NumberType | 'bool'): Expr {
    return cast(this, type);
  }
  /** The nearest index from 0 to `extent` − 1. This is how data becomes a position. */
  clamp(extent: number): Expr {
    return clamp(this, extent);
  }

  private keepsAgainst(other: Operand, loses: Expr): Expr {
    const canBeNaN = this.type.startsWith('float') && other instanceof Expr;
    return canBeNaN ? loses.not().and(other.equal(other)) : loses.not();
  }
}
