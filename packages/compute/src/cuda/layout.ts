/** How a kernel's points are dealt out to a GPU's blocks and threads. */
import { sizeOf } from '@siglab/core';
import type { Outline } from './outline.ts';

export const blockThreads = 256;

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

/** How many passes of a loop are written out, when it holds so many sums. */
export const unrollingFor = (sums: number) => (sums > 16 ? 2 : sums > 4 ? 4 : 8);
