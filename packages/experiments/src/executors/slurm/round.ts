import { BadInputError, distinct, getOrMake } from '@siglab/core';
import { identityOf, type Run, type RunStore } from '@siglab/tracking';
import { jobOf, type Task } from '../task.ts';
import { resultAmong } from './array-task.ts';
import { Batch, type BatchTask } from './batch.ts';
import { isOver, type QueuedTask } from './commands.ts';

/** A trial that has no result yet. */
export interface Unfinished {
  readonly task: Task;
  readonly identity: string;
  readonly job: BatchTask;
  /** The name of the job that has it. */
  submittedAs?: string;
  isRunning?: boolean;
  runId?: string;
  /** When its job was first seen to have completed. */
  completedMs?: number;
  /** The longest history of its runs, and how many of its jobs in a row added nothing to that. */
  points: number;
  fruitless: number;
}

const remedies: Record<string, string> = {
  TIMEOUT: ' Raise --time.',
  OUT_OF_MEMORY: ' Raise --memory.',
};
const mostFruitlessJobs = 3;
/** How long NFS may hide from this machine what a node has written. */
const nfsDelayMs = 120_000;
const millisecondsBetweenSummaries = 60_000;

/** Follows a round's trials through the queue and the store, and says which need a job. */
export class Round {
  private trials: Unfinished[];
  private readonly identitiesByJob = new Map<string, string[]>();
  private readonly givenUp: string[] = [];
  private readonly noted = new Set<string>();
  private lastSummaryMs = Date.now() - millisecondsBetweenSummaries + 10_000;

  constructor(
    tasks: readonly Task[],
    private readonly store: RunStore,
    private readonly notify: (sentence: string) => void,
    private readonly vectorBits?: number,
  ) {
    this.trials = tasks.map((task) => ({
      task,
      identity: identityOf(task.spec),
      job: { ...(jobOf(task) ?? refuseObject(task)), ignored: task.ignored },
      points: 0,
      fruitless: 0,
    }));
  }

  get isOver(): boolean {
    return this.trials.length === 0;
  }

  update(queue: readonly QueuedTask[]): { toSubmit: Unfinished[]; isBusy: boolean } {
    const entries = this.byIdentity(queue);
    const attempts = this.store.attemptsAt(this.trials.map(({ task }) => task.spec));
    const live: QueuedTask[] = [];
    const toSubmit: Unfinished[] = [];
    this.trials = this.trials.filter((trial, index) => {
      if (this.collect(trial, attempts[index])) return false;
      const own = entries.get(trial.identity) ?? [];
      const entry = own.find((it) => !isOver(it));
      if (entry) {
        this.follow(trial, entry);
        live.push(entry);
        return true;
      }
      if (trial.submittedAs && !this.carriesOn(trial, finalStateOf(trial, own, queue)))
        return false;
      if (!trial.submittedAs) toSubmit.push(trial);
      return true;
    });
    this.summarise(live);
    return { toSubmit, isBusy: live.length > 0 };
  }

  throwIfIncomplete(): void {
    if (this.givenUp.length === 0) return;
    throw new Error(
      `Slurm left ${this.givenUp.length} of the trials without a result. The same command runs ` +
        `only those again. ${this.givenUp[0]}`,
    );
  }

  private byIdentity(queue: readonly QueuedTask[]): Map<string, QueuedTask[]> {
    const entries = new Map<string, QueuedTask[]>();
    for (const entry of queue) {
      const { jobName, index } = entry;
      const identities = getOrMake(this.identitiesByJob, jobName, () =>
        new Batch(this.store.home, jobName).identities(),
      );
      const identity = identities[index];
      if (identity) getOrMake(entries, identity, () => []).push(entry);
    }
    return entries;
  }

  private follow(trial: Unfinished, { jobName, jobId, state }: QueuedTask): void {
    trial.isRunning = state !== 'PENDING';
    // A job that is winding down may have been cancelled to make way for this very command.
    if (trial.submittedAs || state === 'COMPLETING') return;
    trial.submittedAs = jobName;
    this.noteOnce(`Slurm job ${jobId} is still there from before, and keeps its own settings.`);
  }

  /** Tells the task of its latest run, and gives its result if it has one. */
  private collect(trial: Unfinished, attempts: readonly string[]): Run | undefined {
    const { task } = trial;
    const runs = [...this.store.readAll(attempts.filter((id) => !task.ignored.includes(id)))];
    const result = resultAmong(runs);
    const latest = result ?? runs.at(0);
    if (latest && latest.id !== trial.runId) task.started((trial.runId = latest.id));
    if (!result) return undefined;
    const { vectorBits, processor } = result.machine;
    if (vectorBits !== this.vectorBits) {
      this.noteOnce(
        `A node with ${processor} has ${vectorBits}-bit vectors, not ${this.vectorBits}, so its last ` +
          `bits differ from this machine's. Set SIGLAB_VECTOR_BITS=${vectorBits}, or use --constraint.`,
      );
    }
    task.ended(result);
    return result;
  }

  /** Decides on a trial whose job has ended without a result. */
  private carriesOn(trial: Unfinished, state?: string): boolean {
    if (state === 'COMPLETED') {
      trial.completedMs ??= Date.now();
      if (Date.now() - trial.completedMs < nfsDelayMs) return true;
    }
    trial.completedMs = trial.isRunning = undefined;
    const points = trial.runId ? this.store.history(trial.runId).length : 0;
    if (points > trial.points) trial.fruitless = 0;
    else if (state !== 'PREEMPTED') trial.fruitless++;
    trial.points = Math.max(points, trial.points);
    if (state !== 'CANCELLED' && trial.fruitless < mostFruitlessJobs) {
      trial.submittedAs = undefined;
      return true;
    }
    const batch = new Batch(this.store.home, trial.submittedAs);
    const index = batch.identities().indexOf(trial.identity);
    this.givenUp.push(
      `The job of "${trial.task.spec.label}" ended${state ? ` as ${state}` : ''}.${remedies[state ?? ''] ?? ''}` +
        (state === 'CANCELLED' ? '' : ` ${batch.lastWords(index)}`),
    );
    return false;
  }

  private summarise(live: readonly QueuedTask[]): void {
    if (live.length === 0 || Date.now() - this.lastSummaryMs < millisecondsBetweenSummaries) return;
    this.lastSummaryMs = Date.now();
    const waiting = live.filter(({ state }) => state === 'PENDING');
    const reasons = distinct(waiting.map(({ reason }) => reason)).join(', ');
    this.notify(
      `Slurm: ${live.length - waiting.length} running, ${waiting.length} waiting` +
        (reasons ? ` (${reasons}).` : '.'),
    );
  }

  private noteOnce(sentence: string): void {
    if (!this.noted.has(sentence)) this.notify(sentence);
    this.noted.add(sentence);
  }
}

/** There is none if Slurm has forgotten the job. It keeps no entry for a task that never started. */
function finalStateOf(
  { submittedAs, isRunning }: Unfinished,
  own: readonly QueuedTask[],
  queue: readonly QueuedTask[],
): string | undefined {
  const isOfJob = ({ jobName }: QueuedTask) => jobName === submittedAs;
  return own.find(isOfJob)?.state ?? (!isRunning && queue.some(isOfJob) ? 'CANCELLED' : undefined);
}

function refuseObject({ spec }: Task): never {
  throw new BadInputError(
    `The study "${spec.study}" is an object in this process, which Slurm cannot run. Give its file's path.`,
  );
}
