/** Cutting a kernel into slices that each keep to their own part of what they write. */
import { sizeOf } from '@siglab/core';
import { load, type Storage } from '../language/buffer.ts';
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
  /** How many slices the kernel's first axis counts, or 0 if it runs whole. */
  readonly slices: number;
  /** `isOwn` marks an access that stays within the current slice's part of its storage. */
  readonly accesses: readonly (Access & { readonly isOwn: boolean })[];
}

/** Sums over slices are taken in this many groups, whatever the number of threads. */
const mostGroups = 16;

export const groupSizeOf = (slices: number) => Math.ceil(slices / mostGroups);

export function asWhole(kernel: Kernel): Classified {
  const accesses = accessesOf(kernel.body).map((it) => ({ ...it, isOwn: false }));
  return { kernel, slices: 0, accesses };
}

function asSliced(kernel: Kernel, canOwn = (_storage: Storage) => true): Classified {
  const [slice] = kernel.axes;
  const isOwn = ({ storage, offset, guard }: Access) => {
    const size = storage.size / slice.extent;
    if (!canOwn(storage) || !Number.isInteger(size) || guard?.axes.includes(slice)) return false;
    // Accesses are in bounds for the first and the last slice, so this stride is proof enough.
    if (strideAlong(offset, slice) === size) return true;
    // An offset that the slice's own data chooses has no constant stride.
    const [low, high] = boundsOf(offset.sub(slice.mul(size)));
    return low >= 0 && high < size;
  };
  const accesses = accessesOf(kernel.body).map((it) => ({ ...it, isOwn: isOwn(it) }));
  return { kernel, slices: slice.extent, accesses };
}

function splitAxis(original: Expr, slices: number) {
  const [slice, rest] = [axis(slices), axis(original.extent / slices)];
  const rewrite = substitution([[original, slice.mul(rest.extent).add(rest)]]);
  return { slice, within: rest.extent > 1 ? [rest] : [], rewrite };
}

/** Along the kernel's first axis. */
export function slicedAcrossPoints(kernel: Kernel, slices: number): Classified | undefined {
  const [first, ...rest] = kernel.axes;
  if (!first || first.extent % slices !== 0) return undefined;
  if (conditionsOf(kernel.body).some((it) => it.axes.includes(first))) return undefined;
  const { slice, within, rewrite } = splitAxis(first, slices);
  const axes = [slice, ...within, ...rest];
  const result = asSliced({ ...kernel, axes, body: rewriteBody(kernel.body, [rewrite]) });
  return result.accesses.some((it) => it.isWrite && !it.isOwn) ? undefined : result;
}

/** Along its reduction: one kernel totals each group of slices, and a second joins the groups. */
export function slicedAcrossTerms(
  kernel: Kernel,
  slices: number,
  canOwn: (storage: Storage) => boolean,
): Classified[] | undefined {
  const sole = soleReductionOf(kernel);
  if (!sole) return undefined;
  const { combine, over, term } = sole;
  // With few terms in each slice, the totals would cost more to write than to compute.
  if (over[0].extent % slices !== 0 || sizeOf(extentsOf(over)) < 16 * slices) return undefined;

  const { slice, within, rewrite } = splitAxis(over[0], slices);
  const own = reduction(combine, [...within, ...over.slice(1)], rewrite(term));
  const groupSize = groupSizeOf(slices);
  const startsGroup = slice.mod(groupSize).equal(0);
  const [partial, joining] = splitReduction(kernel, sole, {
    axes: [slice],
    part: slice.div(groupSize),
    parts: Math.ceil(slices / groupSize),
    value: (earlier) => select(startsGroup, own, combined(combine, [earlier, own])),
  });
  return [asSliced(partial, canOwn), asWhole(joining)];
}

/** The kernel with the given storages each replaced by one that holds a single slice. */
export function withPrivateStorage(
  kernel: Kernel,
  privates: ReadonlyMap<Storage, Storage>,
): Kernel {
  const [slice] = kernel.axes;
  const move = <Place extends { storage: Storage; offset: Expr }>(place: Place): Place => {
    const storage = privates.get(place.storage);
    return storage
      ? { ...place, storage, offset: place.offset.sub(slice.mul(storage.size)) }
      : place;
  };
  const rewrite = bottomUp((node) => {
    if (node.form.op !== 'load' || !privates.has(node.form.storage)) return node;
    const { storage, offset } = move({ storage: node.form.storage, offset: node.args[0] });
    return load(storage, offset, node.args[1]);
  });
  return { ...kernel, body: rewriteBody(kernel.body, [rewrite], move) };
}
