import { BadInputError } from '@siglab/core';
import type { Buffer, Storage, Values } from './language/buffer.ts';
import type { Kernel } from './language/kernel.ts';

/** Kernels compiled for one device, with the memory that they use. */
export interface Program {
  write(buffer: Buffer, values: ArrayLike<number>): void;
  /** Runs the kernels once, with the effect of running them in order. */
  run(): void;
  /** A copy of what the buffer holds. */
  read(buffer: Buffer): Values;
  dispose(): void;
  readonly bytes: number;
}

export interface BuildOptions {
  /** All cores by default. The result does not depend on it. */
  threads?: number;
  /** The widest vectors to use, where the processor has them. */
  vectorBits?: 128 | 256 | 512;
  /** Inputs whose first axis counts the same examples. It changes the schedule, not the meaning. */
  batch?: readonly Buffer[];
}

export type Builder = (kernels: readonly Kernel[], options?: BuildOptions) => Program;

/** The storage behind a buffer that a caller may read or write whole. */
export function exposedStorage({ storage, shape }: Buffer, length = storage.size): Storage {
  if (storage.temporary) throw new Error('A temporary buffer holds nothing between runs.');
  if (length !== storage.size) {
    throw new RangeError(`A buffer of [${shape.join()}] was given ${length} values.`);
  }
  return storage;
}

export function checkFits(bytes: number, available: number, place: string): void {
  if (bytes <= available) return;
  const [needed, limit] = [bytes, available].map((it) => `${(it / 2 ** 30).toFixed(1)} GiB`);
  throw new BadInputError(
    `This job needs ${needed} of memory, and ${place} has ${limit}. Use a smaller batch or model.`,
  );
}
