/** Turning one reduction into two kernels: one for partial results, and one that joins them. */
import { load, temporary } from '../language/buffer.ts';
import type { Expr } from '../language/expression.ts';
import { axis, linear, stridesOf } from '../language/indexing.ts';
import { type Kernel, reduction } from '../language/kernel.ts';
import { bottomUp, rewriteBody } from '../language/rewriting.ts';
import { extentsOf, outerReductions } from '../language/traversal.ts';
import { partsOf, type Reduction } from './reductions.ts';

export interface SoleReduction extends Reduction {
  readonly node: Expr;
}

/** The reduction of a kernel that stores one value with just one reduction in it. */
export function soleReductionOf({
  body: [statement, ...others],
}: Kernel): SoleReduction | undefined {
  if (statement?.kind !== 'store' || others.length > 0) return undefined;
  const [node, ...more] = outerReductions(statement.writes.map((write) => write.value));
  const parts = node && partsOf(node);
  return parts && more.length === 0 ? { ...parts, node } : undefined;
}

export interface Split {
  /** What the first kernel runs over, before the original's own axes. */
  readonly axes: readonly Expr[];
  /** Which of how many partial results a point of those axes writes. */
  readonly part: Expr;
  readonly parts: number;
  /** What it writes, given what is there. */
  readonly value: (earlier: Expr) => Expr;
}

export function splitReduction(
  kernel: Kernel,
  { node, combine }: SoleReduction,
  split: Split,
): [Kernel, Kernel] {
  const shape = [split.parts, ...extentsOf(kernel.axes)];
  const { storage } = temporary(
    shape,
    node.type === 'float64' || node.type === 'int32' ? node.type : 'float32',
  );
  const offsetOf = (part: Expr) => linear([part, ...kernel.axes], stridesOf(shape));
  const offset = offsetOf(split.part);
  const each = axis(split.parts);
  const total = reduction(combine, [each], load(storage, offsetOf(each)));
  const finish = bottomUp((it) => (it === node ? total : it));
  return [
    {
      name: `${kernel.name} in parts`,
      axes: [...split.axes, ...kernel.axes],
      body: [
        { kind: 'store', writes: [{ storage, offset, value: split.value(load(storage, offset)) }] },
      ],
    },
    { ...kernel, body: rewriteBody(kernel.body, [finish]) },
  ];
}
