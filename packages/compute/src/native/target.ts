import { BadInputError } from '@siglab/core';
import koffi from 'koffi';
import { cached } from '../cache.ts';
import { checkFitsMachine, regionsIn } from '../processor/memory.ts';
import { type ProcessorPlan, processorPlanner } from '../processor/plan.ts';
import type { BuildOptions, Target } from '../program.ts';
import { alignment } from '../schedule/memory.ts';
import { borrowedToolchain } from './build-requests.ts';
import { librarySource } from './source.ts';
import { compilerCommand, exactHeading, systemToolchain, type Toolchain } from './toolchain.ts';
import { type VectorBits, type VectorUnit, widestUnit } from './vector-units.ts';

/** Memory in such pages needs few address translations, and fills the caches' sets evenly. */
const largePage = 1 << 21;

function findToolchain(): Toolchain {
  const requests = process.env.SIGLAB_BUILD_REQUESTS;
  const toolchain = systemToolchain() ?? (requests && borrowedToolchain(requests));
  if (toolchain) return toolchain;
  throw new BadInputError(
    `The C compiler "${compilerCommand()}" does not run. ` +
      'Install GCC or Clang, set CC to one, or use the portable backend.',
  );
}

/** The width of the vectors that the processor's kernels use. Results depend on it in their last bits. */
export const vectorBits = (): VectorBits => widestUnit(findToolchain().processorHas).bits;

/** This processor, through its C compiler. */
export function nativeTarget(options: BuildOptions): Target<ProcessorPlan> {
  const toolchain = findToolchain();
  const unit = widestUnit(toolchain.processorHas, options.vectorBits);
  const heading = options.exact ? exactHeading : '';
  const planner = processorPlanner(options, unit, (it) => heading + librarySource(it));
  return {
    identity: planner.identity,
    plan: planner.plan,
    load(plan) {
      const { source, bytes, pointers, passes, calls } = plan;
      checkFitsMachine(bytes);
      const { run, claim } = loadLibrary(source, unit, toolchain);
      const page = bytes > largePage / 4 ? largePage : alignment;
      const claimed = Math.ceil(bytes / page) * page;
      const memory = new ArrayBuffer(claimed + page);
      const address = Number(koffi.address(memory));
      const start = page - (address % page);
      if (page === largePage) claim(new Uint8Array(memory, start, 1), claimed);
      const addresses = pointers.map((offsets) =>
        offsets.map((offset) => address + start + offset),
      );
      const [callTable, pointerTable] = [calls, addresses].map(tableOf);
      const taskTables = passes.map((it) => tableOf(it.tasks));
      return {
        ...regionsIn(memory, start),
        run(pass, times) {
          const { rounds, repeats, threads } = planner.runOf(plan, pass, times);
          const list = [taskTables[pass], passes[pass].tasks.length, rounds, repeats];
          run(...list, callTable, pointerTable, pointers[0].length, threads);
        },
        dispose() {},
      };
    },
  };
}

/** Why an empty library cannot be built and loaded here, if it cannot. */
export function nativeProblem(): string | undefined {
  const [toolchain, name] = [systemToolchain(), `The C compiler "${compilerCommand()}"`];
  if (!toolchain) return `${name} does not run.`;
  const unit = widestUnit(toolchain.processorHas);
  try {
    loadLibrary(librarySource([]), unit, toolchain);
    return undefined;
  } catch (error) {
    // A cache that cannot be written is no fault of the compiler, and no other backend would help.
    if (error instanceof Error && 'syscall' in error) throw error;
    return `${name} cannot build a library that loads.`;
  }
}

const tableOf = (rows: readonly (readonly number[])[]) => BigInt64Array.from(rows.flat(), BigInt);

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
