/** Lays stages out as the tables of tasks and calls that threads work through. */
import { sizeOf } from '@siglab/core';
import type { Storage } from '../language/buffer.ts';
import type { Kernel } from '../language/kernel.ts';
import {
  extentsOf,
  outerReductions,
  parametersOf,
  rootsOf,
  signatureOf,
  statementsOf,
  writesOf,
} from '../language/traversal.ts';
import { partsOf } from '../schedule/reductions.ts';
import { groupSizeOf } from './slices.ts';
import { type Registers, scheduleForProcessor } from './schedule.ts';
import type { Stage } from './stages.ts';

export interface Routine {
  /** As `scheduleForProcessor` left it. */
  readonly kernel: Kernel;
  readonly parameters: readonly Storage[];
}

export interface Dispatch {
  readonly routines: readonly Routine[];
  readonly passes: readonly PassTasks[];
  /** Rows of: a routine, and where its parameters start among `pointers`. */
  readonly calls: readonly (readonly number[])[];
  readonly pointers: readonly Storage[];
}

export interface PassTasks {
  /** Rows of: tasks to wait for, first call, end of calls, and the begin, end and step of a range. */
  readonly tasks: readonly (readonly number[])[];
  /** How many threads one run is worth. It may be a fraction. */
  readonly worth: number;
  /** Whether the slices never wait for each other, so that each can do all its runs at once. */
  readonly independent: boolean;
}

/** Elements of work below which handing a task to another thread costs more than it saves. */
const leastTaskWork = 1 << 14;
const leastThreadWork = 1 << 19;

/** Roughly how many elements a kernel goes through. */
function workOf({ axes, body }: Kernel): number {
  const terms = outerReductions(rootsOf(body)).map((it) =>
    sizeOf(extentsOf(partsOf(it)?.over ?? [])),
  );
  const passes = statementsOf(body).map((it) => (it.kind === 'loop' ? it.counter.extent : 1));
  return sizeOf(extentsOf(axes)) * Math.max(writesOf(body).length, ...terms) * sizeOf(passes);
}

export function dispatchOf(
  passes: readonly (readonly Stage[])[],
  unit: Registers,
  threads: number,
): Dispatch {
  const routines: Routine[] = [];
  const routineNumbers = new Map<string, number>();
  const calls: number[][] = [];
  const pointers: Storage[] = [];

  /** Adds a call, and returns the length of the range that its routine covers. */
  const addCall = (kernel: Kernel, isSliced: boolean): number => {
    const parameters = parametersOf(kernel);
    const signature = `${isSliced} ${signatureOf(kernel)}`;
    const number = routineNumbers.get(signature) ?? routines.length;
    routineNumbers.set(signature, number);
    routines[number] ??= { kernel: scheduleForProcessor(kernel, unit, isSliced), parameters };
    calls.push([number, pointers.length]);
    pointers.push(...parameters);
    return routines[number].kernel.axes[0].extent;
  };

  const addStage = (tasks: number[][], { isSliced, kernels }: Stage) => {
    const [after, firstCall] = [tasks.length, calls.length];
    const extents = kernels.map((kernel) => addCall(kernel, isSliced));
    if (isSliced) {
      const [slices] = extents;
      for (let begin = 0; begin < slices; begin += groupSizeOf(slices)) {
        const end = Math.min(slices, begin + groupSizeOf(slices));
        tasks.push([after, firstCall, calls.length, begin, end, 1]);
      }
      return;
    }
    const pieces = kernels.flatMap((kernel, i) => {
      const count = Math.min(extents[i], 4 * threads, Math.ceil(workOf(kernel) / leastTaskWork));
      return Array.from({ length: count }, (_, piece) => {
        const [begin, end] = [piece, piece + 1].map((it) => Math.floor((it * extents[i]) / count));
        const task = [after, firstCall + i, firstCall + i + 1, begin, end, end - begin];
        return { task, place: (piece + 0.5) / count };
      });
    });
    // A thread's share of the list is then the same part of every kernel.
    for (const { task } of pieces.sort((a, b) => a.place - b.place)) tasks.push(task);
  };

  const addPass = (stages: readonly Stage[]): PassTasks => {
    const tasks: number[][] = [];
    for (const stage of stages) addStage(tasks, stage);
    const work = stages.flatMap((it) => it.kernels).reduce((all, it) => all + workOf(it), 0);
    const independent = stages.length === 1 && stages[0].isSliced;
    return { tasks, worth: work / leastThreadWork, independent };
  };
  return { passes: passes.map(addPass), routines, calls, pointers };
}
