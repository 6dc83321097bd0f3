/** The staggered grid: where each field sits, and how the model and its borders lie in memory. */
import type { ElasticSurvey, Order } from './survey.ts';

/** Whether a field lies half a cell deeper, and half a cell further right, than the model's nodes. */
export const staggers = {
  vx: { z: 0, x: 1 },
  vz: { z: 1, x: 0 },
  sxx: { z: 0, x: 0 },
  szz: { z: 0, x: 0 },
  sxz: { z: 1, x: 1 },
  /** The P wave's velocity and stress. */
  vxP: { z: 0, x: 1 },
  vzP: { z: 1, x: 0 },
  sP: { z: 0, x: 0 },
} as const;
export type FieldName = keyof typeof staggers;
export type Axis = 'z' | 'x';

/** h f′(0) ≈ Σₖ cₖ (f((k + ½) h) − f(−(k + ½) h)). */
export const differenceWeights: Record<Order, readonly number[]> = {
  2: [1],
  4: [9 / 8, -1 / 24],
  6: [75 / 64, -25 / 384, 3 / 640],
  8: [1225 / 1024, -245 / 3072, 49 / 5120, -5 / 7168],
};

export const defaults = { order: 4, boundaryCells: 20, freeSurface: false } as const;

/** The longest step at which the scheme is stable. */
export function stableStepSeconds(
  highestVp: number,
  spacingMetres: number,
  order: Order = defaults.order,
): number {
  const gain = differenceWeights[order].reduce((all, weight) => all + Math.abs(weight), 0);
  return spacingMetres / (highestVp * Math.SQRT2 * gain);
}

/** The grid is covered by blocks, each a cache line wide, and all in or all out of a layer's reach. */
export const block = { rows: 4, columns: 16 };

/** One axis of the grid, in cells: the model, with an absorbing layer before and after it. */
export interface Extent {
  readonly before: number;
  readonly model: number;
  readonly all: number;
}

export interface Grid {
  readonly z: Extent;
  readonly x: Extent;
  readonly order: Order;
  /** How many cells a derivative reaches to each side. */
  readonly reach: number;
  readonly freeSurface: boolean;
  readonly isDamped: boolean;
  /** Of whole blocks. Those past the layer stay zero. */
  readonly rows: number;
  /** From one row to the next. The cells between the rows stay zero, and serve both as a margin. */
  readonly pitch: number;
  /** Where the first cell is. There are margins of whole rows above it and below the last. */
  readonly origin: number;
  /** Of one field. */
  readonly size: number;
}

export function gridOf(survey: ElasticSurvey): Grid {
  const { order = defaults.order, boundaryCells = defaults.boundaryCells } = survey;
  const { freeSurface = defaults.freeSurface, dampedBoundaries: isDamped = freeSurface } = survey;
  const extent = (before: number, model: number) => ({
    before,
    model,
    all: before + model + boundaryCells,
  });
  const z = extent(freeSurface ? 0 : boundaryCells, survey.rows);
  const x = extent(boundaryCells, survey.columns);
  const reach = order / 2;
  const pitch = Math.ceil((x.all + reach) / block.columns) * block.columns;
  const rows = Math.ceil(z.all / block.rows) * block.rows;
  const origin = reach * pitch;
  const size = rows * pitch + 2 * origin;
  return { z, x, order, reach, freeSurface, isDamped, rows, pitch, origin, size };
}

/** The share of a whole cell that lies at this place: the free surface cuts its own nodes in half. */
export function shareOfCell(grid: Grid, field: FieldName, place: number): number {
  return grid.freeSurface && staggers[field].z === 0 && place < grid.origin + grid.pitch ? 0.5 : 1;
}
