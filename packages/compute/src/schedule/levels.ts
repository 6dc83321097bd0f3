import type { Storage } from '../language/buffer.ts';
import type { Access } from '../language/traversal.ts';

/**
 * Sorts kernels into levels, each as early as it can go. Where two touch one storage and either
 * writes it, the later one comes at least `gap` levels after. `settle` may push a kernel further.
 */
export function levelsOf<Item extends { readonly accesses: readonly Access[] }>(
  items: readonly Item[],
  gap = (_earlier: Item, _later: Item, _storage: Storage): number => 1,
  settle = (_item: Item, level: number): number => level,
): Item[][] {
  const levels: Item[][] = [];
  const history = new Map<Storage, { item: Item; level: number; isWrite: boolean }[]>();
  for (const item of items) {
    let earliest = 0;
    for (const { storage, isWrite } of item.accesses) {
      for (const before of history.get(storage) ?? []) {
        if (!isWrite && !before.isWrite) continue;
        earliest = Math.max(earliest, before.level + gap(before.item, item, storage));
      }
    }
    const level = settle(item, earliest);
    while (levels.length <= level) levels.push([]);
    levels[level].push(item);
    for (const { storage, isWrite } of item.accesses) {
      if (!history.has(storage)) history.set(storage, []);
      history.get(storage)?.push({ item, level, isWrite });
    }
  }
  return levels;
}
