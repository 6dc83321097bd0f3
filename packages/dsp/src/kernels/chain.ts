import {
  type Buffer,
  buffer,
  constant,
  type Expr,
  type Kernel,
  kernel,
  type NumberType,
  sum,
  table,
  temporary,
} from '@siglab/compute';
import { Complex } from './complex.ts';

/** A value at each position of each row. It is computed where it is used. */
export type Rows<Value> = (row: Expr, ...position: Expr[]) => Value;

/** The most float32 that a vector holds. */
export const lanes = 16;

export const roundedUp = (count: number, grain = lanes) => grain * Math.ceil(count / grain);

/** Kernels that each treat rows alike, so that a row passes through them all on one thread. */
export class Chain {
  readonly kernels: Kernel[] = [];
  readonly batch: Buffer[] = [];

  constructor(
    readonly rows: number,
    readonly type: NumberType = 'float32',
  ) {}

  /** An input or an output, of this shape in each row. */
  buffer(shape: readonly number[], type = this.type): Buffer {
    const made = buffer([this.rows, ...shape], type);
    this.batch.push(made);
    return made;
  }

  temporary(shape: readonly number[]): Buffer {
    const made = temporary([this.rows, ...shape], this.type);
    this.batch.push(made);
    return made;
  }

  table(count: number, valueAt: (index: number) => number, type = this.type): Buffer {
    const values = type === 'float32' ? new Float32Array(count) : new Float64Array(count);
    for (let index = 0; index < count; index++) values[index] = valueAt(index);
    return table(values, type);
  }

  /** A table of the unit circle. */
  phasors(count: number, turnsAt: (index: number) => number): (index: Expr) => Complex {
    const [re, im] = [Math.cos, Math.sin].map((part) =>
      this.table(count, (index) => part(2 * Math.PI * turnsAt(index))),
    );
    return (index) => new Complex(re.at(index), im.at(index));
  }

  each(name: string, shape: readonly number[], describe: Rows<void>): void {
    this.kernels.push(kernel(name, [this.rows, ...shape], describe));
  }

  /** Computes `count` values once, and follows them with zeros up to `length`. */
  padded(count: number, length: number, valueAt: Rows<Expr>): Rows<Expr> {
    const values = this.temporary([length]);
    this.each('compute', [count], (row, n) => values.set([row, n], valueAt(row, n)));
    if (length > count) {
      this.each('pad', [length - count], (row, n) => values.set([row, n.add(count)], 0));
    }
    return (row, n) => values.at(row, n);
  }

  /** Σ term over the rows, at each of `length` places. */
  acrossRows(length: number, term: Rows<Expr>): Buffer {
    const totals = buffer([length], this.type);
    const totalAt = (place: Expr) => sum([this.rows], (row) => term(row, place));
    this.kernels.push(kernel('total', [length], (place) => totals.set([place], totalAt(place))));
    return totals;
  }

  /** Σ term over each row. Exact kernels add in order, so each lane is given a total of its own. */
  total(length: number, term: Rows<Expr>): Rows<Expr> {
    const [totals, total] = [this.temporary([lanes]), this.temporary([])];
    const whole = Math.floor(length / lanes);
    this.each('total each lane', [lanes], (row, lane) =>
      totals.set([row, lane], whole && sum([whole], (n) => term(row, n.mul(lanes).add(lane)))),
    );
    this.each('join the lanes', [], (row) => {
      const terms = [
        ...Array.from({ length: lanes }, (_, lane) => totals.at(row, lane)),
        ...Array.from({ length: length % lanes }, (_, n) => term(row, indexOf(length - 1 - n))),
      ];
      total.set(
        [row],
        terms.reduce((a, b) => a.add(b)),
      );
    });
    return (row) => total.at(row);
  }
}

export const indexOf = (place: number) => constant(place, 'index');

/** A buffer of [rows, 2, places]: each row's real parts, and then its imaginary ones. */
export function complexIn(parts: Buffer) {
  return {
    at: (row: Expr, place: Expr) => new Complex(parts.at(row, 0, place), parts.at(row, 1, place)),
    set: (row: Expr, place: Expr, { re, im }: Complex) => {
      parts.set([row, 0, place], re);
      parts.set([row, 1, place], im);
    },
  };
}
