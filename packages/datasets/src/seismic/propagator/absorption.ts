/**
 * The absorbing layers, a convolutional PML (Komatitsch and Martin, 2007). Inside one, a derivative
 * d across it becomes d + ψ, where the memory ψ follows ψ ← decay · ψ + gain · d.
 */
import type { Expr } from '@siglab/compute';
import { type Axis, block, type Extent, type Grid } from './grid.ts';
import { patchSide } from './interpolation.ts';
import type { ElasticModel, ElasticSurvey } from './survey.ts';

/** What the layer would reflect if it were continuous. Asking for less reflects more on the grid. */
const nominalReflection = 1e-5;
/**
 * A soft layer guides waves whose energy runs against their phase, and a PML amplifies those. In a
 * damped layer the fields themselves also fade, at up to this share of its rate.
 */
const fadingShare = 0.5;

/** Whether either side of the model cuts through rock that is much slower than other rock there. */
export function hasSoftSide({ vs: { shape, values } }: ElasticModel): boolean {
  return [0, shape[1] - 1].some((column) => {
    const side = Array.from({ length: shape[0] }, (_, row) => values[row * shape[1] + column]);
    const fastest = side.reduce((a, b) => Math.max(a, b));
    return side.some((it) => it > 0 && it < 0.75 * fastest);
  });
}

export const profileLength = (grid: Grid, axis: Axis) => (axis === 'x' ? grid.pitch : grid.rows);

/** [2 staggers, decay and gain and what a damped field keeps, cells along the axis]. */
export function absorptionProfile(survey: ElasticSurvey, grid: Grid, axis: Axis): Float32Array {
  const { before, model, all } = grid[axis];
  const [width, length] = [all - before - model, profileLength(grid, axis)];
  const strongest =
    (1.5 * survey.highestVp * -Math.log(nominalReflection)) / (width * survey.spacingMetres);
  const profile = new Float32Array(6 * length);
  for (const stagger of [0, 1]) {
    for (let i = 0; i < all; i++) {
      const position = i + stagger / 2 - before;
      const depth = Math.min(1, Math.max(0, -position, position - (model - 1)) / width);
      const damping = strongest * depth ** 2;
      const shift = Math.PI * survey.frequencyHz * (1 - depth);
      const decay = Math.exp(-(damping + shift) * survey.stepSeconds);
      const gain = (damping / (damping + shift)) * (decay - 1);
      // Nothing fades where a source or a receiver can reach, so that the adjoint stays exact.
      const fading =
        Number(survey.dampedBoundaries ?? false) *
        fadingShare *
        strongest *
        Math.max(0, depth - patchSide / 2 / width) ** 4;
      [decay, gain, Math.exp(-fading * survey.stepSeconds)].forEach((value, row) => {
        profile[(3 * stagger + row) * length + i] = value;
      });
    }
  }
  return profile;
}

/** A cell's place: which block it is in, and where in that block. */
export interface GridPoint {
  readonly block: Record<Axis, Expr>;
  readonly within: Record<Axis, Expr>;
}

/** The blocks that the memory of the layers across an axis reaches, and where that is kept. */
export interface Strips {
  readonly size: number;
  contain(point: GridPoint): Expr;
  /** Neighbours along the axis are as far apart as in a field. */
  placeOf(point: GridPoint): Expr;
}

/** Both ends of an axis are kept as one strip, as if the grid wrapped round. */
export function stripsAcross(grid: Grid, axis: Axis): Strips {
  const isZ = axis === 'z';
  const { count, contain, wrap } = isZ
    ? endsOf(grid.z, grid.reach, block.rows, Math.ceil((grid.z.all + grid.reach) / block.rows))
    : endsOf(grid.x, grid.reach, block.columns, grid.pitch / block.columns);
  const [rows, pitch] = isZ ? [count * block.rows, grid.pitch] : [grid.rows, count * block.columns];
  const margin = isZ ? grid.origin : block.columns;
  return {
    size: rows * pitch + 2 * margin,
    contain: (point) => contain(point.block[axis]),
    placeOf(point) {
      const { z, x } = cellOf({
        ...point,
        block: { ...point.block, [axis]: wrap(point.block[axis]) },
      });
      return z.mul(pitch).add(x).add(margin);
    },
  };
}

export const cellOf = (point: GridPoint): Record<Axis, Expr> => ({
  z: point.block.z.mul(block.rows).add(point.within.z),
  x: point.block.x.mul(block.columns).add(point.within.x),
});

/** In units of `unit` cells, of which the axis with its margin has `period`. */
function endsOf({ before, model }: Extent, reach: number, unit: number, period: number) {
  const first = before > 0 ? Math.ceil((before + reach) / unit) : 0;
  const last = Math.max(first, Math.floor((before + model - 1 - reach) / unit));
  const count = first + period - last;
  return {
    count,
    contain: (i: Expr) => i.less(first).or(i.greaterEqual(last)),
    wrap: (i: Expr) =>
      first === last
        ? i
        : i
            .add(period - last)
            .mod(period)
            .clamp(count),
  };
}
