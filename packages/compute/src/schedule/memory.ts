import { bytesOf, type Storage } from '../language/buffer.ts';

export interface Layout {
  readonly bytes: number;
  readonly has: (storage: Storage) => boolean;
  readonly offsetOf: (storage: Storage) => number;
}

/** In bytes: one cache line of a GPU, and two of a processor. */
export const alignment = 128;

/** An odd number of lines, so that neighbours fall in different cache sets. */
function paddedBytes(storage: Storage): number {
  const lines = Math.ceil(bytesOf(storage) / alignment);
  return (lines + 1 - (lines % 2)) * alignment;
}

/**
 * Places storages in one block of memory, given those in use at each moment. A temporary one gives
 * its place up after its last moment, and the lowest gap that fits is taken first.
 */
export function planMemory(moments: readonly (readonly Storage[])[]): Layout {
  const lastUse = new Map(
    moments.flatMap((used, moment) => used.map((it) => [it, moment] as const)),
  );
  const offsets = new Map<Storage, number>();
  let base = 0;
  for (const storage of lastUse.keys()) {
    if (storage.temporary) continue;
    offsets.set(storage, base);
    base += paddedBytes(storage);
  }
  let bytes = base;
  let taken: { start: number; end: number; until: number }[] = [];
  moments.forEach((used, moment) => {
    taken = taken.filter((block) => block.until >= moment);
    for (const storage of used) {
      if (offsets.has(storage)) continue;
      const size = paddedBytes(storage);
      let [start, next] = [base, 0];
      while (next < taken.length && taken[next].start - start < size) start = taken[next++].end;
      taken.splice(next, 0, { start, end: start + size, until: lastUse.get(storage) ?? moment });
      offsets.set(storage, start);
      bytes = Math.max(bytes, start + size);
    }
  });
  return { bytes, has: (it) => offsets.has(it), offsetOf: (it) => offsets.get(it) ?? NaN };
}
