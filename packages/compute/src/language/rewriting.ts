/** Changing a kernel's description. Every schedule is made of these. */
import { load } from './buffer.ts';
import { Expr } from './expression.ts';
import { linear } from './indexing.ts';
import { reduction, type Statement, type Write } from './kernel.ts';
import { apply, cast, clamp, select } from './operators.ts';

export type Rewrite = (node: Expr) => Expr;

function rebuild(node: Expr, args: Expr[]): Expr {
  const { form } = node;
  switch (form.op) {
    case 'constant':
    case 'axis':
    case 'lane':
      return node;
    case 'linear':
      return linear(args, form.coefficients, form.constant);
    case 'clamp':
      return clamp(args[0], form.extent);
    case 'load':
      return load(form.storage, args[0], args[1]);
    case 'reduce':
      return reduction(form.combine, form.over, args[0]);
    case 'select':
      return select(args[0], args[1], args[2]);
    case 'cast':
      return cast(args[0], node.type);
    case 'bits':
      return new Expr(node.type, form, args);
    default:
      return apply(form.op, args[0], args[1]);
  }
}

/** Applies `change` to each node, arguments first. Nodes that were shared stay shared. */
export function bottomUp(change: Rewrite, isAffected = (_node: Expr) => true): Rewrite {
  const done = new Map<Expr, Expr>();
  const rewrite: Rewrite = (node) => {
    if (!isAffected(node)) return node;
    let result = done.get(node);
    if (!result) {
      const args = node.args.map(rewrite);
      result = change(args.every((arg, i) => arg === node.args[i]) ? node : rebuild(node, args));
      done.set(node, result);
    }
    return result;
  };
  return rewrite;
}

/** Replaces axes by indices. */
export function substitution(bindings: Iterable<readonly [Expr, Expr]>): Rewrite {
  const bound = new Map(bindings);
  return bottomUp(
    (node) => bound.get(node) ?? node,
    (node) => node.axes.some((axis) => bound.has(axis)),
  );
}

/**
 * Interleaves one copy of the statements for each rewrite, inside the same loops and branches. The
 * copies must be independent, and must agree on every condition.
 */
export function rewriteBody(
  body: readonly Statement[],
  rewrites: readonly Rewrite[],
  move = (write: Write) => write,
): Statement[] {
  return body.flatMap((statement): Statement[] => {
    if (statement.kind === 'keep') {
      return [
        { kind: 'keep', values: rewrites.flatMap((rewrite) => statement.values.map(rewrite)) },
      ];
    }
    if (statement.kind === 'store') {
      const writes = rewrites.flatMap((rewrite) =>
        statement.writes.map((it) =>
          move({ ...it, offset: rewrite(it.offset), value: rewrite(it.value) }),
        ),
      );
      return [{ kind: 'store', writes }];
    }
    const inner = rewriteBody(statement.body, rewrites, move);
    if (statement.kind === 'loop') return [{ ...statement, body: inner }];
    const condition = rewrites[0](statement.condition);
    return condition.value === 0 ? [] : [{ kind: 'when', condition, body: inner }];
  });
}
