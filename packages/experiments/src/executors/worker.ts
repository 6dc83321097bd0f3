/** The inside of a worker process: it runs one job after another for the process that started it. */
import { on } from 'node:events';
import { Worker } from 'node:worker_threads';
import { spareThreads } from '@siglab/compute';
import { BadInputError, digestOf } from '@siglab/core';
import { currentCode, RunStore } from '@siglab/tracking';
import type { Plan } from '../plan.ts';
import { Runner } from '../runner.ts';
import { Deferral } from '../shared-results.ts';
import type { Study } from '../study.ts';
import type { Job } from './task.ts';

export interface Order extends Job {
  home: string;
  threads: number;
  /** Only in a pool, which can start a trial again later, and lend it this many idle cores. */
  mostLent?: number;
}

/** How many cores are idle, and the trial under way may use. */
export interface Loan {
  lent: number;
}

export type Report =
  | { kind: 'started'; runId: string }
  | { kind: 'progress'; task: string; done: number; total: number }
  | { kind: 'ended'; runId: string }
  | { kind: 'deferred'; lease: string }
  | { kind: 'refused'; message: string; badInput: boolean };

type LoadStudy = (reference: string) => Promise<Study>;

const millisecondsBetweenReports = 100;

export async function serveJobs(loadStudy: LoadStudy, parentId: number): Promise<void> {
  dieWithParent(parentId);
  const planOf = planner(loadStudy);
  process.on('message', ({ lent = 0 }: Partial<Loan>) => (spareThreads.now = lent));
  for await (const [order] of on(process, 'message')) {
    if ('lent' in order) continue;
    // Now a trial that waits for something that never comes ends the process, and is recorded.
    process.channel?.unref();
    send(await obey(order, planOf).catch(refusal));
    process.channel?.ref();
  }
}

async function obey(order: Order, planOf: (job: Job) => Promise<Plan>): Promise<Report> {
  const { spec, earlier, command, threads, mostLent } = order;
  spareThreads.most = mostLent ?? 0;
  const runner = new Runner({ backend: spec.backend, threads, store: new RunStore(order.home) });
  let last = { task: '', atMs: 0 };
  const { run } = await runner.attempt({
    plan: await planOf(order),
    spec,
    earlier,
    command,
    mayDefer: mostLent !== undefined,
    started: (runId) => send({ kind: 'started', runId }),
    progress(task, done, total) {
      if (task === last.task && Date.now() - last.atMs < millisecondsBetweenReports) return;
      last = { task, atMs: Date.now() };
      send({ kind: 'progress', task, done, total });
    },
  });
  return { kind: 'ended', runId: run.id };
}

/** Loads a job's study and data, unless the job before had the same. */
function planner(loadStudy: LoadStudy) {
  let last: { key: string; plan: Plan } | undefined;
  return async ({ study: reference, spec }: Job): Promise<Plan> => {
    const key = digestOf([reference, spec.config]);
    if (last?.key !== key) {
      const study = await loadStudy(reference);
      last = { key, plan: { study, config: spec.config, data: study.data(spec.config) } };
    }
    const { study, data } = last.plan;
    if (currentCode(study.source).hash !== spec.code.hash) {
      throw new Error('The code has changed since this command started. Run it again.');
    }
    if (data.digest !== spec.data.digest) {
      throw new BadInputError(
        `The trial was planned on "${spec.data.name}", but its worker finds other data ("${data.name}", ` +
          `digest ${data.digest} and not ${spec.data.digest}). Keep the data unchanged, in a folder that every node can read.`,
      );
    }
    return last.plan;
  };
}

function refusal(error: unknown): Report {
  if (error instanceof Deferral) return { kind: 'deferred', lease: error.lease };
  const message = error instanceof Error ? error.message : String(error);
  return { kind: 'refused', message, badInput: error instanceof BadInputError };
}

function send(report: Report): void {
  process.send?.(report, (error: Error | null) => error && process.exit(1));
}

/** A thread of its own keeps watch, since a trial may never give the event loop a turn. */
function dieWithParent(parentId: number): void {
  const watch = `setInterval(() => process.ppid === ${parentId} || process.kill(process.pid, 'SIGKILL'), 100)`;
  new Worker(watch, { eval: true, execArgv: [] }).unref();
}
