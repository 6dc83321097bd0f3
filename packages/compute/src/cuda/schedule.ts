/** The schedule for a GPU: a tile of registers for each thread, and reductions shared by threads. */
import { sizeOf } from '@siglab/core';
import type { Expr } from '../language/expression.ts';
import { axis, linear, strideAlong, stridesOf, unflatten } from '../language/indexing.ts';
import { type Kernel, reduction, type Statement } from '../language/kernel.ts';
import { select } from '../language/operators.ts';
import { bottomUp, rewriteBody, substitution } from '../language/rewriting.ts';
import { extentsOf, nodesOf, readsAmong, rootsOf } from '../language/traversal.ts';
import { simplified } from '../schedule/merging.ts';
import {
  combined,
  identityOf,
  partsOf,
  positionsOf,
  type Reduction,
} from '../schedule/reductions.ts';
import { soleReductionOf, splitReduction } from '../schedule/splitting.ts';
import { blockThreads, chooseGridShape } from './shape.ts';

export interface GridKernel {
  readonly name: string;
  readonly body: readonly Statement[];
  readonly blocks: number;
  /** A block works on `blockThreads / sharer.extent` tiles, each with that many threads. */
  readonly block: Expr;
  readonly tile: Expr;
  readonly sharer: Expr;
  /** Whether neighbouring threads share a tile, rather than take neighbouring tiles. */
  readonly sharersAdjacent: boolean;
}

/** Into how many parts a reduction should be cut, where it has too few results to fill the card. */
export const partsFor = (kernel: Kernel) => chooseGridShape(simplified(kernel), true).parts;

export function inParts(original: Kernel, parts: number): Kernel[] {
  const kernel = parts > 1 ? simplified(original) : original;
  const sole = parts > 1 && soleReductionOf(kernel);
  if (!sole) return [kernel];
  let left = parts;
  const cuts = sole.over.map((whole) => {
    const [outer, inner] = [
      Math.min(left, whole.extent),
      whole.extent / Math.min(left, whole.extent),
    ].map((it) => axis(it));
    left /= outer.extent;
    return { whole, outer, inner };
  });
  const term = substitution(
    cuts.map((it) => [it.whole, it.outer.mul(it.inner.extent).add(it.inner)]),
  )(sole.term);
  const axes = cuts.map((it) => it.outer).filter((it) => it.extent > 1);
  const part = linear(axes, stridesOf(extentsOf(axes)));
  const value = () =>
    reduction(
      sole.combine,
      cuts.map((it) => it.inner),
      term,
    );
  return splitReduction(kernel, sole, { axes, part, parts, value });
}

export function scheduleForGrid(original: Kernel): GridKernel {
  const kernel = simplified(original);
  const { threadAxis, spans, sharers } = chooseGridShape(kernel, false);
  const order = [
    ...kernel.axes.filter((it) => it !== threadAxis),
    ...(threadAxis ? [threadAxis] : []),
  ];
  const spanList = order.map((it) => spans.get(it) ?? 1);
  const tileCounts = order.map((it, i) => it.extent / spanList[i]);
  const [tiles, tilesEach] = [sizeOf(tileCounts), blockThreads / sharers];
  const blocks = Math.ceil(tiles / tilesEach);
  const [block, tile, sharer] = [blocks, tilesEach, sharers].map((it) => axis(it));
  const number = block.mul(tilesEach).add(tile);
  const start = unflatten(number.clamp(tiles), tileCounts);

  // A thread's points come in runs of four, the widest load, and neighbours take neighbouring runs.
  const indexOf = (i: number, within: Expr) => {
    const run = order[i] === threadAxis ? Math.min(4, spanList[i]) : spanList[i];
    return start[i]
      .mul(run)
      .add(within.mod(run))
      .add(within.div(run).mul(run * tileCounts[i]));
  };
  const copies = positionsOf(spanList).map((within) =>
    substitution(order.map((it, i) => [it, indexOf(i, within[i])])),
  );
  const share = bottomUp((node) => {
    const parts = partsOf(node);
    return parts ? shared(parts, sharer) : node;
  });
  const body = rewriteBody(rewriteBody(kernel.body, [share]), copies);

  // Every thread of a block must reach a shared reduction, even one that then stores nothing.
  const computing: Statement[] = sharers > 1 ? [{ kind: 'keep', values: rootsOf(body) }] : [];
  const storing: Statement = {
    kind: 'when',
    condition: number.less(tiles).and(sharer.equal(0)),
    body,
  };
  return {
    name: kernel.name,
    body: [...computing, storing],
    blocks,
    block,
    tile,
    sharer,
    sharersAdjacent: !threadAxis,
  };
}

/** Deals the terms out to the threads that `sharer` counts, four neighbours at a time where
 * that makes one load, and joins their results. */
function shared(parts: Reduction, sharer: Expr): Expr {
  const { combine, over, term } = parts;
  const last = over.length - 1;
  const inRuns = readsAmong(nodesOf([term])).some(
    (read) => strideAlong(read.offset, over[last]) === 1,
  );
  const run =
    inRuns && over[last].extent % 4 === 0 && sizeOf(extentsOf(over)) >= 4 * sharer.extent ? 4 : 1;
  const extents = extentsOf(over).with(last, over[last].extent / run);

  // Threads go first where they divide an axis evenly, and then to the longest axis.
  const shares = extents.map(() => 1);
  const unplaced = () => sharer.extent / sizeOf(shares);
  for (let i = last; i >= 0; i--)
    while (unplaced() > 1 && extents[i] % (2 * shares[i]) === 0) shares[i] *= 2;
  const lengths = extents.map((extent, i) => extent / shares[i]);
  shares[lengths.indexOf(Math.max(...lengths))] *= unplaced();

  const counters = extents.map((extent, i) => axis(Math.ceil(extent / shares[i])));
  const indices = unflatten(sharer, shares).map((place, i) =>
    counters[i].mul(shares[i]).add(place),
  );
  const isInside = indices.map((index, i) => index.less(extents[i])).reduce((a, b) => a.and(b));
  const terms = Array.from({ length: run }, (_, element) => {
    const position = indices.map((index, i) => index.clamp(extents[i]));
    position[last] = position[last].mul(run).add(element);
    return substitution(over.map((it, i) => [it, position[i]]))(term);
  });
  const own = reduction(
    combine,
    counters,
    select(isInside, combined(combine, terms), identityOf(parts)),
  );
  return reduction(combine, [sharer], own);
}
