/** Fewer, longer loops: neighbouring axes that always step through memory as one become one. */
import type { Expr } from '../language/expression.ts';
import { axis, termsOf } from '../language/indexing.ts';
import { type Kernel, reduction } from '../language/kernel.ts';
import { constant } from '../language/operators.ts';
import { bottomUp, type Rewrite, rewriteBody, substitution } from '../language/rewriting.ts';
import { nodesOf, rootsOf } from '../language/traversal.ts';
import { partsOf, unrolled } from './reductions.ts';

function merge(axes: readonly Expr[], roots: readonly Expr[]): { axes: Expr[]; rewrite: Rewrite } {
  const operands = nodesOf(roots).flatMap((node) => (node.form.op === 'linear' ? [] : node.args));
  const indices = [...roots, ...operands].filter((it) => it.type === 'index').map(termsOf);
  const stepsAsOne = (outer: Expr, inner: Expr) =>
    indices.every(({ atoms, coefficients }) => {
      const stride = (along: Expr) => coefficients[atoms.indexOf(along)] ?? 0;
      return stride(outer) === stride(inner) * inner.extent;
    });

  const merged: Expr[] = [];
  const bindings: [Expr, Expr][] = [];
  let extent = 1;
  axes.forEach((current, i) => {
    extent *= current.extent;
    if (i + 1 < axes.length && stepsAsOne(current, axes[i + 1])) {
      bindings.push([current, constant(0, 'index')]);
    } else {
      merged.push(extent === current.extent ? current : axis(extent));
      bindings.push([current, merged[merged.length - 1]]);
      extent = 1;
    }
  });
  return { axes: merged, rewrite: substitution(bindings) };
}

/** The first `fixed` axes of the kernel are left alone. */
function withMergedAxes(kernel: Kernel, fixed: number): Kernel {
  const { axes, rewrite } = merge(kernel.axes.slice(fixed), rootsOf(kernel.body));
  const mergeReductions = bottomUp((node) => {
    const parts = partsOf(node);
    if (!parts) return node;
    const inner = merge(parts.over, [parts.term]);
    return reduction(parts.combine, inner.axes, inner.rewrite(parts.term));
  });
  return {
    name: kernel.name,
    axes: [...kernel.axes.slice(0, fixed), ...axes],
    body: rewriteBody(kernel.body, [(node) => mergeReductions(rewrite(node))]),
  };
}

/** Where every schedule starts: axes merged, and then the short ones of reductions written out. */
export function simplified(kernel: Kernel, fixed = 0): Kernel {
  const merged = withMergedAxes(kernel, fixed);
  return { ...merged, body: rewriteBody(merged.body, [bottomUp(unrolled)]) };
}
