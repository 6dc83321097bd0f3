/** Chooses how a kernel uses vector registers, by estimating the cycles of each candidate. */
import { sizeOf } from '@siglab/core';
import type { Expr } from '../language/expression.ts';
import { strideAlong } from '../language/indexing.ts';
import type { Statement } from '../language/kernel.ts';
import {
  type Access,
  conditionsOf,
  extentsOf,
  isReduction,
  nodesOf,
  readsAmong,
  rootsOf,
  writesOf,
} from '../language/traversal.ts';
import { partsOf, shortGuardedAxes, vectorsCovering } from './reductions.ts';

export interface Tiling {
  /** The axis that runs along the lanes. Without one, the reductions do. */
  readonly vectorAxis?: Expr;
  /** How many points of each axis are computed together. */
  readonly spans: ReadonlyMap<Expr, number>;
  /** Short axes that are always computed whole, because that settles the guards on them. */
  readonly forced: readonly Expr[];
}

/** The code that runs outside all reductions, or inside one. */
interface Region {
  readonly over: readonly Expr[];
  readonly operations: number;
  readonly accesses: readonly Access[];
}

export function regionsOf(body: readonly Statement[]): Region[] {
  return regionsUnder(
    rootsOf(body),
    [],
    writesOf(body).map((write) => ({ ...write, isWrite: true })),
  );
}

function regionsUnder(
  roots: readonly Expr[],
  over: readonly Expr[],
  writes: Access[] = [],
): Region[] {
  const nodes = nodesOf(roots, (node) => !isReduction(node));
  const operations = nodes.filter((it) => it.args.length > 0 && it.type !== 'index').length;
  const reads = readsAmong(nodes);
  const inner = nodes.flatMap((node) => {
    const parts = partsOf(node);
    return parts ? regionsUnder([parts.term], [...over, ...parts.over]) : [];
  });
  return [
    { over, operations: Math.max(1, operations - reads.length), accesses: [...writes, ...reads] },
    ...inner,
  ];
}

/** An access that does not lie along the lanes is done one lane at a time. */
function accessCost({ offset, guard }: Access, along: Expr | undefined, lanes: number): number {
  if (!along) return 1;
  const stride = strideAlong(offset, along);
  const isWhole = (stride === 0 || stride === 1) && !guard?.axes.includes(along);
  return isWhole ? 1 : 2 * Math.min(lanes, along.extent);
}

const latencyCycles = 4;
const laneJoinCycles = 4;
/** Past this many operations in a tile's branch, compiling takes longer than the tile can win back. */
const mostOperations = 320;

export function chooseTiling(
  axes: readonly Expr[],
  body: readonly Statement[],
  lanes: number,
  registers: number,
  mayJoinLanes = true,
): Tiling {
  const regions = regionsOf(body);
  const branches = Math.min(4, conditionsOf(body).length);
  const free = axes.filter((it) => !conditionsOf(body).some((test) => test.axes.includes(it)));
  const forced = shortGuardedAxes(rootsOf(body)).filter((it) => free.includes(it));

  const copiesAlong = ({ vectorAxis, spans }: Tiling, axis: Expr) => {
    const span = spans.get(axis) ?? 1;
    return axis === vectorAxis ? vectorsCovering(span, lanes).length : span;
  };
  const cycles = (tiling: Tiling) => {
    const copiesOf = (along: readonly Expr[]) => sizeOf(along.map((it) => copiesAlong(tiling, it)));
    const copies = copiesOf(axes);
    const perTile = regions.map(({ over, operations, accesses }) => {
      const along = tiling.vectorAxis ?? over.at(-1);
      const joinsLanes = !tiling.vectorAxis && along !== undefined;
      const shrink = joinsLanes
        ? vectorsCovering(along.extent % lanes, lanes).length + Math.floor(along.extent / lanes)
        : 0;
      const trips = sizeOf(extentsOf(over)) * (joinsLanes ? shrink / along.extent : 1);
      const loads = accesses.reduce(
        (all, it) => all + copiesOf(it.offset.axes) * accessCost(it, along, lanes),
        0,
      );
      const isChained = over.length > 0 && !joinsLanes;
      const busiest = Math.max((operations * copies) / 2, loads / 2, isChained ? latencyCycles : 0);
      return trips * (busiest + loads / 8 + 0.5) + (joinsLanes ? copies * laneJoinCycles : 0);
    });
    const tiles = sizeOf(axes.map((it) => Math.ceil(it.extent / (tiling.spans.get(it) ?? 1))));
    return tiles * perTile.reduce((a, b) => a + b);
  };
  const fits = (tiling: Tiling) => {
    const copies = sizeOf(axes.map((it) => copiesAlong(tiling, it)));
    const operands = tiling.vectorAxis ? copiesAlong(tiling, tiling.vectorAxis) + 1 : copies + 4;
    const operations = regions.reduce((all, it) => all + it.operations, 0);
    const accumulators = regions.length > 1 ? copies : 2 * copies;
    return (
      accumulators + operands <= registers &&
      copies * operations <= mostOperations * Math.max(branches, Math.min(2, regions.length))
    );
  };
  const best = (candidates: Tiling[]) =>
    candidates
      .map((tiling) => ({ tiling, cost: cycles(tiling) }))
      .reduce((a, b) => (b.cost < a.cost ? b : a)).tiling;
  const widened = (tiling: Tiling, axis: Expr, span: number): Tiling => ({
    ...tiling,
    spans: new Map([...tiling.spans, [axis, Math.min(span, axis.extent)]]),
  });

  const scalar: Tiling = { forced, spans: new Map(forced.map((it) => [it, it.extent])) };
  const open = free.filter((it) => !forced.includes(it)).reverse();
  const base = best([
    ...open.map((it) => widened({ ...scalar, vectorAxis: it }, it, lanes)),
    ...(mayJoinLanes || open.length === 0 ? [scalar] : []),
  ]);
  const { vectorAxis } = base;
  const rows = vectorAxis ? [1, 2, 3, 4].map((n) => widened(base, vectorAxis, n * lanes)) : [base];
  const tiles = rows.flatMap((row) => {
    const others = open.filter((it) => it !== vectorAxis);
    return [
      row,
      ...others.flatMap((it) =>
        evenSpans(it.extent, registers).map((span) => widened(row, it, span)),
      ),
    ];
  });
  return best([base, ...tiles.filter(fits)]);
}

/** The spans from 2 to `most` that cut an extent into tiles as evenly as their number allows. */
function evenSpans(extent: number, most: number): number[] {
  const spans = Array.from({ length: Math.max(0, Math.min(extent, most) - 1) }, (_, i) => i + 2);
  return spans.filter((span) => Math.ceil(extent / Math.ceil(extent / span)) === span);
}
