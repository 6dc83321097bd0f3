import { spawnSync } from 'node:child_process';
import { totalmem } from 'node:os';
import type { RunStore } from '@siglab/tracking';
import { wholeNumber } from '../choices.ts';
import { engineOf, mostThreads, Runner, type RunnerOptions } from '../runner.ts';
import { type Job, jobOf, type Task, type Venue } from './task.ts';
import { WorkerProcess } from './worker-process.ts';

const bytesForEachWorker = 2 ** 30;

/** Long-lived child processes that share out this machine's cores and GPUs. */
export class Pool implements Venue {
  readonly workers;
  private readonly cores;
  private readonly gpus;
  private readonly here;
  private readonly signal;
  private readonly processes: WorkerProcess[] = [];

  constructor(
    private readonly store: RunStore,
    options: RunnerOptions & { workers?: number },
  ) {
    this.here = new Runner({ ...options, store });
    const { backend, threads } = engineOf(options);
    this.cores = threads;
    this.gpus = backend === 'cuda' ? visibleGpus() : [];
    const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
    const most = backend === 'cuda' ? this.gpus.length : Math.floor(memory / bytesForEachWorker);
    const { workers = Math.max(1, Math.min(threads, most)) } = options;
    this.workers = wholeNumber('The number of workers', workers, 1, mostThreads);
    this.signal = options.signal;
    this.signal?.addEventListener('abort', this.stopWorkers);
  }

  async run(tasks: readonly Task[]): Promise<void> {
    const queue: { task: Task; job: Job }[] = [];
    for (const task of tasks) {
      const job = jobOf(task);
      if (job) queue.push({ task, job });
      else task.ended((await this.here.attempt(task)).run);
    }

    let [freeCores, idle, next] = [this.cores, this.workers, 0];
    const work = async (place: number) => {
      while (next < queue.length) {
        this.signal?.throwIfAborted();
        // One thread each is the most efficient, so a trial gets more only if nobody else can.
        const takers = Math.min(idle, queue.length - next);
        const threads = Math.max(1, Math.floor(freeCores / takers));
        const { task, job } = queue[next++];
        [freeCores, idle] = [freeCores - threads, idle - 1];
        task.ended(await this.processAt(place).run(job, threads, task));
        [freeCores, idle] = [freeCores + threads, idle + 1];
      }
    };
    const working = Array.from({ length: this.workers }, (_, place) => work(place));
    try {
      await Promise.all(working);
    } catch (error) {
      next = queue.length;
      this.stopWorkers();
      await Promise.allSettled(working);
      this.signal?.throwIfAborted();
      throw error;
    }
  }

  close(): void {
    this.signal?.removeEventListener('abort', this.stopWorkers);
    this.stopWorkers();
  }

  private readonly stopWorkers = () => this.processes.forEach((worker) => worker.stop());

  private processAt(place: number): WorkerProcess {
    if (!this.processes[place]?.isAlive) {
      const gpu = this.gpus.at(place % this.gpus.length);
      this.processes[place] = new WorkerProcess(
        this.store,
        gpu ? { CUDA_VISIBLE_DEVICES: gpu } : {},
      );
    }
    return this.processes[place];
  }
}

/** As `CUDA_VISIBLE_DEVICES` names them. */
export function visibleGpus(): string[] {
  const query = ['--query-gpu=uuid', '--format=csv,noheader'];
  const listed =
    process.env.CUDA_VISIBLE_DEVICES ?? spawnSync('nvidia-smi', query, { encoding: 'utf8' }).stdout;
  return (listed ?? '').split(/[\s,]+/).filter((name) => /^(\d+|(GPU|MIG)-.*)$/.test(name));
}
