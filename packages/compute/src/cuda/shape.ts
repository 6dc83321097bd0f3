/** Chooses how a kernel is spread over a GPU's threads, by estimating the cycles of each candidate. */
import { sizeOf } from '@siglab/core';
import type { Expr } from '../language/expression.ts';
import { strideAlong } from '../language/indexing.ts';
import type { Kernel } from '../language/kernel.ts';
import { conditionsOf, extentsOf } from '../language/traversal.ts';
import { soleReductionOf } from '../schedule/splitting.ts';
import { chooseTiling, regionsOf } from '../schedule/tiling.ts';

export const blockThreads = 256;

export interface GridShape {
  /** Neighbouring threads take neighbouring points of this axis, or else terms of the reduction. */
  readonly threadAxis?: Expr;
  /** How many points of each axis one thread computes. */
  readonly spans: ReadonlyMap<Expr, number>;
  /** How many threads of a block share one reduction. */
  readonly sharers: number;
  /** Into how many partial results an earlier kernel should cut the reduction. */
  readonly parts: number;
}

/** A large card, roughly. The choice must not depend on the real one, or results would too. */
const card = { processors: 128, lanes: 128, memoryLatency: 300, launch: 4000 };
const powersOfTwo = (most: number) =>
  Array.from({ length: Math.floor(Math.log2(Math.max(1, most))) + 1 }, (_, i) => 2 ** i);

export function chooseGridShape(kernel: Kernel, maySplit: boolean): GridShape {
  const { axes, body } = kernel;
  const { vectorAxis: threadAxis, forced } = chooseTiling(axes, body, 32, 0);
  const regions = regionsOf(body);
  const sole = soleReductionOf(kernel);
  const terms = sole && regions.length === 2 ? sizeOf(extentsOf(sole.over)) : 1;

  const cycles = ({ spans, sharers, parts }: GridShape) => {
    const copiesOf = (along: readonly Expr[]) => sizeOf(along.map((it) => spans.get(it) ?? 1));
    const copies = copiesOf(axes);
    const tiles = sizeOf(extentsOf(axes)) / copies;
    let [issues, transfers, waits] = [20 + copies * Math.log2(sharers) * 4, 0, 0];
    for (const { over, operations, accesses } of regions) {
      const trips = over.length > 0 ? Math.ceil(sizeOf(extentsOf(over)) / sharers / parts) : 1;
      const along = threadAxis ?? over.at(-1);
      // Threads that share a reduction leave fewer neighbours to read one line of memory together.
      const neighbours = threadAxis
        ? (blockThreads / sharers) * copiesOf([threadAxis])
        : sharers * 4;
      const words = accesses.map(({ offset }) => {
        const isApart =
          along && strideAlong(offset, along) !== 0 && neighbours < Math.min(32, along.extent);
        return copiesOf(offset.axes) * (isApart ? Math.min(8, 32 / neighbours) : 1);
      });
      const loads = words.reduce((all, it) => all + Math.ceil(it / 4), 0);
      issues += trips * (operations * copies + loads + 1);
      transfers += trips * words.reduce((a, b) => a + b, 0);
      waits += Math.ceil(trips / (copies <= 4 ? 16 : 4));
    }
    const blocks = Math.ceil((tiles * sharers * parts) / blockThreads);
    const resident = copies > 32 ? 2 : copies > 8 ? 3 : 6;
    const rounds = Math.ceil(blocks / card.processors);
    const busy =
      rounds *
      Math.min(blockThreads, tiles * sharers * parts + 31) *
      Math.max(issues / card.lanes, transfers / 32);
    const waiting =
      Math.ceil(rounds / resident) *
      (waits * card.memoryLatency + issues + (sharers > 1 ? 60 * copies : 0));
    const joining = parts > 1 ? card.launch + (parts * tiles * copies) / 100 : 0;
    return Math.max(busy, waiting) + Math.min(busy, waiting) / 2 + joining;
  };

  const isFree = (it: Expr) =>
    !forced.includes(it) && !conditionsOf(body).some((test) => test.axes.includes(it));
  const operations = regions.reduce((all, it) => all + it.operations, 0);
  const base = forced.map((it) => [it, it.extent] as const);
  const divisors = (it: Expr, among: number[]) =>
    among.filter((span) => it.extent % span === 0).map((span) => [[it, span] as const]);
  const rows = threadAxis ? divisors(threadAxis, terms > 1 ? [1, 2, 4, 8] : [1, 2, 4]) : [[]];
  const columns = axes
    .filter((it) => it !== threadAxis && isFree(it))
    .flatMap((it) => divisors(it, [2, 3, 4, 7, 8]));
  const tiles = rows
    .flatMap((row) => [[], ...columns].map((column) => new Map([...base, ...row, ...column])))
    .filter((spans, i) => i === 0 || sizeOf([...spans.values()]) <= Math.min(64, 640 / operations));

  let best = { cost: Infinity, shape: { threadAxis, spans: tiles[0], sharers: 1, parts: 1 } };
  for (const parts of sole && maySplit ? partCounts(sole.over) : [1]) {
    for (const sharers of powersOfTwo(Math.min(blockThreads, terms / parts))) {
      for (const spans of tiles) {
        const shape = { threadAxis, spans, sharers, parts };
        const cost = cycles(shape);
        if (cost < best.cost) best = { cost, shape };
      }
    }
  }
  return best.shape;
}

/** The numbers of equal parts that the leading axes of a reduction can be cut into. */
function partCounts(over: readonly Expr[]): number[] {
  const counts = [1];
  let whole = 1;
  for (const { extent } of over) {
    for (let divisor = 2; divisor <= extent && whole * divisor <= 1024; divisor++) {
      if (extent % divisor === 0) counts.push(whole * divisor);
    }
    whole *= extent;
  }
  return counts;
}
