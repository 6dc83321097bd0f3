import { getOrMake } from '@siglab/core';
import { identityOf, isSettled, type Run, RunStore, type TrialSpec } from '@siglab/tracking';
import { choose } from '../choices.ts';
import { engineOf } from '../engine.ts';
import {
  newCommand,
  type RunnerOptions,
  specOf,
  type TrialMonitor,
  type TrialRequest,
} from '../runner.ts';
import { Pool } from './pool.ts';
import { Cluster } from './slurm/cluster.ts';
import { refuseSlurmSettings, type SlurmOptions } from './slurm/settings.ts';
import type { Task, Venue } from './task.ts';

export interface ExecutorOptions extends RunnerOptions, SlurmOptions {
  /** `local` by default, or `slurm`. */
  executor?: string;
  /** The most trials at once. By default, one for each core or GPU, or all that Slurm allows. */
  workers?: number;
  /** Tries failed trials again. Otherwise a failure is a result, and is reused like any other. */
  retryFailed?: boolean;
}

interface RoundOptions {
  /** Hears of each request's run as soon as it has one, and again if a later run takes over. */
  onRun?(index: number, runId: string | undefined): void;
}

/** Lends an executor to `work`, and ends its processes afterwards. */
export async function withExecutor<Result>(
  options: ExecutorOptions,
  work: (executor: Executor) => Promise<Result>,
): Promise<Result> {
  const store = options.store ?? new RunStore();
  const onSlurm = choose('executor', options.executor ?? 'local', ['local', 'slurm']) === 'slurm';
  if (!onSlurm) refuseSlurmSettings(options);
  const venue = onSlurm ? new Cluster(store, options) : new Pool(store, options);
  try {
    return await work(new Executor(venue, store, options));
  } finally {
    venue.close();
  }
}

/** Turns requests into stored runs, doing only the work that the store lacks. */
export class Executor {
  /** By identity. Not even a trial that is to be tried again runs twice in one command. */
  private readonly results = new Map<string, Run>();
  private readonly command;

  constructor(
    private readonly venue: Venue,
    private readonly store: RunStore,
    private readonly options: ExecutorOptions,
  ) {
    this.command = newCommand(options);
  }

  get workers(): number {
    return this.venue.workers;
  }

  /** The run that each request would reuse, if any. */
  stored(requests: readonly TrialRequest[]): (Run | undefined)[] {
    return this.lookUp(requests).map(({ result }) => result);
  }

  /**
   * Gives a run for each request, in order. A failed trial does not stop the others. It throws if
   * it is interrupted, or if runs cannot be started or stored.
   */
  async run(requests: readonly TrialRequest[], { onRun }: RoundOptions = {}): Promise<Run[]> {
    this.options.signal?.throwIfAborted();
    const trials = this.lookUp(requests);
    const missing = new Map<string, number[]>();
    trials.forEach(({ identity, result }, index) => {
      if (result) onRun?.(index, result.id);
      else getOrMake(missing, identity, () => []).push(index);
    });
    this.reuse(trials);

    let count = 0;
    const tasks = [...missing].map(([identity, indices]): Task => {
      const { spec, attempts, ignored } = trials[indices[0]];
      const { plan, label } = requests[indices[0]];
      let monitor: TrialMonitor | undefined;
      // Not at the start, since a trial may yet be deferred.
      const watch = () =>
        (monitor ??= this.options.monitor?.started(`[${++count}/${missing.size}] ${label}`));
      const tell = (runId?: string) => indices.forEach((index) => onRun?.(index, runId));
      return {
        plan,
        spec,
        earlier: this.options.fresh ? [] : attempts,
        command: this.command,
        ignored,
        started: tell,
        deferred: tell,
        progress: (...report) => watch()?.progress(...report),
        ended: (run) => {
          this.results.set(identity, run);
          watch()?.ended(run);
        },
      };
    });
    if (tasks.length > 0) await this.venue.run(tasks);
    return trials.flatMap(({ identity }) => this.results.get(identity) ?? []);
  }

  private lookUp(requests: readonly TrialRequest[]): LookedUp[] {
    const { backend } = engineOf(this.options);
    const specs = requests.map((request) => specOf(request, backend));
    return this.store.attemptsAt(specs).map((attempts, index) => {
      const [spec, identity] = [specs[index], identityOf(specs[index])];
      const runs = [...this.store.readAll(attempts)];
      const result = this.results.get(identity) ?? this.reusableAmong(runs);
      // A run with no outcome may be under way in a job that an earlier command submitted.
      const ignored = runs
        .filter(({ outcome }) => outcome || this.options.fresh)
        .map(({ id }) => id);
      return { spec, identity, attempts, ignored, result };
    });
  }

  private reusableAmong(runs: readonly Run[]): Run | undefined {
    if (this.options.fresh) return undefined;
    const settled = runs.filter(isSettled);
    const finished = settled.find(({ outcome }) => outcome?.status === 'finished');
    return finished ?? (this.options.retryFailed ? undefined : settled[0]);
  }

  private reuse(trials: readonly LookedUp[]): void {
    const reused = [];
    for (const { identity, attempts, result } of trials) {
      if (!result || this.results.has(identity)) continue;
      this.results.set(identity, result);
      reused.push(result);
      // A kill may have come between the result and its pruning.
      this.store.prune(attempts.filter((id) => id <= result.id));
    }
    if (reused.length === 0) return;
    const failed = reused.filter(({ outcome }) => outcome?.status === 'failed').length;
    const total = new Set(trials.map(({ identity }) => identity)).size;
    this.options.monitor?.notify(
      `Trials reused from earlier runs: ${reused.length} of ${total}.` +
        (failed > 0 ? ` ${failed} had failed; add --retry-failed to run those again.` : ''),
    );
  }
}

interface LookedUp {
  spec: TrialSpec;
  identity: string;
  attempts: string[];
  ignored: string[];
  result?: Run;
}
