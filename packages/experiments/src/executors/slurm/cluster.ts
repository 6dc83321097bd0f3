import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { BadInputError, dataFolder } from '@siglab/core';
import { serveBuildRequests, vectorBits } from '@siglab/nn';
import type { RunStore } from '@siglab/tracking';
import { wholeNumber } from '../../choices.ts';
import { engineOf } from '../../engine.ts';
import type { RunnerOptions } from '../../runner.ts';
import type { Task, Venue } from '../task.ts';
import { Batch } from './batch.ts';
import { type QueuedTask, readArrayLimit, readQueue, submit } from './commands.ts';
import { freezeCode } from './frozen-code.ts';
import { Round, type Unfinished } from './round.ts';
import { sbatchFlags, type SlurmOptions, slurmSettings } from './settings.ts';

const pause = { leastMs: 250, mostMs: 10_000 };
/** How long a controller may be down, as for a restart, before the command gives up. */
const outageMs = 10 * 60_000;

/** Runs tasks as Slurm job arrays. Its only state is the queue and the store, so it may be killed. */
export class Cluster implements Venue {
  readonly workers;
  private readonly settings;
  private readonly vectorBits;
  private readonly folder;
  private arrayLimit?: number;

  constructor(
    private readonly store: RunStore,
    private readonly options: RunnerOptions & SlurmOptions & { workers?: number },
  ) {
    const { backend } = engineOf(options);
    const given = slurmSettings(options);
    const gpus = given.gpus ?? (backend === 'cuda' ? '1' : undefined);
    this.settings = { ...given, gpus, cpus: given.cpus ?? options.threads ?? 1 };
    this.workers = wholeNumber('The number of workers', options.workers ?? 1, 1, 1_000_000);
    this.vectorBits = backend === 'native' ? vectorBits() : undefined;
    this.folder = join(store.home, 'slurm');
  }

  async run(tasks: readonly Task[]): Promise<void> {
    const round = new Round(
      tasks,
      this.store,
      (sentence) => this.notify(sentence),
      this.vectorBits,
    );
    this.arrayLimit ??= Math.min(await readArrayLimit(), this.settings.arraySize ?? Infinity);
    const startedMs = Date.now();
    for (;;) {
      // The queue is read first: a task that has left it by then has its result in the store.
      const { toSubmit, isBusy } = round.update(await this.patientlyReadQueue());
      if (round.isOver) return round.throwIfIncomplete();
      await this.submitArrays(toSubmit, isBusy, this.arrayLimit);
      // Short jobs are seen to end soon, and long ones put no load on the controller.
      const pauseMs = Math.max(pause.leastMs, (Date.now() - startedMs) / 20);
      await this.serveNodesFor(Math.min(pauseMs, pause.mostMs));
    }
  }

  /** Jobs stay in the queue, for the next command to pick up. */
  close(): void {}

  private async submitArrays(trials: readonly Unfinished[], isBusy: boolean, size: number) {
    for (let first = 0; first < trials.length; first += size) {
      // Slurm limits the running tasks of one array only.
      if (isBusy && this.options.workers) return;
      try {
        await this.submitArray(trials.slice(first, first + size));
      } catch (error) {
        if (!(error instanceof Error && error.message.startsWith('sbatch'))) throw error;
        // A limit on queued jobs lifts as ours end.
        if (isBusy) return;
        const remedy = /limit/i.test(error.message) ? ', or lower --array-size' : '';
        throw new BadInputError(
          `Slurm refused the job (${error.message}). Check the settings against \`sinfo\`${remedy}.`,
        );
      }
      isBusy = true;
    }
  }

  private async submitArray(trials: readonly Unfinished[]): Promise<void> {
    this.options.signal?.throwIfAborted();
    const { home } = this.store;
    const worker = freezeCode(join(this.folder, 'code'));
    const batch = new Batch(home);
    batch.write(trials.map(({ job }) => job));
    const throttle = this.options.workers ? `%${this.workers}` : '';
    const words = [
      ...[`--job-name=${batch.name}`, `--array=0-${trials.length - 1}${throttle}`],
      ...['--nodes=1', '--ntasks=1', '--requeue', '--export=ALL', '--output=/dev/null'],
      ...sbatchFlags(this.settings),
      ...[batch.script, process.execPath, worker, home, batch.name],
    ];
    const jobId = await submit(words, this.environment()).catch((error) => {
      batch.remove();
      throw error;
    });
    for (const trial of trials) trial.submittedAs = batch.name;
    this.notify(
      `Slurm job ${jobId} has ${trials.length} of the trials. It goes on if this command stops; ` +
        `\`scancel ${jobId}\` ends it.`,
    );
  }

  private environment(): NodeJS.ProcessEnv {
    return {
      SIGLAB_HOME: this.store.home,
      SIGLAB_DATA: dataFolder(),
      SIGLAB_CACHE: process.env.SIGLAB_CACHE || join(this.folder, 'cache'),
      SIGLAB_BUILD_REQUESTS: join(this.folder, 'builds'),
      SIGLAB_VECTOR_BITS: this.vectorBits?.toString(),
    };
  }

  private async patientlyReadQueue(): Promise<QueuedTask[]> {
    for (let waitedMs = 0; ; waitedMs += pause.mostMs) {
      try {
        return await readQueue();
      } catch (error) {
        if (error instanceof BadInputError || waitedMs >= outageMs) throw error;
        if (waitedMs === 0) this.notify(`Slurm does not answer. Waiting for it. ${error}`);
        await this.serveNodesFor(pause.mostMs);
      }
    }
  }

  /** Nodes without a compiler wait for this machine to build their kernels. */
  private async serveNodesFor(milliseconds: number): Promise<void> {
    for (const endMs = Date.now() + milliseconds; Date.now() < endMs;) {
      await setTimeout(pause.leastMs);
      this.options.signal?.throwIfAborted();
      serveBuildRequests(join(this.folder, 'builds'));
    }
  }

  private notify(sentence: string): void {
    this.options.monitor?.notify(sentence);
  }
}
