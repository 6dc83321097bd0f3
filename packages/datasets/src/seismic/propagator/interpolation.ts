/** How a point between the nodes of a field is tied to those around it. */
import { type FieldName, type Grid, staggers } from './grid.ts';
import type { Point } from './survey.ts';

export const patchSide = 6;

/** A square of nodes, whose weights are the products of one for the row and one for the column. */
export interface Patch {
  readonly corner: number;
  readonly z: readonly number[];
  readonly x: readonly number[];
}

/** Polynomials, unlike windowed sincs, also serve from one side, as they must under a free surface. */
export function patchAround(point: Point, field: FieldName, grid: Grid, spacing: number): Patch {
  const [z, x] = (['z', 'x'] as const).map((axis) => {
    const metres = axis === 'z' ? point.zMetres : point.xMetres;
    const position = metres / spacing + grid[axis].before - staggers[field][axis] / 2;
    const first = Math.max(0, Math.floor(position) + 1 - patchSide / 2);
    return { first, weights: lagrangeWeights(position - first) };
  });
  return { corner: grid.origin + z.first * grid.pitch + x.first, z: z.weights, x: x.weights };
}

function lagrangeWeights(position: number): number[] {
  const nodes = [...Array(patchSide).keys()];
  // Metres divided by a spacing such as 0.1 miss a node by a rounding error.
  const at = Math.round(position * 2 ** 20) / 2 ** 20;
  return nodes.map((i) =>
    nodes.reduce((all, j) => (j === i ? all : (all * (at - j)) / (i - j)), 1),
  );
}
