/** The schedule for a GPU: a tile of registers for each thread, and reductions shared by threads. */
import { sizeOf } from '@siglab/core';
import type { Expr } from '../language/expression.ts';
import { axis, linear, strideAlong, stridesOf, unflatten } from '../language/indexing.ts';
import { type Kernel, reduction, type Statement } from '../language/kernel.ts';
import { select } from '../language/operators.ts';
import { bottomUp, rewriteBody, substitution } from '../language/rewriting.ts';
import { extentsOf, nodesOf, outerReductions, readsAmong, rootsOf } from '../language/traversal.ts';
import { simplified } from '../schedule/merging.ts';
import {
  combined,
  identityOf,
  partsOf,
  positionsOf,
  type Reduction,
} from '../schedule/reductions.ts';
import { soleReductionOf, splitReduction } from '../schedule/splitting.ts';
import { blockThreads, layoutOf } from './layout.ts';
import { outlineOf } from './outline.ts';
import { chooseShape } from './shape.ts';

export interface GridKernel {
  readonly name: string;
  readonly body: readonly Statement[];
  readonly blocks: number;
  /** A block works on `tile.extent` tiles, each with `sharer.extent` threads. */
  readonly block: Expr;
  readonly tile: Expr;
  readonly sharer: Expr;
  /** Whether neighbouring threads share a tile, rather than take neighbouring tiles. */
  readonly sharersAdjacent: boolean;
}

/** Past these, the terms of a part and all the parts' results, cutting never pays. */
const [fewestTerms, mostPartials] = [64, 2 ** 23];

/** Into how many parts a reduction should be cut, where it has too few results to fill the card. */
export function partsFor(original: Kernel): number {
  const kernel = simplified(original);
  const sole = soleReductionOf(kernel);
  const terms = sole ? extentsOf(sole.over) : [];
  const most = Math.min(sizeOf(terms) / fewestTerms, mostPartials / sizeOf(extentsOf(kernel.axes)));
  const counts = partCounts(terms).filter((it) => it <= most);
  return counts.length > 1 ? chooseShape(outlineOf(kernel).outline, counts).parts : 1;
}

/** Numbers of equal parts that the leading axes can be cut into, each half as large again as the last. */
function partCounts(extents: readonly number[]): number[] {
  const counts = [1];
  let whole = 1;
  for (const extent of extents) {
    for (let divisor = 2; divisor <= extent && whole * divisor <= 1024; divisor++) {
      const isNew = whole * divisor >= 1.5 * counts[counts.length - 1];
      if (isNew && extent % divisor === 0) counts.push(whole * divisor);
    }
    whole *= extent;
  }
  return counts;
}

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
  const { outline, axes } = outlineOf(kernel);
  const shape = chooseShape(outline);
  const { spans, sharers, height } = shape;
  const { rows, columns, width, across, blocks } = layoutOf(outline, shape);
  const [block, tile, sharer] = [blocks, blockThreads / sharers, sharers].map((it) => axis(it));
  const row = block.div(across).mul(height).add(tile.div(width));
  const column = block.mod(across).mul(width).add(tile.mod(width));
  const start = [
    ...unflatten(row.clamp(sizeOf(rows)), rows),
    ...unflatten(column.clamp(sizeOf(columns)), columns),
  ];

  // A thread's points come in runs of four, the widest load, and neighbours take neighbouring runs.
  const indexOf = (i: number, within: Expr) => {
    const run = outline.byPoints && i === axes.length - 1 ? Math.min(4, spans[i]) : spans[i];
    return start[i]
      .mul(run)
      .add(within.mod(run))
      .add(within.div(run).mul((run * axes[i].extent) / spans[i]));
  };
  const copies = positionsOf(spans).map((within) =>
    substitution(axes.map((it, i) => [it, indexOf(i, within[i])])),
  );
  const share = bottomUp((node) => {
    const parts = partsOf(node);
    return parts ? shared(parts, sharer) : node;
  });
  const body = rewriteBody(rewriteBody(kernel.body, [share]), copies);

  // Every thread of a block must reach a shared reduction, even one that then stores nothing.
  const values = sharers > 1 ? outerReductions(rootsOf(body)) : [];
  const storing: Statement = {
    kind: 'when',
    condition: row
      .less(sizeOf(rows))
      .and(column.less(sizeOf(columns)))
      .and(sharer.equal(0)),
    body,
  };
  return {
    name: kernel.name,
    body: [{ kind: 'keep', values }, storing],
    blocks,
    block,
    tile,
    sharer,
    sharersAdjacent: !outline.byPoints,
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
