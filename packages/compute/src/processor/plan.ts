/** All that is decided about kernels for a processor, whichever language they are then written in. */
import { availableParallelism } from 'node:os';
import { BadInputError } from '@siglab/core';
import type { Storage } from '../language/buffer.ts';
import type { Kernel } from '../language/kernel.ts';
import { parametersOf } from '../language/traversal.ts';
import type { BuildOptions, Plan } from '../program.ts';
import { planMemory } from '../schedule/memory.ts';
import { type Dispatch, dispatchOf, type Routine } from './dispatch.ts';
import { classifyKernels } from './examples.ts';
import type { Registers } from './schedule.ts';
import { spareThreads } from './spare-threads.ts';
import { type Stage, stagesOf } from './stages.ts';

export interface ProcessorPlan extends Plan, Pick<Dispatch, 'passes' | 'calls'> {
  readonly bytes: number;
  /** For each thread, where the parameters of every call start. */
  readonly pointers: readonly (readonly number[])[];
}

export function processorPlanner(
  { threads = availableParallelism(), batch = [], exact }: BuildOptions,
  registers: Registers,
  sourceOf: (routines: readonly Routine[]) => string,
) {
  if (!Number.isInteger(threads) || threads < 1) {
    throw new BadInputError(`The number of threads is ${threads}. Use a whole number from 1.`);
  }
  const unit = { ...registers, exact };
  const mostThreads = threads + spareThreads.most;

  const plan = (
    kernelLists: readonly (readonly Kernel[])[],
    lasting: readonly Storage[],
  ): ProcessorPlan => {
    const stages = kernelLists.map((kernels) => stagesOf(classifyKernels(kernels, batch)));
    const { routines, passes, calls, pointers } = dispatchOf(stages, unit, mostThreads);
    const usefulThreads = Math.min(
      mostThreads,
      Math.max(1, ...passes.map((it) => it.tasks.length)),
    );
    const { shared, own } = layoutsOf(stages.flat(), lasting);
    const offsetOf = (storage: Storage, thread = 0) =>
      own.has(storage)
        ? shared.bytes + thread * own.bytes + own.offsetOf(storage)
        : shared.offsetOf(storage);
    return {
      source: sourceOf(routines),
      offsets: lasting.map(shared.offsetOf),
      bytes: shared.bytes + usefulThreads * own.bytes,
      pointers: Array.from({ length: usefulThreads }, (_, thread) =>
        pointers.map((it) => offsetOf(it, thread)),
      ),
      passes,
      calls,
    };
  };

  /** The list of tasks is gone through in `rounds`, and each task does its calls `repeats` times. */
  const runOf = ({ passes, pointers }: ProcessorPlan, pass: number, times: number) => {
    const { tasks, worth, independent } = passes[pass];
    const [rounds, repeats] = independent ? [1, times] : [times, 1];
    const allowed = Math.min(pointers.length, threads + spareThreads.now, tasks.length);
    return { rounds, repeats, threads: Math.max(1, Math.min(allowed, Math.floor(worth * times))) };
  };
  return { identity: { unit, threads: mostThreads }, plan, runOf };
}

/** Memory that all threads share, and the block that each one has to itself. */
function layoutsOf(stages: readonly Stage[], lasting: readonly Storage[]) {
  const shared: Storage[][] = [[...lasting]];
  const own: Storage[][] = [];
  for (const { kernels, privates } of stages) {
    const parameters = kernels.map(parametersOf);
    shared.push(parameters.flat().filter((it) => !privates.has(it)));
    own.push(...parameters.map((all) => all.filter((it) => privates.has(it))));
  }
  return { shared: planMemory(shared), own: planMemory(own) };
}
