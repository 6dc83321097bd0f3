/** Reading a kernel's description. */
import type { Storage } from './buffer.ts';
import type { Expr } from './expression.ts';
import type { Kernel, Statement, Write } from './kernel.ts';

/** Every distinct expression under the roots, arguments first. `enter` can stop the descent. */
export function nodesOf(roots: readonly Expr[], enter = (_node: Expr) => true): Expr[] {
  const found = new Set<Expr>();
  const visit = (node: Expr) => {
    if (found.has(node)) return;
    if (enter(node)) node.args.forEach(visit);
    found.add(node);
  };
  roots.forEach(visit);
  return [...found];
}

export const isReduction = (node: Expr) => node.form.op === 'reduce';

/** The reductions under the roots that no other reduction encloses. */
export function outerReductions(roots: readonly Expr[]): Expr[] {
  return nodesOf(roots, (node) => !isReduction(node)).filter(isReduction);
}

export function statementsOf(body: readonly Statement[], found: Statement[] = []): Statement[] {
  for (const statement of body) {
    found.push(statement);
    if ('body' in statement) statementsOf(statement.body, found);
  }
  return found;
}

export function writesOf(body: readonly Statement[]): Write[] {
  const writes = [];
  for (const it of statementsOf(body)) if (it.kind === 'store') writes.push(...it.writes);
  return writes;
}

export const storagesWrittenBy = (body: readonly Statement[]): Set<Storage> =>
  new Set(writesOf(body).map((write) => write.storage));

export function conditionsOf(body: readonly Statement[]): Expr[] {
  return statementsOf(body)
    .filter((it) => it.kind === 'when')
    .map((it) => it.condition);
}

/** The expressions that the statements evaluate. */
export function rootsOf(body: readonly Statement[]): Expr[] {
  const roots = [];
  for (const it of statementsOf(body)) {
    if (it.kind === 'store') for (const write of it.writes) roots.push(write.offset, write.value);
    if (it.kind === 'keep') roots.push(...it.values);
    if (it.kind === 'when') roots.push(it.condition);
  }
  return roots;
}

export interface Access {
  readonly storage: Storage;
  readonly offset: Expr;
  /** Only a read can be guarded. */
  readonly guard?: Expr;
  readonly isWrite: boolean;
}

export function readsAmong(nodes: readonly Expr[]): Access[] {
  const reads = [];
  for (const { form, args } of nodes) {
    if (form.op !== 'load') continue;
    reads.push({ storage: form.storage, offset: args[0], guard: args[1], isWrite: false });
  }
  return reads;
}

const knownAccesses = new WeakMap<readonly Statement[], readonly Access[]>();

export function accessesOf(body: readonly Statement[]): readonly Access[] {
  const accesses = knownAccesses.get(body) ?? [
    ...writesOf(body).map(({ storage, offset }) => ({ storage, offset, isWrite: true })),
    ...readsAmong(nodesOf(rootsOf(body))),
  ];
  knownAccesses.set(body, accesses);
  return accesses;
}

export const extentsOf = (axes: readonly Expr[]) => axes.map((axis) => axis.extent);

/** The storages that a kernel touches, in the order of its compiled function's parameters. */
export function parametersOf(kernel: Kernel): Storage[] {
  return [...new Set(accessesOf(kernel.body).map((access) => access.storage))];
}

/** Equal for two kernels exactly when they do the same to their parameters. */
export function signatureOf(kernel: Kernel): string {
  const parameters = parametersOf(kernel);
  const ids = new Map<Expr, number>();
  let text = parameters.map((storage) => storage.type).join();
  const id = (node: Expr): number => {
    const known = ids.get(node);
    if (known !== undefined) return known;
    const { form } = node;
    const detail =
      form.op === 'load'
        ? parameters.indexOf(form.storage)
        : form.op === 'reduce'
          ? `${form.combine} ${form.over.map(id).join()}`
          : Object.values(form).join();
    const args = node.args.map(id).join();
    text += `;${node.type} ${form.op} ${detail} ${args}`;
    ids.set(node, ids.size);
    return ids.size - 1;
  };
  const describe = (statement: Statement): string => {
    if (statement.kind === 'keep') return `keep ${statement.values.map(id).join()}`;
    if (statement.kind === 'store') {
      const { writes } = statement;
      return writes
        .map((it) => `${parameters.indexOf(it.storage)}[${id(it.offset)}]=${id(it.value)}`)
        .join();
    }
    const head = id(statement.kind === 'loop' ? statement.counter : statement.condition);
    return `${statement.kind} ${head} {${statement.body.map(describe).join()}}`;
  };
  const outline = `${kernel.axes.map(id).join()} ${kernel.body.map(describe).join()}`;
  return `${outline} ${text}`;
}
