import { BadInputError } from '@siglab/core';
import type { Buffer, Storage, Values } from './language/buffer.ts';
import type { Kernel } from './language/kernel.ts';

/** One list of kernels, or several by name, which share their buffers and are run separately. */
export type Passes = readonly Kernel[] | Readonly<Record<string, readonly Kernel[]>>;

/** Kernels compiled for one device, with the memory that they use. */
export interface Program {
  write(buffer: Buffer, values: ArrayLike<number>): void;
  /** Has the effect of running a pass's kernels in order, `times` over. By default, the first pass. */
  run(times?: number, pass?: string): void;
  /** A copy of what the buffer holds. */
  read(buffer: Buffer): Values;
  /** The same, into an array of the buffer's own type and size. */
  readInto<Into extends Values>(buffer: Buffer, into: Into): Into;
  /** The buffer's own memory, with no copy. A GPU has none to show. */
  view(buffer: Buffer): Values;
  dispose(): void;
}

/** The processor through its C compiler, the processor through WebAssembly, or an NVIDIA GPU. */
export type Device = 'native' | 'portable' | 'cuda';

export interface BuildOptions {
  /** `native` by default, or `portable` where there is no C compiler. */
  device?: Device;
  /** All cores by default. The result does not depend on it. */
  threads?: number;
  /** The widest vectors to use, where the processor has them. */
  vectorBits?: 128 | 256 | 512;
  /** Buffers whose first axis counts the same examples. It changes the schedule, not the meaning. */
  batch?: readonly Buffer[];
  /** Rounds each product, sums in order and keeps denormals, so all processors give the same bits. */
  exact?: boolean;
}

/** Everything that was decided about some kernels, as JSON data. */
export interface Plan {
  readonly source: string;
  /** Where each storage that outlives a run starts, in bytes. */
  readonly offsets: readonly number[];
}

/** A program's one block of memory, and the way to run it. */
export interface Executable {
  readonly memory?: { readonly bytes: ArrayBufferLike; readonly start: number };
  write(offset: number, values: Values): void;
  read(offset: number, into: Values): void;
  run(pass: number, times: number): void;
  dispose(): void;
}

/** A kind of device, set up with its options. */
export interface Target<OwnPlan extends Plan = Plan> {
  /** All that a plan depends on, besides the kernels. */
  readonly identity: unknown;
  plan(passes: readonly (readonly Kernel[])[], lasting: readonly Storage[]): OwnPlan;
  load(plan: OwnPlan): Executable;
}

export function checkFits(bytes: number, available: number, place: string): void {
  if (bytes <= available) return;
  const [needed, limit] = [bytes, available].map((it) => `${(it / 2 ** 30).toFixed(1)} GiB`);
  throw new BadInputError(
    `This job needs ${needed} of memory, and ${place} has ${limit}. Use a smaller batch or model.`,
  );
}
