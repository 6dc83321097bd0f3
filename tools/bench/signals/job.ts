import type { NdArray } from '@siglab/core';

export type Input = NdArray<Float32Array>;
type Answer = readonly (Float32Array | Float64Array)[];

/** One row. Each side gets the same input and settings, in a process of its own. */
export interface Job {
  readonly input?: () => Input;
  readonly work: (input: Input, threads: number) => Answer | Promise<Answer>;
  readonly peer?: Peer;
}

export interface Peer {
  /** What it is written with. */
  readonly name: string;
  /** The file beside this one and the function in it, as in `features.resample`. */
  readonly call: string;
  readonly settings: object;
  /** The most by which the answers may differ, as a share of their RMS. */
  readonly tolerance: number;
  /** Generators draw other random numbers, so only the RMS of their answers is compared. */
  readonly isRandom?: boolean;
}

export type Jobs = Record<string, Job>;
