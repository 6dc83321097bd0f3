import type { NdArray, Random } from '@siglab/core';
import type { Backend, CompileOptions } from '@siglab/nn';
import type { Annotations, Checkpoint, DataSource } from '@siglab/tracking';

/** Places in the study's list of items, ascending. */
export interface ItemSplit {
  /** All that the trial may learn from, early stopping included. */
  training: number[];
  /** What it is scored on. In a sweep, these are validation items. */
  scored: number[];
}

/** What a costly result depends on, besides the study, the fold, the backend and the code. */
export interface Sharing {
  /** Such as "inversion". */
  name: string;
  /** Every setting that changes the result, and no other. */
  inputs: Record<string, unknown>;
  /** Whether each seed gets its own. If not, it draws from seed 0. */
  perSeed: boolean;
  /** The data that it depends on, where that is only a part of the trial's. */
  data?: DataSource;
}

/** All that a trial may use besides its config and data. */
export interface TrialContext {
  readonly seed: number;
  /** The seed's root. Draw from named streams of it: `random.stream('noise', index)`. */
  readonly random: Random;
  /** Both lists are empty for a study that declares no items. */
  readonly items: ItemSplit;
  /** The backend and threads, to pass to `compile`. */
  readonly engine: Required<CompileOptions>;
  readonly signal: AbortSignal;
  /** Shows how far a task is, and throws if the run was interrupted. Await it at every step. */
  progress(task: string, done: number, total: number): Promise<void>;
  /** Adds a point to each named history: `log(step, { loss })`. */
  log(step: number, values: Record<string, number>): void;
  /** Records the backend that really ran a step, which may not be the one asked for. */
  ranOn(backend: Backend): void;
  /** Keeps an array for the figures. */
  saveArray(name: string, array: NdArray<Float32Array>, annotations?: Annotations): void;
  /**
   * Begins a stage that an interrupted trial need not repeat, and gives what an earlier run saved
   * in it. Each call of `train` is one. Stages follow one another, in the same order in every run.
   */
  checkpoint(): Checkpoint;
  /** Keeps the trained model, a safetensors file. */
  saveModel(bytes: Uint8Array): void;
  /**
   * A result that several trials need, computed once in a resumable run of its own. `compute` must
   * use only the context that it is given. Its history and arrays are copied to each trial. Ask
   * early, and do not catch what it throws: a trial that would have to wait is started again later.
   */
  shared(
    sharing: Sharing,
    compute: (context: TrialContext) => Promise<Uint8Array>,
  ): Promise<Uint8Array>;
}
