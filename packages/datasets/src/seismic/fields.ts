/** Small operations on arrays of float32, such as models, records and batches. */
import { sizeOf, zeros } from '@siglab/core';
import type { Field } from './propagator/survey.ts';

export function fieldOf(
  [rows, columns]: readonly number[],
  valueAt: (row: number, column: number) => number,
): Field {
  const field = zeros([rows, columns]);
  for (let at = 0; at < rows * columns; at++) {
    field.values[at] = valueAt(Math.floor(at / columns), at % columns);
  }
  return field;
}

export function mapped({ shape, values }: Field, change: (value: number, at: number) => number) {
  return { shape, values: values.map(change) };
}

/** Views of the entries on the first axis, such as the shots of a record. */
export function entriesOf({ shape: [count, ...shape], values }: Field): Field[] {
  const size = sizeOf(shape);
  return Array.from({ length: count }, (_, at) => ({
    shape,
    values: values.subarray(at * size, (at + 1) * size),
  }));
}

/** Fields of one shape, along a new first axis. */
export function stacked(entries: readonly Field[]): Field {
  const stack = zeros([entries.length, ...entries[0].shape]);
  entries.forEach(({ values }, at) => stack.values.set(values, at * values.length));
  return stack;
}

/** Views along the last axis. */
export function tracesOf({ shape, values }: Field): Float32Array[] {
  const samples = shape[shape.length - 1];
  return entriesOf({ shape: [values.length / samples, samples], values }).map((it) => it.values);
}

export function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += a[at] * b[at];
  return sum;
}

export function meanSquareOf(values: Float32Array): number {
  return dot(values, values) / Math.max(values.length, 1);
}

/** Of the values above zero, which leaves out the Vs of water. */
export function rangeOf({ values }: Field): { lowest: number; highest: number } {
  let [lowest, highest] = [Infinity, 0];
  for (const value of values) {
    if (value > 0) lowest = Math.min(lowest, value);
    highest = Math.max(highest, value);
  }
  return { lowest, highest };
}

export function clamp(value: number, lowest: number, highest: number): number {
  return Math.min(Math.max(value, lowest), highest);
}

/** A Gaussian blur of a [rows, columns] field, cut off at 4σ, with the edge values repeated. */
export function blurred(field: Field, sigmaCells: number): Field {
  if (sigmaCells === 0) return field;
  const reach = Math.round(4 * sigmaCells);
  const bell = Array.from({ length: 2 * reach + 1 }, (_, tap) =>
    Math.exp(-0.5 * ((tap - reach) / sigmaCells) ** 2),
  );
  const total = bell.reduce((sum, weight) => sum + weight);
  const alongRowsAndTurned = ({ shape: [rows, columns], values }: Field) =>
    fieldOf([columns, rows], (column, row) => {
      let sum = 0;
      for (let tap = 0; tap < bell.length; tap++) {
        sum += bell[tap] * values[row * columns + clamp(column + tap - reach, 0, columns - 1)];
      }
      return sum / total;
    });
  return alongRowsAndTurned(alongRowsAndTurned(field));
}

export function transposed({ shape: [rows, columns], values }: Field): Field {
  return fieldOf([columns, rows], (column, row) => values[row * columns + column]);
}
