/** Lays stages out as the tables of tasks and calls that the library's threads work through. */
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
} from '../language/traversal.ts';
import { partsOf } from '../schedule/reductions.ts';
import { groupSizeOf } from './examples.ts';
import { scheduleForProcessor } from './schedule.ts';
import type { Routine } from './source.ts';
import type { Stage } from './stages.ts';
import type { VectorUnit } from './vector-units.ts';

export interface Dispatch {
  readonly routines: readonly Routine[];
  /** Rows of: tasks to wait for, first call, end of calls, and the begin, end and step of a range. */
  readonly tasks: readonly (readonly number[])[];
  /** Rows of: a routine, and where its parameters start among `pointers`. */
  readonly calls: readonly (readonly number[])[];
  readonly pointers: readonly Storage[];
  /** How many threads the work is worth. */
  readonly usefulThreads: number;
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
  return sizeOf(extentsOf(axes)) * Math.max(1, ...terms) * sizeOf(passes);
}

export function dispatchOf(stages: readonly Stage[], unit: VectorUnit, threads: number): Dispatch {
  const routines: Routine[] = [];
  const routineNumbers = new Map<string, number>();
  const tasks: number[][] = [];
  const calls: number[][] = [];
  const pointers: Storage[] = [];
  let totalWork = 0;

  /** Adds a call, and returns the length of the range that its routine covers. */
  const addCall = (kernel: Kernel, byExample: boolean): number => {
    const parameters = parametersOf(kernel);
    const signature = `${byExample} ${signatureOf(kernel)}`;
    const number = routineNumbers.get(signature) ?? routines.length;
    routineNumbers.set(signature, number);
    routines[number] ??= { kernel: scheduleForProcessor(kernel, unit, byExample), parameters };
    calls.push([number, pointers.length]);
    pointers.push(...parameters);
    totalWork += workOf(kernel);
    return routines[number].kernel.axes[0].extent;
  };

  for (const { byExample, kernels } of stages) {
    const [after, firstCall] = [tasks.length, calls.length];
    const extents = kernels.map((kernel) => addCall(kernel, byExample));
    if (byExample) {
      const [examples] = extents;
      for (let begin = 0; begin < examples; begin += groupSizeOf(examples)) {
        const end = Math.min(examples, begin + groupSizeOf(examples));
        tasks.push([after, firstCall, calls.length, begin, end, 1]);
      }
      continue;
    }
    kernels.forEach((kernel, i) => {
      const pieces = Math.min(extents[i], 4 * threads, Math.ceil(workOf(kernel) / leastTaskWork));
      for (let piece = 0; piece < pieces; piece++) {
        const [begin, end] = [piece, piece + 1].map((it) => Math.floor((it * extents[i]) / pieces));
        tasks.push([after, firstCall + i, firstCall + i + 1, begin, end, end - begin]);
      }
    });
  }
  const usefulThreads = Math.max(
    1,
    Math.min(threads, tasks.length, Math.floor(totalWork / leastThreadWork)),
  );
  return { routines, tasks, calls, pointers, usefulThreads };
}
