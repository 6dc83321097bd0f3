/** Orders kernels into stages. A stage starts when the one before it has finished. */
import { sizeOf } from '@siglab/core';
import type { Storage } from '../language/buffer.ts';
import type { Kernel } from '../language/kernel.ts';
import { extentsOf } from '../language/traversal.ts';
import { levelsOf } from '../schedule/levels.ts';
import { type Classified, withPrivateStorage } from './slices.ts';

export interface Stage {
  /** If so, each slice passes through the kernels in order. If not, they are independent. */
  readonly isSliced: boolean;
  readonly kernels: readonly Kernel[];
  /** Storage that holds only the current slice, of which each thread has its own copy. */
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

/** A kernel joins the earliest phase with its number of slices that its data allows. */
function phasesOf(classified: readonly Classified[]): Classified[][] {
  // Whole kernels have every other phase, so that one is always at hand.
  const slicesIn = [0];
  const firstFitting = ({ slices }: Classified, earliest: number) => {
    if (!slicesIn.includes(slices, earliest)) slicesIn.push(slices, 0);
    return slicesIn.indexOf(slices, earliest);
  };
  return levelsOf(
    classified,
    (earlier, later, storage) => {
      const isOwn = ({ accesses }: Classified) =>
        accesses.every((it) => it.storage !== storage || it.isOwn);
      return earlier.slices && later.slices && !(isOwn(earlier) && isOwn(later)) ? 1 : 0;
    },
    inOrder((it) => it.slices > 0, firstFitting),
  );
}

export function stagesOf(classified: readonly Classified[]): Stage[] {
  const phases = phasesOf(classified);
  const homes = new Map<Storage, number>();
  phases.forEach((members, phase) => {
    for (const { storage, isOwn } of members.flatMap((it) => it.accesses)) {
      const staysHome = isOwn && storage.temporary && (homes.get(storage) ?? phase) === phase;
      homes.set(storage, staysHome ? phase : -1);
    }
  });
  const privates = new Map<Storage, Storage>();
  for (const [storage, home] of homes) {
    if (home < 0) continue;
    privates.set(storage, { ...storage, size: storage.size / phases[home][0].slices });
  }
  const copies = new Set(privates.values());

  return phases.flatMap((members): Stage[] => {
    if (members.some((it) => it.slices > 0)) {
      const kernels = members.map((it) => withPrivateStorage(it.kernel, privates));
      return [{ isSliced: true, kernels, privates: copies }];
    }
    return levelsOf(members, undefined, inOrder(isLarge)).map((level) => ({
      isSliced: false,
      kernels: level.map((it) => it.kernel),
      privates: new Set(),
    }));
  });
}
