/**
 * The absorbing layers, a convolutional PML (Komatitsch and Martin, 2007). Inside one, a derivative
 * d across it becomes d + ψ, where the memory ψ follows ψ ← decay · ψ + gain · d.
 */
import type { Expr } from '@siglab/compute';
import { type Axis, blockCells, type Extent, type Grid } from './grid.ts';
import type { ElasticSurvey } from './survey.ts';

/** What the layer would reflect if it were continuous. Asking for less reflects more on the grid. */
const nominalReflection = 1e-5;

export const profileLength = (grid: Grid, axis: Axis) => (axis === 'x' ? grid.pitch : grid.z.all);

/** [2 staggers, decay and gain, cells along the axis]. */
export function absorptionProfile(survey: ElasticSurvey, grid: Grid, axis: Axis): Float32Array {
  const { before, model, all } = grid[axis];
  const [width, length] = [all - before - model, profileLength(grid, axis)];
  const strongest =
    (1.5 * survey.highestVp * -Math.log(nominalReflection)) / (width * survey.spacingMetres);
  const profile = new Float32Array(4 * length);
  for (const stagger of [0, 1]) {
    for (let i = 0; i < all; i++) {
      const position = i + stagger / 2 - before;
      const depth = Math.min(1, Math.max(0, -position, position - (model - 1)) / width);
      const damping = strongest * depth ** 2;
      const shift = Math.PI * survey.frequencyHz * (1 - depth);
      const decay = Math.exp(-(damping + shift) * survey.stepSeconds);
      profile[2 * stagger * length + i] = decay;
      profile[(2 * stagger + 1) * length + i] = (damping / (damping + shift)) * (decay - 1);
    }
  }
  return profile;
}

/** The rows, or the blocks of a row, that a layer's memory reaches, and where that is kept. */
export interface Strips {
  readonly size: number;
  contain(row: Expr, block: Expr): Expr;
  /** Of a block's first cell. Its neighbours along the axis are at the same distance as in a field. */
  placeOf(row: Expr, block: Expr): Expr;
}

/** Both ends of an axis are kept as one strip, as if the grid wrapped round. */
export function stripsAcross(grid: Grid, axis: Axis): Strips {
  const { pitch, reach, origin } = grid;
  if (axis === 'z') {
    const { count, contain, wrap } = endsOf(grid.z, reach, 1, grid.z.all + reach);
    return {
      size: count * pitch + 2 * origin,
      contain,
      placeOf: (row, block) => wrap(row).mul(pitch).add(block.mul(blockCells)).add(origin),
    };
  }
  const { count, contain, wrap } = endsOf(grid.x, reach, blockCells, pitch / blockCells);
  return {
    size: (count * grid.z.all + 2) * blockCells,
    contain: (_row, block) => contain(block),
    placeOf: (row, block) => row.mul(count).add(wrap(block)).add(1).mul(blockCells),
  };
}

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
