import { checkFitsMachine, regionsIn } from '../processor/memory.ts';
import { type ProcessorPlan, processorPlanner } from '../processor/plan.ts';
import { type BuildOptions, checkFits, type Target } from '../program.ts';
import { Crew } from './crew.ts';
import { moduleOf, mostPages, pageBytes } from './module.ts';

/** The same on every processor, so that the results are too. V8 keeps two of x86's 16 registers. */
const unit = { bits: 128, registers: 14 } as const;

/** This processor, through WebAssembly with SIMD. It needs no compiler. */
export function portableTarget(options: BuildOptions): Target<ProcessorPlan> {
  const planner = processorPlanner(options, unit, (it) => moduleOf(it).toString('base64'));
  return {
    identity: ['portable', planner.identity],
    plan: planner.plan,
    load(plan) {
      const { source, bytes, pointers, passes, calls } = plan;
      const tables = Uint32Array.from(pointers.flat());
      const pages = Math.ceil((bytes + tables.byteLength + 1) / pageBytes);
      checkFits(pages * pageBytes, mostPages * pageBytes, 'the portable backend');
      checkFitsMachine(bytes);
      const memory = new WebAssembly.Memory({ initial: pages, maximum: pages, shared: true });
      const regions = regionsIn(memory.buffer, 0);
      new Uint32Array(memory.buffer, bytes).set(tables);
      const module = new WebAssembly.Module(Buffer.from(source, 'base64'));
      const tableOf = (thread: number) => bytes + 4 * thread * pointers[0].length;
      const crew = new Crew({ module, memory, passes, calls }, tableOf);
      return {
        ...regions,
        run: (pass, times) => crew.run({ pass, ...planner.runOf(plan, pass, times) }),
        dispose: () => crew.dispose(),
      };
    },
  };
}
