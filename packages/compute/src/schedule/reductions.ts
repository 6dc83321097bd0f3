/** Ways to regroup a reduction. Each depends on shapes alone, so the order of sums is fixed. */
import { sizeOf } from '@siglab/core';
import type { Combine, Expr } from '../language/expression.ts';
import { axis, unflatten } from '../language/indexing.ts';
import { reduction } from '../language/kernel.ts';
import { apply, constant } from '../language/operators.ts';
import { substitution } from '../language/rewriting.ts';
import { extentsOf, nodesOf, readsAmong } from '../language/traversal.ts';

export interface Reduction {
  readonly combine: Combine;
  readonly over: readonly Expr[];
  readonly term: Expr;
}

export function partsOf({ form, args }: Expr): Reduction | undefined {
  return form.op === 'reduce'
    ? { combine: form.combine, over: form.over, term: args[0] }
    : undefined;
}

export function combined(combine: Combine, values: readonly Expr[]): Expr {
  return values.reduce((a, b) => (combine === 'add' ? apply('add', a, b) : a[combine](b)));
}

export function identityOf({ combine, term: { type } }: Reduction): Expr {
  return constant({ add: 0, max: -Infinity, min: Infinity }[combine], type);
}

/** Every position of a small grid, as constants. */
export function positionsOf(shape: readonly number[]): Expr[][] {
  return Array.from({ length: sizeOf(shape) }, (_, i) => unflatten(constant(i, 'index'), shape));
}

/** Short axes that guards test. Once they are unrolled, those tests are decided in advance. */
export function shortGuardedAxes(roots: readonly Expr[]): Expr[] {
  const tested = readsAmong(nodesOf(roots)).flatMap((read) => read.guard?.axes ?? []);
  return [...new Set(tested)].filter((axis) => axis.extent <= 4);
}

/** Writes out the short inner axes of a reduction, such as the taps of a small filter. */
export function unrolled(node: Expr): Expr {
  const parts = partsOf(node);
  if (!parts) return node;
  const { combine, over, term } = parts;
  const guarded = shortGuardedAxes([term]);
  const isShort = (it: Expr, i: number) => {
    const inner = extentsOf(over.slice(i));
    return guarded.includes(it) || (Math.max(...inner) < 8 && sizeOf(inner) <= 32);
  };
  const short = over.filter(isShort);
  if (short.length === 0) return node;
  const terms = positionsOf(extentsOf(short)).map((position) =>
    substitution(short.map((it, i) => [it, position[i]]))(term),
  );
  const rest = over.filter((it) => !short.includes(it));
  return reduction(combine, rest, combined(combine, terms));
}

/** Covers `count` elements with full vectors and then ever narrower ones. */
export function vectorsCovering(count: number, lanes: number): { start: number; width: number }[] {
  const vectors = [];
  for (let start = 0, width = lanes; start < count; start += width) {
    while (start + width > count) width /= 2;
    vectors.push({ start, width });
  }
  return vectors;
}

/**
 * Runs reductions along their innermost axis in vectors, `chains` at a time so that each sum need
 * not wait for the last, and joins the lanes at the end.
 */
export function vectorised(node: Expr, lanes: number, chains: number): Expr {
  const parts = partsOf(node);
  if (!parts) return node;
  const { combine, over, term } = parts;
  const [outer, inner] = [over.slice(0, -1), over[over.length - 1]];
  const at = (index: Expr) => substitution([[inner, index]])(term);
  const blocks = Math.floor(inner.extent / (4 * lanes));
  const results: Expr[] = [];
  const reduce = (axes: Expr[], base: Expr, starts: number[], width: number) => {
    const lane = axis(width, 'lane');
    const terms = starts.map((start) => at(base.add(start).add(lane)));
    const loops = axes.filter((it) => it.extent > 1);
    const sums = (chains > 1 ? terms : [combined(combine, terms)]).map((it) =>
      reduction(combine, loops, it),
    );
    results.push(reduction(combine, [lane], combined(combine, sums)));
  };
  if (blocks > 0) {
    const block = axis(blocks);
    reduce(
      [...outer, block],
      block.mul(4 * lanes),
      [0, 1, 2, 3].map((i) => i * lanes),
      lanes,
    );
  }
  const rest = vectorsCovering(inner.extent % (4 * lanes), lanes);
  for (const width of new Set(rest.map((it) => it.width))) {
    const starts = rest.filter((it) => it.width === width).map((it) => it.start);
    reduce(outer, constant(blocks * 4 * lanes, 'index'), starts, width);
  }
  return combined(combine, results);
}
