/** Orders kernels into stages. A stage starts when the one before it has finished. */
import { sizeOf } from '@siglab/core';
import type { Storage } from '../language/buffer.ts';
import type { Kernel } from '../language/kernel.ts';
import { extentsOf } from '../language/traversal.ts';
import { levelsOf } from '../schedule/levels.ts';
import { type Classified, withPrivateStorage } from './examples.ts';

export interface Stage {
  /** If so, each example passes through the kernels in order. If not, they are independent. */
  readonly byExample: boolean;
  readonly kernels: readonly Kernel[];
  /** Storage that holds only the current example, of which each thread has its own copy. */
  readonly privates: ReadonlySet<Storage>;
}

const isLarge = ({ kernel }: Classified) => sizeOf(extentsOf(kernel.axes)) >= 1 << 14;

/** Keeps some kernels from overtaking each other, since an early result only fills the cache. */
function inOrder(
  applies: (item: Classified) => boolean,
  adjust = (_item: Classified, level: number) => level,
) {
  let latest = 0;
  return (item: Classified, level: number) =>
    applies(item) ? (latest = adjust(item, Math.max(level, latest))) : adjust(item, level);
}

export function stagesOf(classified: readonly Classified[], examples: number): Stage[] {
  // Odd phases run by example. A kernel joins the earliest phase of its kind that its data allows.
  const phases = levelsOf(
    classified,
    (earlier, later, storage) => {
      const isOwn = ({ accesses }: Classified) =>
        accesses.every((it) => it.storage !== storage || it.isOwn);
      return earlier.byExample && later.byExample && !(isOwn(earlier) && isOwn(later)) ? 1 : 0;
    },
    inOrder(
      (it) => it.byExample,
      (it, phase) => phase + ((phase + Number(it.byExample)) % 2),
    ),
  );

  const homes = new Map<Storage, number>();
  phases.forEach((members, phase) => {
    for (const { storage, isOwn } of members.flatMap((it) => it.accesses)) {
      const staysHome = isOwn && storage.temporary && (homes.get(storage) ?? phase) === phase;
      homes.set(storage, staysHome ? phase : -1);
    }
  });
  const privates = new Map<Storage, Storage>();
  for (const [storage, home] of homes) {
    if (home >= 0) privates.set(storage, { ...storage, size: storage.size / examples });
  }

  return phases.flatMap((members): Stage[] => {
    if (members.some((it) => it.byExample)) {
      const kernels = members.map((it) => withPrivateStorage(it.kernel, privates));
      return [{ byExample: true, kernels, privates: new Set(privates.values()) }];
    }
    return levelsOf(members, undefined, inOrder(isLarge)).map((level) => ({
      byExample: false,
      kernels: level.map((it) => it.kernel),
      privates: new Set(),
    }));
  });
}
