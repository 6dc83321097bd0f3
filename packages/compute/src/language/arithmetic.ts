/** How much arithmetic kernels do, so that a benchmark can set it against the machine's limit. */
import { sizeOf } from '@siglab/core';
import type { Expr } from './expression.ts';
import type { Kernel, Statement } from './kernel.ts';
import { extentsOf, isReduction, nodesOf, rootsOf } from './traversal.ts';

const counted = ['add', 'sub', 'mul', 'div'];

function inExpressions(roots: readonly Expr[]): number {
  return nodesOf(roots, (it) => !isReduction(it)).reduce((all, { form, type, args }) => {
    if (form.op === 'reduce') return all + sizeOf(extentsOf(form.over)) * (1 + inExpressions(args));
    return all + Number(type.startsWith('float') && counted.includes(form.op));
  }, 0);
}

/** Of several branches, only the lightest counts. */
function inBody(body: readonly Statement[]): number {
  const loops = body.map((it) => (it.kind === 'loop' ? it.counter.extent * inBody(it.body) : 0));
  const branches = body.flatMap((it) => (it.kind === 'when' ? inBody(it.body) : []));
  const own = inExpressions(rootsOf(body.filter((it) => !('body' in it))));
  return loops.reduce((a, b) => a + b, own) + (branches.length > 0 ? Math.min(...branches) : 0);
}

/** Floating-point additions, multiplications and divisions in one run. */
export const operationsOf = (kernels: readonly Kernel[]): number =>
  kernels.reduce((all, { axes, body }) => all + sizeOf(extentsOf(axes)) * inBody(body), 0);
