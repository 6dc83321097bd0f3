import { fork } from 'node:child_process';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { BadInputError, projectRoot } from '@siglab/core';
import { type Ending, isSettled, type Run, type RunStore } from '@siglab/tracking';
import { endingOfCrash } from '../endings.ts';
import type { Attempt } from '../runner.ts';
import { Deferral } from '../shared-results.ts';
import type { Job } from './task.ts';
import type { Loan, Order, Report } from './worker.ts';

type Listener = Pick<Attempt, 'started' | 'progress'>;

/** The folder of the running bundle, unless this code runs from its sources. */
export const bundleFolder = import.meta.filename.endsWith('.js') ? import.meta.dirname : undefined;

/** A child process that runs one trial at a time. If it dies in one, that is recorded. */
export class WorkerProcess {
  private readonly child;
  private readonly closed;
  private runId?: string;

  constructor(
    private readonly store: RunStore,
    environment: NodeJS.ProcessEnv = {},
  ) {
    const { entry, execArgv } = workerProgram();
    this.child = fork(entry, ['pool', String(process.pid)], {
      execArgv,
      env: { ...process.env, ...environment },
      // What a trial prints must stay out of a command's result.
      stdio: ['ignore', 2, 2, 'ipc'],
    });
    this.closed = new Promise<Ending>((resolve) => {
      this.child.on('close', (code, signal) => resolve(endingOfCrash(code, signal)));
      this.child.on('error', ({ message }) => resolve({ status: 'failed', error: message }));
    });
  }

  get isAlive(): boolean {
    return this.child.connected && !this.child.killed;
  }

  /** With `mostLent`, it may throw a Deferral. */
  async run(job: Job, threads: number, listener: Listener, mostLent?: number): Promise<Run> {
    const order: Order = { ...job, threads, mostLent, home: this.store.home };
    // If it cannot be sent, the process has closed.
    this.child.send(order, () => {});
    const end = await Promise.race([this.lastReport(listener), this.closed]);
    this.child.removeAllListeners('message');
    if ('status' in end) return this.recordDeath(end, job);
    this.runId = undefined;
    if (end.kind === 'ended') return this.store.read(end.runId);
    if (end.kind === 'deferred') throw new Deferral(end.lease);
    throw end.badInput ? new BadInputError(end.message) : new Error(end.message);
  }

  lend(lent: number): void {
    this.child.send({ lent } satisfies Loan, () => {});
  }

  /** Ends the process at once. A run that is under way is marked as interrupted. */
  stop(): void {
    this.child.kill('SIGKILL');
    const { runId } = this;
    this.runId = undefined;
    if (runId) this.store.endFromOutside(runId, { status: 'interrupted' });
  }

  private lastReport(listener: Listener) {
    return new Promise<Extract<Report, { kind: 'ended' | 'deferred' | 'refused' }>>(
      (resolve, reject) =>
        this.child.on('message', (report: Report) => {
          try {
            if (report.kind === 'started') listener.started((this.runId = report.runId));
            else if (report.kind !== 'progress') resolve(report);
            else listener.progress(report.task, report.done, report.total);
          } catch (error) {
            reject(error);
          }
        }),
    );
  }

  private recordDeath(ending: Ending, { earlier }: Job): Run {
    const { runId } = this;
    this.runId = undefined;
    if (!runId) throw new Error(`A worker could not start. ${ending.error ?? 'It was stopped.'}`);
    this.store.endFromOutside(runId, ending);
    const run = this.store.read(runId);
    if (isSettled(run)) this.store.prune([runId, ...earlier]);
    return run;
  }
}

export function workerProgram() {
  if (bundleFolder) return { entry: join(bundleFolder, 'worker.js'), execArgv: [] };
  const entry = join(projectRoot, 'packages/siglab/src/cli/worker.ts');
  const loader = createRequire(entry).resolve('tsx');
  return { entry, execArgv: ['--import', pathToFileURL(loader).href] };
}
