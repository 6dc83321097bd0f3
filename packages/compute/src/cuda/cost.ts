/** Estimates the time that a kernel takes in some shape. */
import { sizeOf } from '@siglab/core';
import { blockThreads, type GridShape, layoutOf, unrollingFor } from './layout.ts';
import type { Outline, Stream } from './outline.ts';

const [warpThreads, processors] = [32, 132];
/** Memory moves in lines of the first cache and in sectors of the second, of so many words. */
const [lineWords, sectorWords] = [32, 8];

/** Rough nanoseconds for each unit of work on a large card. Fixed, or results would depend on timing. */
const prices = {
  launch: 900,
  block: 30,
  issue: 1.2,
  firstCache: 4.5,
  secondCache: 0.055,
  wait: 160,
  load: 6,
  ownIssue: 1,
  join: 4,
  exchange: 20,
  code: 0.3,
  parts: 1500,
  partial: 0.001,
  overlap: 0.5,
  operandRegisters: 1,
};

/** Some neighbouring threads: how many tiles of each axis they cover, and how many share each. */
interface Team {
  readonly tiles: readonly number[];
  readonly sharers: number;
}

/** The product of some sizes, over the axes along which a stream has such a stride. */
function along({ strides }: Stream, sizes: readonly number[], least: number, most = least): number {
  return sizes.reduce(
    (all, it, i) => (strides[i] >= least && strides[i] <= most ? all * it : all),
    1,
  );
}

/** A team's accesses to a stream fall in `runs` places, each of `length` neighbouring accesses. */
function spreadOf(stream: Stream, { tiles, sharers }: Team) {
  return {
    runs: along(stream, tiles, 2) * (stream.termStride === 2 ? sharers : 1),
    length: along(stream, tiles, 1) * (stream.termStride === 1 ? sharers : 1),
  };
}

/** What one thread does, and what its warp and its block ask of the caches. */
function workOf(outline: Outline, shape: GridShape) {
  const { spans, sharers, height, parts } = shape;
  const { rows, columns, width, blocks } = layoutOf(outline, shape);
  const reach = (counts: number[], tiles: number) =>
    counts.map((count, i) => Math.min(count, Math.ceil(tiles / sizeOf(counts.slice(i + 1)))));
  const teamOf = (threads: number, sharers: number): Team => ({
    tiles: [
      ...reach(rows, threads / sharers / width),
      ...reach(columns, Math.min(threads / sharers, width)),
    ],
    sharers,
  });
  const warpSharers = outline.byPoints
    ? Math.ceil((warpThreads * sharers) / blockThreads)
    : Math.min(warpThreads, sharers);
  const [warp, block] = [teamOf(warpThreads, warpSharers), teamOf(blockThreads, sharers)];

  const points = sizeOf(spans);
  const work = { issues: 0, loads: 0, waits: 0, code: 0, operands: 0, lines: 0, words: 0 };
  for (const { terms, operations, streams } of outline.regions) {
    const run = streams.some((it) => it.termStride === 1) && terms >= 4 * sharers * parts ? 4 : 1;
    const passes = Math.ceil(terms / parts / sharers / run);
    const unrolling = Math.min(passes, unrollingFor(points));
    let [loads, operands] = [0, 0];
    for (const stream of streams) {
      const { strides, termStride, accesses, rows } = stream;
      const words = along(stream, spans, 1, 2) * (termStride ? run : 1);
      const wide = Math.min(4, termStride === 1 ? run : along(stream, spans, 1));
      const count = (words / wide) * (wide > 1 ? (accesses + 3 * rows) / 4 : accesses);
      const [inWarp, inBlock] = [spreadOf(stream, warp), spreadOf(stream, block)];
      const lines = inWarp.runs * Math.ceil((inWarp.length * wide) / lineWords);
      const stacked = height > 1 && strides[outline.reuseAxis] ? height : 1;
      const length = Math.max(inBlock.length * wide, termStride === 1 ? 1 : sectorWords);
      work.lines += passes * count * Math.max(wide, lines);
      work.words += passes * (words / wide) * inBlock.runs * length * (1 + (rows - 1) / stacked);
      loads += count;
      operands += count * wide;
    }
    const issues = operations * points * run + loads;
    work.issues += passes * issues;
    work.loads += passes * loads;
    work.waits += passes / unrolling;
    work.code += unrolling * issues;
    work.operands = Math.max(work.operands, unrolling * operands);
  }
  return {
    ...work,
    points,
    blocks: blocks * parts,
    shuffles: points * Math.log2(warpSharers),
    exchanges: sharers > warpSharers ? Math.ceil(points / 8) * (1 + sharers / warpSharers / 8) : 0,
    partials: parts > 1 ? parts * sizeOf(outline.extents) : 0,
  };
}

/** A processor is either busy or waiting for memory, and blocks that it holds at once hide the waits. */
function timeOf(work: ReturnType<typeof workOf>): number {
  const rounds = Math.ceil(work.blocks / processors);
  const registers = 20 + work.points + prices.operandRegisters * 8 * Math.sqrt(work.operands);
  const atOnce = Math.max(1, Math.min(8, Math.floor(256 / registers)));
  const joining = prices.join * work.shuffles + prices.exchange * work.exchanges;
  const busiest = Math.hypot(
    prices.issue * work.issues,
    prices.firstCache * work.lines,
    prices.secondCache * work.words,
  );
  const busy = rounds * (prices.block + busiest + joining);
  const waiting =
    Math.ceil(rounds / atOnce) *
    (prices.wait * work.waits + prices.load * work.loads + prices.ownIssue * work.issues);
  const fixed = prices.launch + prices.code * work.code;
  const finishing = work.partials > 0 ? prices.parts + prices.partial * work.partials : 0;
  return fixed + Math.max(busy, waiting) + prices.overlap * Math.min(busy, waiting) + finishing;
}

export const nanosecondsOf = (outline: Outline, shape: GridShape) => timeOf(workOf(outline, shape));
