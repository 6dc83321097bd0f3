import { availableParallelism } from 'node:os';
import { backends, defaultBackend } from '@siglab/nn';
import { choose, wholeNumber } from './choices.ts';

export interface EngineOptions {
  /** `native` by default. */
  backend?: string;
  /** All cores by default. */
  threads?: number;
}

export const mostThreads = 256;

/** The backend and threads that were asked for, checked. */
export function engineOf({ backend = defaultBackend(), threads = allottedCores() }: EngineOptions) {
  return {
    backend: choose('backend', backend, backends),
    threads: wholeNumber('The number of threads', threads, 1, mostThreads),
  };
}

/** A cluster need not confine a job to the cores that it was given. */
function allottedCores(): number {
  const { SLURM_CPUS_PER_TASK, SLURM_CPUS_ON_NODE } = process.env;
  const allotted = Number(SLURM_CPUS_PER_TASK || SLURM_CPUS_ON_NODE) || Infinity;
  return Math.min(allotted, availableParallelism(), mostThreads);
}
