import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Run, RunStore } from '@siglab/tracking';
import { withExecutor } from '../executors/executor.ts';
import type { RunnerOptions, TrialRequest } from '../runner.ts';

export interface Probed {
  seconds: number;
  /** Besides those, on work that later trials find done. */
  cachedSeconds: number;
  isLowerBound: boolean;
  /** The run of a result that trials share, if the time went on that. */
  shared?: Run;
}

const [watchSeconds, mostSeconds] = [0.7, 20];

/** Starts a trial in a store that is thrown away, and stops it once its pace is clear. */
export async function probe(request: TrialRequest, options: RunnerOptions): Promise<Probed> {
  const store = new RunStore(mkdtempSync(join(tmpdir(), 'siglab-probe-')));
  const enough = new AbortController();
  const stops = [enough.signal, AbortSignal.timeout(mostSeconds * 1000), options.signal];
  const signal = AbortSignal.any(stops.filter((one) => !!one));
  const [paces, cached] = [new Paces(), new Paces()];
  let lastTask = '';
  const progress = (task: string, done: number, total: number) => {
    lastTask = task;
    const own = request.plan.study.cachedTasks?.includes(task) ? cached : paces;
    if (own.note(task, done, total) < watchSeconds) return;
    if (task === 'training' || (own.seconds ?? 0) > mostSeconds) enough.abort();
  };
  const probed = (watchedSeconds: number, isWhole: boolean): Probed => {
    const shared = [...store.runs()].find(({ sharedIn }) => sharedIn);
    return {
      seconds: paces.seconds ?? (cached.seconds ? 0 : watchedSeconds),
      cachedSeconds: cached.seconds ?? 0,
      isLowerBound: !isWhole || shared !== undefined,
      shared,
    };
  };
  const monitor = { started: () => ({ progress, ended() {} }), notify() {} };
  try {
    const [{ outcome }] = await withExecutor({ ...options, store, monitor, signal }, (executor) =>
      executor.run([request]),
    );
    return probed(outcome?.seconds ?? 0, outcome?.status === 'finished');
  } catch (error) {
    if (!signal.aborted || options.signal?.aborted) throw error;
    // Training is taken for a trial's last long task.
    return probed(mostSeconds, enough.signal.aborted && lastTask === 'training');
  } finally {
    rmSync(store.home, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** How fast each task of a trial goes. */
class Paces {
  private readonly tasks = new Map<
    string,
    { total: number; reports: [done: number, at: number][] }
  >();

  /** Gives for how many seconds the task has been watched. */
  note(task: string, done: number, total: number): number {
    const { reports = [] } = this.tasks.get(task) ?? {};
    const now = performance.now() / 1000;
    reports.push([done, now]);
    this.tasks.set(task, { total, reports });
    return now - reports[0][1];
  }

  /** Of all the tasks in full. The median pace leaves out compiling, which only one trial pays for. */
  get seconds(): number | undefined {
    const wholes = [...this.tasks.values()].flatMap(({ total, reports }) => {
      const paces = reports
        .slice(1)
        .map(([done, at], before) => (at - reports[before][1]) / (done - reports[before][0]))
        .filter((pace) => pace > 0 && pace < Infinity)
        .sort((a, b) => a - b);
      return paces.length > 0 ? total * paces[Math.floor((paces.length - 1) / 2)] : [];
    });
    return wholes.length > 0 ? wholes.reduce((sum, seconds) => sum + seconds) : undefined;
  }
}
