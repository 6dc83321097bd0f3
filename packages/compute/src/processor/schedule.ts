/** The schedule for a processor: vectors, tiles of registers, and one outer loop to share out. */
import { sizeOf } from '@siglab/core';
import type { Expr } from '../language/expression.ts';
import { axis, unflatten } from '../language/indexing.ts';
import type { Kernel, Statement } from '../language/kernel.ts';
import { constant } from '../language/operators.ts';
import { bottomUp, rewriteBody, substitution } from '../language/rewriting.ts';
import { isReduction, nodesOf, rootsOf } from '../language/traversal.ts';
import { simplified } from '../schedule/merging.ts';
import { vectorised, vectorsCovering } from '../schedule/reductions.ts';
import { chooseTiling } from '../schedule/tiling.ts';

/** The width and the number of the vector registers. */
export interface Registers {
  readonly bits: number;
  readonly registers: number;
  /** If so, no reduction is spread over the lanes, since its order would depend on their number. */
  readonly exact?: boolean;
}

/** Enough pieces of a kernel for any usual number of threads to share it evenly. */
const enoughTasks = 64;

type Binding = readonly [Expr, Expr];

/**
 * The same kernel with a single axis, of which a call runs any range. With `isSliced` that is the
 * kernel's own first axis.
 */
export function scheduleForProcessor(original: Kernel, unit: Registers, isSliced: boolean): Kernel {
  const merged = simplified(original, isSliced ? 1 : 0);
  const axes = merged.axes.slice(isSliced ? 1 : 0);
  let { body } = merged;
  const nodes = nodesOf(rootsOf(body));
  const lanes = unit.bits / (nodes.some((node) => node.type === 'float64') ? 64 : 32);
  const { vectorAxis, spans } = chooseTiling(axes, body, lanes, unit.registers, !unit.exact);
  if (!vectorAxis && !unit.exact) {
    const chains = sizeOf([...spans.values()]) > 2 ? 1 : 4;
    const isInnermost = (node: Expr) => isReduction(node) && !nodesOf(node.args).some(isReduction);
    body = rewriteBody(body, [
      bottomUp((node) => (isInnermost(node) ? vectorised(node, lanes, chains) : node)),
    ]);
  }

  // A reduction re-reads its panel of the vector operand, so one panel is finished at a time.
  const others = axes.filter((it) => it !== vectorAxis);
  const panel = vectorAxis ? [vectorAxis] : [];
  const order = nodes.some(isReduction) ? [...panel, ...others] : [...others, ...panel];
  const spanOf = (it: Expr) => spans.get(it) ?? 1;
  const tileCounts = order.map((it) => Math.ceil(it.extent / spanOf(it)));

  let shared = 0;
  while (!isSliced && shared < order.length && sizeOf(tileCounts.slice(0, shared)) < enoughTasks) {
    shared++;
  }
  const task = isSliced ? merged.axes[0] : axis(sizeOf(tileCounts.slice(0, shared)));
  const taskPosition = unflatten(task, tileCounts.slice(0, shared));

  const nest = (depth: number, copies: Binding[][]): Statement[] => {
    if (depth === order.length) return rewriteBody(body, copies.map(substitution));
    const current = order[depth];
    const span = spanOf(current);
    const tile = (start: Expr, count: number) => {
      const indices = vectorsCovering(count, current === vectorAxis ? lanes : 1).map((it) =>
        start.add(it.start).add(axis(it.width, 'lane')),
      );
      // The vectors of one row are neighbours in the code, so they share that row's operands.
      const extended = copies.flatMap((copy) =>
        indices.map((index): Binding[] => [...copy, [current, index]]),
      );
      const transposed = indices.flatMap((_, i) =>
        copies.map((_copy, j) => extended[j * indices.length + i]),
      );
      return nest(depth + 1, current === vectorAxis ? extended : transposed);
    };
    const whole = Math.floor(current.extent / span);
    const remainder = current.extent % span;
    const last = remainder > 0 ? tile(constant(whole * span, 'index'), remainder) : [];
    if (depth >= shared) {
      const counter = axis(whole);
      return [{ kind: 'loop', counter, body: tile(counter.mul(span), span) }, ...last];
    }
    const position = taskPosition[depth];
    return [
      { kind: 'when', condition: position.less(whole), body: tile(position.mul(span), span) },
      { kind: 'when', condition: position.equal(whole), body: last },
    ];
  };
  return { name: original.name, axes: [task], body: nest(0, [[]]) };
}
