/** Estimates the cycles that a kernel takes in some shape. */
import { sizeOf } from '@siglab/core';
import type { Outline } from './outline.ts';

export const blockThreads = 256;
const warpThreads = 32;

export interface GridShape {
  /** A thread's tile: how many points of each axis it computes. */
  readonly spans: readonly number[];
  /** How many threads of a block share the reductions of one tile. */
  readonly sharers: number;
  /** A block's tiles are stacked this high along the axis of reuse, and otherwise lie in a row. */
  readonly height: number;
  /** Into how many partial results an earlier kernel should cut the reduction. */
  readonly parts: number;
}

/** The tiles form rows, which the axes up to that of the stack count, and columns. */
export function layoutOf({ extents, reuseAxis }: Outline, { spans, sharers, height }: GridShape) {
  const counts = extents.map((extent, i) => extent / spans[i]);
  const split = height > 1 ? reuseAxis + 1 : 0;
  const [rows, columns] = [counts.slice(0, split), counts.slice(split)];
  const width = blockThreads / sharers / height;
  const across = Math.ceil(sizeOf(columns) / width);
  return { rows, columns, width, across, blocks: across * Math.ceil(sizeOf(rows) / height) };
}

/** How far along each axis a run of tiles reaches. */
function reach(counts: readonly number[], tiles: number): number[] {
  return counts.map((count, i) => Math.min(count, Math.ceil(tiles / sizeOf(counts.slice(i + 1)))));
}

export function cyclesOf(outline: Outline, shape: GridShape): number {
  const { spans, sharers, parts } = shape;
  const { rows, columns, width, blocks: blocksEach } = layoutOf(outline, shape);
  const covered = (tiles: number) => [
    ...reach(rows, tiles / width),
    ...reach(columns, Math.min(tiles, width)),
  ];
  const tilesEach = blockThreads / sharers;
  const warpTiles = outline.byPoints
    ? Math.min(warpThreads, tilesEach)
    : Math.max(1, warpThreads / sharers);
  const [inWarp, inBlock] = [covered(warpTiles), covered(tilesEach)];
  const copies = sizeOf(spans);
  let [issues, l1, l2, waits] = [20 + copies * Math.log2(sharers) * 3, 0, 0, 0];
  for (const { terms, operations, streams } of outline.regions) {
    const run = streams.some((it) => it.termStride === 1) && terms >= 4 * sharers * parts ? 4 : 1;
    const trips = Math.ceil(terms / parts / sharers / run);
    let loads = 0;
    for (const { strides, termStride, accesses, rows } of streams) {
      const along = (sizes: readonly number[], kind: (s: number) => boolean) =>
        sizeOf(sizes.filter((_, i) => kind(strides[i])));
      const words = along(spans, (s) => s > 0) * (termStride ? run : 1);
      const wide = Math.min(4, termStride === 1 ? run : along(spans, (s) => s === 1));
      const count = (words / wide) * (wide > 1 ? (accesses + 3 * rows) / 4 : accesses);
      const sharing = warpThreads / warpTiles;
      const near = along(inWarp, (s) => s === 1) * (termStride === 1 ? sharing : 1) * wide;
      const lines =
        along(inWarp, (s) => s > 1) * (termStride > 1 ? sharing : 1) * Math.ceil(near / 32);
      loads += count;
      l1 += trips * count * Math.max(wide, lines);
      const high = shape.height > 1 && strides[outline.reuseAxis] ? inBlock[outline.reuseAxis] : 1;
      const run8 =
        termStride === 1 ? 8 : along(inBlock, (s) => s === 1) * along(spans, (s) => s === 1);
      l2 +=
        (trips *
          words *
          along(inBlock, (s) => s > 0) *
          (termStride ? sharers : 1) *
          (1 + (rows - 1) / high) *
          8) /
        Math.min(8, run8);
    }
    issues += trips * (operations * copies * run + loads + 1);
    waits += Math.ceil((trips * loads) / 16);
  }
  const blocks = blocksEach * parts;
  const rounds = Math.ceil(blocks / 132);
  const resident = copies > 32 ? 2 : copies > 8 ? 3 : 6;
  const busy = rounds * Math.max(issues * 2, l1 * 8, l2 / 10);
  const waiting = Math.ceil(rounds / resident) * (waits * 300 + issues);
  const joining = parts > 1 ? 3000 + (parts * sizeOf(outline.extents)) / 500 : 0;
  return 1500 + Math.max(busy, waiting) + Math.min(busy, waiting) / 2 + joining;
}
