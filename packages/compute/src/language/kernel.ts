import type { Storage } from './buffer.ts';
import { type Combine, Expr } from './expression.ts';
import { axis } from './indexing.ts';
import { isAbsent, toExpr } from './operators.ts';
import { nodesOf, readsAmong, storagesWrittenBy } from './traversal.ts';

export interface Write {
  readonly storage: Storage;
  readonly offset: Expr;
  readonly value: Expr;
}

export type Statement =
  | { readonly kind: 'store'; readonly writes: readonly Write[] }
  /** Computes values now, because a later store may change what they read. */
  | { readonly kind: 'keep'; readonly values: readonly Expr[] }
  | { readonly kind: 'loop'; readonly counter: Expr; readonly body: readonly Statement[] }
  | { readonly kind: 'when'; readonly condition: Expr; readonly body: readonly Statement[] };

/** What to do at each point of a grid. The points are independent and run in any order. */
export interface Kernel {
  readonly name: string;
  readonly axes: readonly Expr[];
  readonly body: readonly Statement[];
}

/** Where the statements of the kernel being described go. */
let block: { statements: Statement[]; inBranch: boolean } | undefined;

function collect(describe: () => void, inBranch = insideBranch()): Statement[] {
  const outer = block;
  const statements: Statement[] = [];
  block = { statements, inBranch };
  try {
    describe();
  } finally {
    block = outer;
  }
  return statements;
}

export const insideBranch = () => block?.inBranch ?? false;

export function record(statement: Statement): void {
  if (!block) throw new Error('Stores, loops and branches belong inside kernel().');
  block.statements.push(statement);
}

export function recordRead(value: Expr): Expr {
  block?.statements.push({ kind: 'keep', values: [value] });
  return value;
}

/** Describes what happens at each point of `shape`. No point may touch what another one writes. */
export function kernel(
  name: string,
  shape: readonly number[],
  describe: (...position: Expr[]) => void,
): Kernel {
  const position = gridOf(shape);
  const body = collect(() => describe(...position), false);
  const written = storagesWrittenBy(body);
  return { name, axes: position.filter(isAxis), body: withoutNeedlessKeeps(body, written) };
}

function withoutNeedlessKeeps(body: readonly Statement[], written: Set<Storage>): Statement[] {
  const canChange = (values: readonly Expr[]) =>
    readsAmong(nodesOf(values)).some((read) => written.has(read.storage));
  return body
    .filter((statement) => statement.kind !== 'keep' || canChange(statement.values))
    .map((statement) =>
      'body' in statement
        ? { ...statement, body: withoutNeedlessKeeps(statement.body, written) }
        : statement,
    );
}

const isAxis = (index: Expr) => index.value === undefined;

function gridOf(shape: readonly number[]): Expr[] {
  if (shape.every((it) => Number.isInteger(it) && it > 0)) return shape.map((it) => axis(it));
  throw new RangeError(`Each extent of [${shape.join()}] must be a whole number from 1.`);
}

/** Repeats in order, so each pass sees the stores of the one before. */
export function loop(count: number, describe: (counter: Expr) => void): void {
  const counter = axis(count);
  record({ kind: 'loop', counter, body: collect(() => describe(counter)) });
}

/** Runs only where the condition holds. Keeping its indices in bounds is then up to the caller. */
export function when(condition: Expr, describe: () => void): void {
  record({ kind: 'when', condition: toExpr(condition, 'bool'), body: collect(describe, true) });
}

export function reduction(combine: Combine, over: readonly Expr[], term: Expr): Expr {
  if (!over.every(isAxis)) over = over.filter(isAxis);
  if (over.length === 0 || isAbsent(term)) return term;
  return new Expr(term.type, { op: 'reduce', combine, over }, [term]);
}

function reducer(combine: Combine) {
  return (shape: readonly number[], term: (...position: Expr[]) => Expr): Expr => {
    const position = gridOf(shape);
    let result: Expr | undefined;
    const statements = collect(() => (result = reduction(combine, position, term(...position))));
    if (!result || statements.some((statement) => statement.kind !== 'keep')) {
      throw new Error('The term of a reduction gives a value and stores nothing.');
    }
    if (result.type === 'bool' || result.type === 'index') {
      throw new TypeError(`A term of type ${result.type} cannot be reduced. Convert it with as().`);
    }
    return recordRead(result);
  };
}

/** Σ term over every position of `shape`, in an order that does not depend on the threads. */
export const sum = reducer('add');
export const maximum = reducer('max');
export const minimum = reducer('min');
