import { meanOf } from '@siglab/dsp';
import { blurred, clamp, fieldOf, mapped } from '../fields.ts';
import type { Field } from '../propagator/survey.ts';

const steepestSlope = 1.5;
const nearbyCells = 6;
const taps = 4;

/** The layers of a model, as a rule that predicts each cell from the column on its left. */
export class Layering {
  readonly rows;
  readonly columns;
  /** For each cell, the four cells of a cubic interpolation at the point that its layer comes from. */
  private readonly origins;
  private readonly weights;

  /** `slopes` are in rows for each column. */
  constructor(slopes: Field) {
    [this.rows, this.columns] = slopes.shape;
    const { rows, columns } = this;
    this.origins = new Int32Array(taps * rows * columns);
    this.weights = new Float32Array(taps * rows * columns);
    slopes.values.forEach((slope, at) => {
      const depth = clamp(Math.floor(at / columns) - slope, 0, rows - 1);
      const t = depth % 1;
      const lagrange = [
        (-t * (t - 1) * (t - 2)) / 6,
        ((t + 1) * (t - 1) * (t - 2)) / 2,
        (-t * (t + 1) * (t - 2)) / 2,
        (t * (t + 1) * (t - 1)) / 6,
      ];
      lagrange.forEach((weight, tap) => {
        const row = clamp(Math.floor(depth) - 1 + tap, 0, rows - 1);
        this.origins[taps * at + tap] = row * columns + (at % columns) - 1;
        this.weights[taps * at + tap] = weight;
      });
    });
  }

  /** The cell must not be in the first column. */
  predict(values: Float32Array, at: number): number {
    let sum = 0;
    for (let tap = taps * at; tap < taps * (at + 1); tap++) {
      sum += this.weights[tap] * values[this.origins[tap]];
    }
    return sum;
  }

  /** The adjoint of `predict`. */
  spread(values: Float32Array, at: number, amount: number): void {
    for (let tap = taps * at; tap < taps * (at + 1); tap++) {
      values[this.origins[tap]] += this.weights[tap] * amount;
    }
  }

  /**
   * Multiplies by a covariance that falls off exponentially, along the layers and in depth. It is
   * F·Fᵀ, where F is a first-order recursion in each direction, so any length costs the same.
   */
  smooth(field: Float32Array, cells: { along: number; across: number }): Float32Array {
    const { rows, columns } = this;
    const values = field.slice();
    const [along, across] = [Math.exp(-1 / cells.along), Math.exp(-1 / cells.across)];
    for (let column = columns - 1; column > 0; column--) {
      for (let at = column; at < values.length; at += columns) {
        this.spread(values, at, along * values[at]);
        values[at] *= 1 - along * along;
      }
    }
    for (let at = rows * columns - 1; at >= columns; at--) {
      values[at - columns] += across * values[at];
      values[at] *= 1 - across * across;
    }
    for (let at = columns; at < values.length; at++) values[at] += across * values[at - columns];
    for (let column = 1; column < columns; column++) {
      for (let at = column; at < values.length; at += columns) {
        values[at] += along * this.predict(values, at);
      }
    }
    return values;
  }
}

/** The slopes that best explain a model's gradients nearby, by least squares. */
export function slopesOf(model: Field): Field {
  const { shape, values } = blurred(model, 1);
  const [rows, columns] = shape;
  const at = (row: number, column: number) =>
    values[clamp(row, 0, rows - 1) * columns + clamp(column, 0, columns - 1)];
  const dx = fieldOf(shape, (row, column) => at(row, column + 1) - at(row, column - 1));
  const dz = fieldOf(shape, (row, column) => at(row + 1, column) - at(row - 1, column));
  const timesDz = (field: Field) =>
    blurred(
      mapped(field, (value, cell) => value * dz.values[cell]),
      nearbyCells,
    );
  const steepness = timesDz(dz).values;
  const floor = 1e-3 * meanOf(steepness) + 1e-20;
  return mapped(timesDz(dx), (value, cell) =>
    clamp(-value / (steepness[cell] + floor), -steepestSlope, steepestSlope),
  );
}
