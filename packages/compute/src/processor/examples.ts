/**
 * Finds the kernels that can run a slice at a time. A chain of them keeps each slice in the cache
 * and needs no waiting between kernels. The slices are a batch's examples, or else bands of a large
 * array, such as rows of one image or a stretch of a long sum.
 */
import { sizeOf } from '@siglab/core';
import { type Buffer, bytesOf, type Storage } from '../language/buffer.ts';
import { strideAlong } from '../language/indexing.ts';
import type { Kernel } from '../language/kernel.ts';
import { accessesOf, extentsOf } from '../language/traversal.ts';
import { soleReductionOf } from '../schedule/splitting.ts';
import { asWhole, type Classified, slicedAcrossPoints, slicedAcrossTerms } from './slices.ts';

/** Weights larger than this are not worth reading again for a single row of a product. */
const mostBytesForOneRow = 1 << 17;
/** A kernel that goes through less than this is in the cache anyway. */
const leastBytesInBands = 1 << 20;
const fewestBands = 8;

export function classifyKernels(
  kernels: readonly Kernel[],
  batch: readonly Buffer[],
): Classified[] {
  const examples = batch.length > 0 ? batch[0].shape[0] : 0;
  const batched = new Set(examples > 1 ? batch.map((it) => it.storage) : []);
  /** Into how many bands each storage was cut when it was written. */
  const banded = new Map<Storage, number>();

  const usesBatch = ({ accesses }: Classified) =>
    accesses.some((it) => it.isOwn && batched.has(it.storage));

  const asSeparate = (kernel: Kernel): Classified[] | undefined => {
    const result = slicedAcrossPoints(kernel, examples);
    if (!result || !usesBatch(result)) return undefined;
    const rereadsTooMuch =
      result.kernel.axes.length <= 2 &&
      result.accesses.some(
        ({ isOwn, storage }) =>
          !isOwn && !storage.contents && bytesOf(storage) > mostBytesForOneRow,
      );
    if (rereadsTooMuch) return undefined;
    for (const { storage, isWrite } of result.accesses) if (isWrite) batched.add(storage);
    return [result];
  };
  const asGrouped = (kernel: Kernel): Classified[] | undefined => {
    const halves = slicedAcrossTerms(kernel, examples, (it) => batched.has(it));
    return halves && usesBatch(halves[0]) ? halves : undefined;
  };

  return kernels.flatMap((kernel) => {
    const storages = [...new Set(accessesOf(kernel.body).map((it) => it.storage))];
    const ofBatch = storages.some((it) => batched.has(it));
    const byExample = ofBatch ? (asSeparate(kernel) ?? asGrouped(kernel)) : undefined;
    if (byExample) return byExample;
    if (totalBytes(storages) < leastBytesInBands) return [asWhole(kernel)];
    return inBands(kernel, storages, banded) ?? [asWhole(kernel)];
  });
}

const totalBytes = (storages: Iterable<Storage>) =>
  [...new Set(storages)].reduce((all, it) => all + bytesOf(it), 0);

/** It follows the bands of what it reads where it can, so as to join their chain. */
function inBands(
  kernel: Kernel,
  storages: readonly Storage[],
  banded: Map<Storage, number>,
): Classified[] | undefined {
  const inherited = storages.flatMap((it) => banded.get(it) ?? []);
  const writes = accessesOf(kernel.body).filter((it) => it.isWrite);
  const written = totalBytes(writes.map((it) => it.storage));
  const read = totalBytes(storages) - written;

  const sole = soleReductionOf(kernel);
  // A tall product is better cut into rows than along its short sum.
  const isLong = sole && sizeOf(extentsOf(sole.over)) >= Math.max(...extentsOf(kernel.axes));
  if (isLong && read > 2 * fewestBands * written) {
    // Each band reads and writes all the totals, so it must bring more than those.
    const most = Math.min(read / (2 * written), read / (leastBytesInBands / 4));
    const counts = [...inherited, ...divisorsOf(sole.over[0].extent).filter((it) => it <= most)];
    for (const count of counts.filter((it) => it >= fewestBands && it <= read / (2 * written))) {
      const halves = slicedAcrossTerms(kernel, count, (it) => banded.get(it) === count);
      if (halves) return halves;
    }
  }
  // A kernel of two axes would lose its tiles of rows, so it joins chains but starts none.
  const counts = kernel.axes.length > 2 ? [...inherited, kernel.axes[0].extent] : inherited;
  for (const count of counts.filter((it) => it >= fewestBands)) {
    const result = slicedAcrossPoints(kernel, count);
    if (!result || !writes.every((it) => it.storage.temporary)) continue;
    const [band] = result.kernel.axes;
    const reread = result.accesses.filter((it) => strideAlong(it.offset, band) === 0);
    const rereadBytes = totalBytes(reread.map((it) => it.storage));
    if (rereadBytes > Math.max(mostBytesForOneRow, (2 * written) / count)) continue;
    for (const { storage } of writes) banded.set(storage, count);
    return [result];
  }
  return undefined;
}

/** The largest first. */
function divisorsOf(whole: number): number[] {
  return Array.from({ length: Math.min(whole, 4096) }, (_, i) => i + 1)
    .filter((it) => whole % it === 0)
    .reverse();
}
