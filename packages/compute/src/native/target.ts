import { availableParallelism, totalmem } from 'node:os';
import { BadInputError } from '@siglab/core';
import koffi from 'koffi';
import { cached } from '../cache.ts';
import type { Storage, Values } from '../language/buffer.ts';
import { parametersOf } from '../language/traversal.ts';
import { type BuildOptions, checkFits, type Plan, type Target } from '../program.ts';
import { alignment, planMemory } from '../schedule/memory.ts';
import { type Dispatch, dispatchOf } from './dispatch.ts';
import { classifyKernels } from './examples.ts';
import { librarySource } from './source.ts';
import { spareThreads } from './spare-threads.ts';
import { type Stage, stagesOf } from './stages.ts';
import { borrowedToolchain } from './build-requests.ts';
import { compilerCommand, systemToolchain, type Toolchain } from './toolchain.ts';
import { type VectorBits, type VectorUnit, widestUnit } from './vector-units.ts';

interface NativePlan extends Plan, Pick<Dispatch, 'passes' | 'calls'> {
  readonly bytes: number;
  /** For each thread, where the parameters of every call start. */
  readonly pointers: readonly (readonly number[])[];
}

/** Memory in such pages needs few address translations, and fills the caches' sets evenly. */
const largePage = 1 << 21;

function findToolchain(): Toolchain {
  const requests = process.env.SIGLAB_BUILD_REQUESTS;
  const toolchain = systemToolchain() ?? (requests && borrowedToolchain(requests));
  if (toolchain) return toolchain;
  throw new BadInputError(
    `The C compiler "${compilerCommand()}" does not run. Install GCC or Clang, or set CC to one.`,
  );
}

/** The width of the vectors that the processor's kernels use. Results depend on it in their last bits. */
export const vectorBits = (): VectorBits => widestUnit(findToolchain().processorHas).bits;

/** This processor, through its C compiler. */
export function nativeTarget(options: BuildOptions): Target<NativePlan> {
  const { threads = availableParallelism(), batch = [] } = options;
  if (!Number.isInteger(threads) || threads < 1) {
    throw new BadInputError(`The number of threads is ${threads}. Use a whole number from 1.`);
  }
  const toolchain = findToolchain();
  const unit = widestUnit(toolchain.processorHas, options.vectorBits);
  const mostThreads = threads + spareThreads.most;
  return {
    identity: { unit, threads: mostThreads },
    plan(kernelLists, lasting) {
      const stages = kernelLists.map((kernels) =>
        stagesOf(classifyKernels(kernels, batch), batch[0]?.shape[0]),
      );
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
        source: librarySource(routines),
        offsets: lasting.map(shared.offsetOf),
        bytes: shared.bytes + usefulThreads * own.bytes,
        pointers: Array.from({ length: usefulThreads }, (_, thread) =>
          pointers.map((it) => offsetOf(it, thread)),
        ),
        passes,
        calls,
      };
    },
    load({ source, bytes, pointers, passes, calls }) {
      checkFits(
        bytes,
        Math.min(totalmem(), process.constrainedMemory() || Infinity),
        'this machine',
      );
      const { run, claim } = loadLibrary(source, unit, toolchain);
      const page = bytes > largePage / 4 ? largePage : alignment;
      const claimed = Math.ceil(bytes / page) * page;
      const memory = new ArrayBuffer(claimed + page);
      const address = Number(koffi.address(memory));
      const start = page - (address % page);
      if (page === largePage) claim(new Uint8Array(memory, start, 1), claimed);
      const regionFor = (offset: number, values: Values) =>
        new Uint8Array(memory, start + offset, values.byteLength);
      const addresses = pointers.map((offsets) =>
        offsets.map((offset) => address + start + offset),
      );
      const [callTable, pointerTable] = [calls, addresses].map(tableOf);
      const taskTables = passes.map((it) => tableOf(it.tasks));
      return {
        write: (offset, values) => regionFor(offset, values).set(bytesIn(values)),
        read: (offset, into) => bytesIn(into).set(regionFor(offset, into)),
        run(pass, times) {
          const { tasks, worth, independent } = passes[pass];
          const [rounds, repeats] = independent ? [1, times] : [times, 1];
          const allowed = Math.min(pointers.length, threads + spareThreads.now);
          const workers = Math.min(allowed, tasks.length, Math.floor(worth * times));
          const list = [taskTables[pass], tasks.length, rounds, repeats];
          run(...list, callTable, pointerTable, pointers[0].length, Math.max(1, workers));
        },
        dispose() {},
      };
    },
  };
}

const tableOf = (rows: readonly (readonly number[])[]) => BigInt64Array.from(rows.flat(), BigInt);

const bytesIn = (values: Values) =>
  new Uint8Array(values.buffer, values.byteOffset, values.byteLength);

function loadLibrary(source: string, unit: VectorUnit, toolchain: Toolchain) {
  const recipe =
    JSON.stringify([process.platform, process.arch, toolchain.identity, unit]) + source;
  const extension = process.platform === 'win32' ? '.dll' : '.so';
  const path = cached(recipe, extension, (draft) => toolchain.compile(source, unit, draft));
  const library = koffi.load(path);
  return {
    run: library.func('void run(void *, int, int, int, void *, void *, int, int)'),
    claim: library.func('void claim(void *, int64_t)'),
  };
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
