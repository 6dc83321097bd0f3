/** Packs kernels that do not depend on each other into one launch, since each launch has a cost. */
import { groupsOf } from '@siglab/core';
import type { Storage } from '../language/buffer.ts';
import type { Kernel } from '../language/kernel.ts';
import { accessesOf, parametersOf, signatureOf } from '../language/traversal.ts';
import { levelsOf } from '../schedule/levels.ts';
import { type GridKernel, inParts, partsFor, scheduleForGrid } from './schedule.ts';

export interface Routine {
  readonly kernel: GridKernel;
  readonly parameters: readonly Storage[];
}

export interface Launch {
  /** The launch's blocks go to these routines in order, each for some number of calls. */
  readonly members: readonly { readonly routine: Routine; readonly calls: number }[];
  /** The parameters of all those calls. */
  readonly pointers: readonly Storage[];
}

/** Their offsets fit 4 KiB of arguments. A single call with more needs CUDA 12.1. */
const mostPointers = 960;

function bySignature<Result>(compute: (kernel: Kernel) => Result): (kernel: Kernel) => Result {
  const known = new Map<string, Result>();
  return (kernel) => {
    const signature = signatureOf(kernel);
    const result = known.get(signature) ?? compute(kernel);
    known.set(signature, result);
    return result;
  };
}

export function launchesOf(kernels: readonly Kernel[]): Launch[] {
  const partsOf = bySignature(partsFor);
  const routineOf = bySignature((kernel) => ({
    kernel: scheduleForGrid(kernel),
    parameters: parametersOf(kernel),
  }));
  const calls = kernels
    .flatMap((kernel) => inParts(kernel, partsOf(kernel)))
    .map((kernel) => ({
      routine: routineOf(kernel),
      pointers: parametersOf(kernel),
      accesses: accessesOf(kernel.body),
    }));
  type Call = (typeof calls)[number];
  const onlyWrites = ({ accesses }: Call, storage: Storage) =>
    accesses.every((it) => it.storage !== storage || it.isWrite);
  const levels = levelsOf(calls, (earlier, later, storage) =>
    storage.writtenOnce && onlyWrites(earlier, storage) && onlyWrites(later, storage) ? 0 : 1,
  );

  return levels.flatMap((level) => {
    const launches: { members: { routine: Routine; calls: number }[]; pointers: Storage[] }[] = [];
    for (const { routine, pointers } of groupsOf(level, (call) => call.routine).flat()) {
      const room = mostPointers - (launches.at(-1)?.pointers.length ?? Infinity);
      if (pointers.length > room) launches.push({ members: [], pointers: [] });
      const launch = launches[launches.length - 1];
      if (launch.members.at(-1)?.routine !== routine) launch.members.push({ routine, calls: 0 });
      launch.members[launch.members.length - 1].calls++;
      launch.pointers.push(...pointers);
    }
    return launches;
  });
}
