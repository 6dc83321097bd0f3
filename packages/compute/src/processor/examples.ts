/**
 * Finds the kernels that treat the examples of a batch separately. A chain of them can run one
 * example at a time, which keeps that example in the cache and needs no waiting between kernels.
 */
import { sizeOf } from '@siglab/core';
import { type Buffer, bytesOf, load, type Storage } from '../language/buffer.ts';
import type { Expr } from '../language/expression.ts';
import { axis, boundsOf, strideAlong } from '../language/indexing.ts';
import { type Kernel, reduction } from '../language/kernel.ts';
import { select } from '../language/operators.ts';
import { bottomUp, rewriteBody, substitution } from '../language/rewriting.ts';
import { type Access, accessesOf, conditionsOf, extentsOf } from '../language/traversal.ts';
import { combined } from '../schedule/reductions.ts';
import { soleReductionOf, splitReduction } from '../schedule/splitting.ts';

export interface Classified {
  readonly kernel: Kernel;
  /** If so, the kernel's first axis counts examples. */
  readonly byExample: boolean;
  /** `isOwn` marks an access that stays within the current example's part of its storage. */
  readonly accesses: readonly (Access & { readonly isOwn: boolean })[];
}

/** Sums over the batch are taken in this many groups, whatever the number of threads. */
const mostGroups = 16;
/** Weights larger than this are not worth reading again for a single row of a product. */
const mostBytesForOneRow = 1 << 17;

export const groupSizeOf = (examples: number) => Math.ceil(examples / mostGroups);

export function classifyKernels(
  kernels: readonly Kernel[],
  batch: readonly Buffer[],
): Classified[] {
  const examples = batch.length > 0 ? batch[0].shape[0] : 0;
  const batched = new Set(examples > 1 ? batch.map((it) => it.storage) : []);

  const classify = (kernel: Kernel, byExample: boolean): Classified => {
    const [example] = kernel.axes;
    // Accesses are in bounds for the first and the last example, so this stride is proof enough.
    const isOwn = ({ storage, offset, guard }: Access) =>
      byExample &&
      (strideAlong(offset, example) * examples === storage.size ||
        isWithin(
          offset.sub(example.mul(Math.ceil(storage.size / examples))),
          storage.size / examples,
        )) &&
      !guard?.axes.includes(example);
    const accesses = accessesOf(kernel.body).map((it) => ({ ...it, isOwn: isOwn(it) }));
    return { kernel, byExample, accesses };
  };
  const usesBatch = ({ accesses }: Classified) =>
    accesses.some((it) => it.isOwn && batched.has(it.storage));

  const asSeparate = (kernel: Kernel): Classified[] | undefined => {
    const [first, ...rest] = kernel.axes;
    if (!first || first.extent % examples !== 0) return undefined;
    if (conditionsOf(kernel.body).some((it) => it.axes.includes(first))) return undefined;
    const { example, within, rewrite } = splitAxis(first, examples);
    const axes = [example, ...within, ...rest];
    const result = classify({ ...kernel, axes, body: rewriteBody(kernel.body, [rewrite]) }, true);
    const isSpoiled = result.accesses.some(
      (it) =>
        !it.isOwn && (it.isWrite || (axes.length <= 2 && bytesOf(it.storage) > mostBytesForOneRow)),
    );
    if (isSpoiled || !usesBatch(result)) return undefined;
    for (const { storage, isWrite } of result.accesses) if (isWrite) batched.add(storage);
    return [result];
  };
  const asGrouped = (kernel: Kernel): Classified[] | undefined => {
    const halves = splitOverExamples(kernel, examples);
    const partial = halves && classify(halves[0], true);
    if (!partial || !usesBatch(partial)) return undefined;
    const accesses = partial.accesses.map((it) => ({
      ...it,
      isOwn: it.isOwn && batched.has(it.storage),
    }));
    return [{ ...partial, accesses }, classify(halves[1], false)];
  };

  return kernels.flatMap((kernel) => {
    const whole = classify(kernel, false);
    if (!whole.accesses.some((it) => batched.has(it.storage))) return [whole];
    return asSeparate(kernel) ?? asGrouped(kernel) ?? [whole];
  });
}

/** For an offset that the example's own data chooses, and so has no constant stride. */
function isWithin(offset: Expr, size: number): boolean {
  const [low, high] = boundsOf(offset);
  return Number.isInteger(size) && low >= 0 && high < size;
}

function splitAxis(original: Expr, examples: number) {
  const [example, rest] = [axis(examples), axis(original.extent / examples)];
  const rewrite = substitution([[original, example.mul(rest.extent).add(rest)]]);
  return { example, within: rest.extent > 1 ? [rest] : [], rewrite };
}

/** A reduction over the batch, as one kernel that totals each group and one that joins the groups. */
function splitOverExamples(kernel: Kernel, examples: number): [Kernel, Kernel] | undefined {
  const sole = soleReductionOf(kernel);
  if (!sole) return undefined;
  const { combine, over, term } = sole;
  // With few terms in each example, the totals would cost more to write than to compute.
  if (over[0].extent % examples !== 0 || sizeOf(extentsOf(over)) < 16 * examples) return undefined;

  const { example, within, rewrite } = splitAxis(over[0], examples);
  const own = reduction(combine, [...within, ...over.slice(1)], rewrite(term));
  const groupSize = groupSizeOf(examples);
  const startsGroup = example.mod(groupSize).equal(0);
  return splitReduction(kernel, sole, {
    axes: [example],
    part: example.div(groupSize),
    parts: Math.ceil(examples / groupSize),
    value: (earlier) => select(startsGroup, own, combined(combine, [earlier, own])),
  });
}

/** The kernel with the given storages each replaced by one that holds a single example. */
export function withPrivateStorage(
  kernel: Kernel,
  privates: ReadonlyMap<Storage, Storage>,
): Kernel {
  const [example] = kernel.axes;
  const move = <Place extends { storage: Storage; offset: Expr }>(place: Place): Place => {
    const storage = privates.get(place.storage);
    return storage
      ? { ...place, storage, offset: place.offset.sub(example.mul(storage.size)) }
      : place;
  };
  const rewrite = bottomUp((node) => {
    if (node.form.op !== 'load' || !privates.has(node.form.storage)) return node;
    const { storage, offset } = move({ storage: node.form.storage, offset: node.args[0] });
    return load(storage, offset, node.args[1]);
  });
  return { ...kernel, body: rewriteBody(kernel.body, [rewrite], move) };
}
