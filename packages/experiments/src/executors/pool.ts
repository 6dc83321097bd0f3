import { setTimeout } from 'node:timers/promises';
import { machineBytes } from '@siglab/compute';
import { gpuIsFull } from '@siglab/nn';
import { Leases, type RunStore } from '@siglab/tracking';
import { wholeNumber } from '../choices.ts';
import { engineOf, mostThreads } from '../engine.ts';
import { Runner, type RunnerOptions } from '../runner.ts';
import { Deferral, millisecondsBetweenLooks } from '../shared-results.ts';
import { Seating, trialsOnEachGpu, visibleGpus } from './gpus.ts';
import { Queue } from './queue.ts';
import { type Job, jobOf, type Task, type Venue } from './task.ts';
import { WorkerProcess } from './worker-process.ts';

const bytesForEachWorker = 2 ** 30;
/** Each takes scratch memory, and few kernels gain from more. */
const mostCoresLent = 7;

/** Long-lived child processes that share out this machine's cores and GPUs. */
export class Pool implements Venue {
  readonly workers;
  private readonly cores;
  private readonly gpus;
  private readonly here;
  private readonly signal;
  private readonly processes: WorkerProcess[] = [];
  private readonly busy = new Map<WorkerProcess, { threads: number; lent: number }>();

  constructor(
    private readonly store: RunStore,
    options: RunnerOptions & { workers?: number },
  ) {
    this.here = new Runner({ ...options, store });
    const { backend, threads } = engineOf(options);
    this.cores = threads;
    this.gpus = backend === 'cuda' ? visibleGpus() : [];
    const onGpus = backend === 'cuda' ? trialsOnEachGpu * this.gpus.length : Infinity;
    const most = Math.min(threads, onGpus, Math.floor(machineBytes() / bytesForEachWorker));
    const { workers = Math.max(1, most) } = options;
    this.workers = wholeNumber('The number of workers', workers, 1, mostThreads);
    this.signal = options.signal;
    this.signal?.addEventListener('abort', this.stopWorkers);
  }

  async run(tasks: readonly Task[]): Promise<void> {
    const jobs: { task: Task; job: Job }[] = [];
    for (const task of tasks) {
      const job = jobOf(task);
      if (job) jobs.push({ task, job });
      else task.ended((await this.here.attempt(task)).run);
    }

    const queue = new Queue(jobs, new Leases(this.store.home));
    const seating = new Seating(this.gpus, this.workers);
    let hasFailed = false;
    const work = async (place: number) => {
      while (queue.length > 0 && !hasFailed) {
        this.signal?.throwIfAborted();
        const takers = Math.min(seating.places.size - this.busy.size, queue.length);
        const next = queue.take();
        if (!next) {
          this.lendIdleCores();
          await setTimeout(millisecondsBetweenLooks);
          continue;
        }
        // One thread each is the most efficient, so a trial gets more only if nobody else can.
        const threads = Math.max(1, Math.floor(this.idleCores / takers));
        const wasSharing = seating.sharesGpu(place);
        const worker = this.processAt(place, seating.gpuOf(place));
        const end = await this.runOn(worker, next, threads);
        if (end instanceof Deferral) queue.park(next, end.lease);
        else if (!wasSharing || end.outcome?.error !== gpuIsFull) next.task.ended(end);
        else {
          // The trial is tried again, from its checkpoint, with one worker fewer on that GPU.
          queue.putBack({ ...next, job: { ...next.job, earlier: [end.id, ...next.job.earlier] } });
          if (!seating.sharesGpu(place)) continue;
          worker.stop();
          break;
        }
      }
      seating.places.delete(place);
      this.lendIdleCores();
    };
    const working = [...seating.places].map(work);
    try {
      await Promise.all(working);
    } catch (error) {
      hasFailed = true;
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

  private async runOn(
    worker: WorkerProcess,
    { task, job }: { task: Task; job: Job },
    threads: number,
  ) {
    this.lendIdleCores(0);
    this.busy.set(worker, { threads, lent: 0 });
    try {
      const mostLent = Math.min(this.cores - threads, mostCoresLent);
      return await worker.run(job, threads, task, mostLent);
    } catch (error) {
      if (!(error instanceof Deferral)) throw error;
      task.deferred();
      return error;
    } finally {
      this.busy.delete(worker);
    }
  }

  private get idleCores(): number {
    return [...this.busy.values()].reduce((left, { threads }) => left - threads, this.cores);
  }

  /** So that a long trial does not end on one core while the others rest. */
  private lendIdleCores(cores = this.idleCores): void {
    const lent = Math.max(0, Math.floor(cores / this.busy.size));
    for (const [worker, share] of this.busy) {
      if (share.lent !== lent) worker.lend(lent);
      share.lent = lent;
    }
  }

  private readonly stopWorkers = () => this.processes.forEach((worker) => worker.stop());

  private processAt(place: number, gpu?: string): WorkerProcess {
    if (!this.processes[place]?.isAlive) {
      this.processes[place] = new WorkerProcess(
        this.store,
        gpu ? { CUDA_VISIBLE_DEVICES: gpu } : {},
      );
    }
    return this.processes[place];
  }
}
