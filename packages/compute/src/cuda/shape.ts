/** Chooses how a kernel is spread over a GPU's threads. */
import { sizeOf } from '@siglab/core';
import { nanosecondsOf } from './cost.ts';
import { blockThreads, type GridShape, layoutOf } from './layout.ts';
import type { Outline } from './outline.ts';

/** A larger tile would not fit the registers, or would take too long to compile. */
const [mostPoints, mostOperations] = [64, 1280];

const powersOfTwo = (most: number) =>
  Array.from({ length: Math.floor(Math.log2(Math.max(1, most))) + 1 }, (_, i) => 2 ** i);

/** Some points along the threads' own axis, and some along one other. */
function tilesOf({ extents, byPoints, fixedSpans, regions, terms }: Outline): number[][] {
  const least = fixedSpans.map((it) => it ?? 1);
  const widened = (tile: number[], axis: number, spans: number[]) =>
    spans
      .filter((span) => !fixedSpans[axis] && extents[axis] % span === 0)
      .map((span) => tile.with(axis, span));
  const last = extents.length - 1;
  const rows = [least, ...(byPoints ? widened(least, last, terms > 1 ? [2, 4, 8] : [2, 4]) : [])];
  const others = [...extents.keys()].filter((axis) => !byPoints || axis < last);
  const operations = regions.reduce((all, it) => all + it.operations, 0);
  const most = Math.min(mostPoints, mostOperations / operations);
  return rows
    .flatMap((row) => [row, ...others.flatMap((axis) => widened(row, axis, [2, 3, 4, 5, 7, 8]))])
    .filter((tile) => tile === least || sizeOf(tile) <= most);
}

function shapesOf(outline: Outline, parts: number): GridShape[] {
  const tiles = tilesOf(outline);
  return powersOfTwo(Math.min(blockThreads, outline.terms / parts)).flatMap((sharers) =>
    tiles.flatMap((spans) => {
      const heights = [32, 16, 8].map((width) => blockThreads / sharers / width);
      const stacks = heights
        .filter((height) => height > 1 && outline.reuseAxis >= 0)
        .map((height) => ({ spans, sharers, height, parts }))
        .filter((shape) => layoutOf(outline, shape).across > 1);
      return [{ spans, sharers, height: 1, parts }, ...stacks];
    }),
  );
}

export function chooseShape(outline: Outline, partCounts: readonly number[] = [1]): GridShape {
  return partCounts
    .flatMap((parts) => shapesOf(outline, parts))
    .map((shape) => ({ shape, time: nanosecondsOf(outline, shape) }))
    .reduce((a, b) => (b.time < a.time ? b : a)).shape;
}
