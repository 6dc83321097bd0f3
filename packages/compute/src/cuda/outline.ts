/** What matters about a kernel when it is spread over a GPU's threads, as plain numbers. */
import { groupsOf, sizeOf } from '@siglab/core';
import type { Expr } from '../language/expression.ts';
import { strideAlong, termsOf } from '../language/indexing.ts';
import type { Kernel } from '../language/kernel.ts';
import {
  type Access,
  conditionsOf,
  extentsOf,
  isReduction,
  nodesOf,
  outerReductions,
  parametersOf,
  readsAmong,
  rootsOf,
  statementsOf,
  storagesWrittenBy,
} from '../language/traversal.ts';
import { chooseTiling, regionsOf } from '../schedule/tiling.ts';

/** Accesses to one array that move alike, as the taps of a stencil do. */
export interface Stream {
  /** Along each axis: 0, 1, or more for any other. */
  readonly strides: readonly number[];
  /** The same along the last axis of its reduction. */
  readonly termStride: number;
  readonly accesses: number;
  /** In how many places, too far apart to share a line of memory, those lie. */
  readonly rows: number;
}

export interface Outline {
  readonly extents: readonly number[];
  /** Whether neighbouring threads take neighbouring points of the last axis, or else terms. */
  readonly byPoints: boolean;
  /** The axis along which threads can best reuse each other's reads, or −1. */
  readonly reuseAxis: number;
  /** For each axis, how many of its points a thread must take, where there is no choice. */
  readonly fixedSpans: readonly (number | undefined)[];
  /** The most threads that could share the reductions of one point. */
  readonly terms: number;
  /** The code outside all reductions, and then that inside each. */
  readonly regions: readonly { terms: number; operations: number; streams: Stream[] }[];
}

/** The outline, and the kernel's axes in the order that it uses. */
export function outlineOf(kernel: Kernel): { outline: Outline; axes: Expr[] } {
  const { body } = kernel;
  const { vectorAxis, forced } = chooseTiling(kernel.axes, body, 32, 0);
  const axes = kernel.axes.toSorted((a, b) => Number(a === vectorAxis) - Number(b === vectorAxis));
  const tested = conditionsOf(body).flatMap((it) => it.axes);
  const storages = parametersOf(kernel);
  const kindOf = ({ storage, offset, isWrite }: Access) =>
    [storages.indexOf(storage), isWrite, axes.map((it) => strideAlong(offset, it))].join();
  const regions = regionsOf(body).map((region) => ({
    ...region,
    groups: groupsOf(region.accesses, kindOf),
  }));
  const busiest = regions.slice(regions.length > 1 ? 1 : 0).flatMap((it) => it.groups);
  const outline = {
    extents: extentsOf(axes),
    byPoints: vectorAxis !== undefined,
    reuseAxis: vectorAxis
      ? axes
          .slice(0, -1)
          .findLastIndex((it) => busiest.some((like) => reuses(like, it, vectorAxis)))
      : -1,
    fixedSpans: axes.map((it) =>
      forced.includes(it) ? it.extent : tested.includes(it) ? 1 : undefined,
    ),
    terms: canShare(kernel) ? Math.max(...regions.map((it) => sizeOf(extentsOf(it.over)))) : 1,
    regions: regions.map(({ over, operations, groups }) => ({
      terms: sizeOf(extentsOf(over)),
      operations,
      streams: groups.map((like) => streamOf(like, axes, over)),
    })),
  };
  return { outline, axes };
}

const startsOf = (like: readonly Access[]) => like.map((it) => termsOf(it.offset).constant);

function streamOf(like: readonly Access[], axes: readonly Expr[], over: readonly Expr[]): Stream {
  const [{ offset }] = like;
  const kindOf = (along: Expr) => (Math.abs(strideAlong(offset, along)) <= 1 ? 1 : 2);
  const stride = (along: Expr) => (offset.axes.includes(along) ? kindOf(along) : 0);
  const starts = [...new Set(startsOf(like))].sort((a, b) => a - b);
  return {
    strides: axes.map(stride),
    termStride: over.some(stride) ? stride(over[over.length - 1]) || 2 : 0,
    accesses: starts.length,
    rows: starts.filter((start, i) => i === 0 || start - starts[i - 1] > 4).length,
  };
}

/** Whether a step along the axis meets the same weights, or the next row of a stencil. */
function reuses(like: readonly Access[], along: Expr, threadAxis: Expr): boolean {
  const [[{ offset }], starts] = [like, startsOf(like)];
  const stride = strideAlong(offset, along);
  return offset.axes.includes(threadAxis) && starts.some((it) => starts.includes(it + stride));
}

/** Threads can share reductions that may all be done first, and that hold no others. */
function canShare({ body }: Kernel): boolean {
  const inside = nodesOf(outerReductions(rootsOf(body)).flatMap((it) => it.args));
  const written = storagesWrittenBy(body);
  return (
    statementsOf(body).every((it) => !('body' in it)) &&
    !inside.some(isReduction) &&
    !readsAmong(inside).some((it) => written.has(it.storage))
  );
}
