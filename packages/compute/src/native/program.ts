import { availableParallelism, totalmem } from 'node:os';
import koffi from 'koffi';
import { cached } from '../cache.ts';
import { arrayTypes, type Storage, type Values } from '../language/buffer.ts';
import { parametersOf } from '../language/traversal.ts';
import { type Builder, checkFits, exposedStorage } from '../program.ts';
import { planMemory } from '../schedule/memory.ts';
import { dispatchOf } from './dispatch.ts';
import { classifyKernels } from './examples.ts';
import { librarySource } from './source.ts';
import { type Stage, stagesOf } from './stages.ts';
import {
  chooseVectorUnit,
  compileLibrary,
  findToolchain,
  flagsFor,
  type VectorUnit,
} from './toolchain.ts';

function loadRunner(source: string, unit: VectorUnit) {
  const flags = flagsFor(unit);
  const recipe = [findToolchain().identity, ...flags, source].join('\n');
  const extension = process.platform === 'win32' ? '.dll' : '.so';
  const path = cached(recipe, extension, (target) => compileLibrary(source, flags, target));
  return koffi.load(path).func('void run(void *, int, void *, void *, int, int)');
}

/** Memory that all threads share, and the block that each one has to itself. */
function layoutsOf(stages: readonly Stage[]) {
  const used = stages.map(({ kernels, privates }) => ({
    privates,
    byKernel: kernels.map(parametersOf),
  }));
  return {
    shared: planMemory(
      used.map(({ privates, byKernel }) => byKernel.flat().filter((it) => !privates.has(it))),
    ),
    own: planMemory(
      used.flatMap(({ privates, byKernel }) =>
        byKernel.map((all) => all.filter((it) => privates.has(it))),
      ),
    ),
  };
}

const table = (rows: readonly (readonly number[])[]) => BigInt64Array.from(rows.flat(), BigInt);

/** Compiles kernels for this processor. */
export const buildNative: Builder = (kernels, options = {}) => {
  const { threads = availableParallelism(), batch = [] } = options;
  const unit = chooseVectorUnit(options.vectorBits);
  const stages = stagesOf(classifyKernels(kernels, batch), batch[0]?.shape[0]);
  const { routines, tasks, calls, pointers, usefulThreads } = dispatchOf(stages, unit, threads);
  const { shared, own } = layoutsOf(stages);
  const bytes = shared.bytes + usefulThreads * own.bytes;
  checkFits(bytes, Math.min(totalmem(), process.constrainedMemory() || Infinity), 'this machine');
  const run = loadRunner(librarySource(routines), unit);

  let memory = new ArrayBuffer(bytes + 64);
  const address = Number(koffi.address(memory));
  const start = (64 - (address % 64)) % 64;
  const offsetOf = (storage: Storage, thread: number) =>
    start +
    (shared.offsets.get(storage) ??
      shared.bytes + thread * own.bytes + (own.offsets.get(storage) ?? NaN));
  const addresses = Array.from({ length: usefulThreads }, (_, thread) =>
    pointers.map((storage) => address + offsetOf(storage, thread)),
  );
  const [taskTable, callTable, pointerTable] = [tasks, calls, addresses].map(table);

  const views = new Map<Storage, Values>();
  const viewOf = (storage: Storage): Values => {
    const Type = arrayTypes[storage.type];
    const view =
      views.get(storage) ??
      (shared.offsets.has(storage)
        ? new Type(memory, offsetOf(storage, 0), storage.size)
        : new Type(storage.size));
    views.set(storage, view);
    return view;
  };
  return {
    bytes,
    write: (buffer, values) => viewOf(exposedStorage(buffer, values.length)).set(values),
    read: (buffer) => viewOf(exposedStorage(buffer)).slice(),
    run() {
      if (memory.byteLength === 0) throw new Error('This program has been disposed of.');
      run(taskTable, tasks.length, callTable, pointerTable, pointers.length, usefulThreads);
    },
    dispose() {
      views.clear();
      memory = new ArrayBuffer(0);
    },
  };
};
