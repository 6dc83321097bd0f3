import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { RunStore } from '@siglab/tracking';
import { withExecutor } from '../executors/executor.ts';
import { planOf } from '../plan.ts';
import type { RunnerOptions, TrialRequest } from '../runner.ts';
import { Paces } from './paces.ts';
import type { Timing } from './timings.ts';

export interface Probed extends Omit<Timing, 'steps'> {
  /** Besides those, the seconds of each task whose work later trials find done. */
  cached: Map<string, number>;
  /** The trial has stages that were not seen. */
  isLowerBound: boolean;
}

const [watchSeconds, mostSeconds] = [0.7, 20];

/** Times a trial from its start. What follows a long first stage is timed on the study's stand-in. */
export async function probe(request: TrialRequest, options: RunnerOptions): Promise<Probed> {
  const { study, config } = request.plan;
  const start = await watch(request, options);
  if (!start.isLowerBound || !study.standIn) return start;
  const plan = planOf(study, config, study.standIn(config));
  const { seconds, isLowerBound } = await watch({ ...request, plan, split: undefined }, options);
  return { ...start, seconds: start.seconds + seconds, isLowerBound };
}

/** Starts a trial in a store that is thrown away, and stops it once its pace is clear. */
async function watch(request: TrialRequest, options: RunnerOptions): Promise<Probed> {
  const store = new RunStore(mkdtempSync(join(tmpdir(), 'siglab-probe-')));
  const enough = new AbortController();
  const stops = [enough.signal, AbortSignal.timeout(mostSeconds * 1000), options.signal];
  const signal = AbortSignal.any(stops.filter((one) => !!one));
  const sharedRun = () => [...store.runs()].find(({ sharedIn }) => sharedIn);

  const [own, cached, shared] = [new Paces(), new Paces(), new Paces()];
  const pacesOf = (task: string) => {
    if (request.plan.study.cachedTasks?.includes(task.split(':')[0])) return cached;
    const run = sharedRun();
    return run && !run.outcome ? shared : own;
  };
  let last = { task: '', paces: own };
  const progress = (task: string, done: number, total: number) => {
    if (task !== last.task) last = { task, paces: pacesOf(task) };
    if (last.paces.note(task, done, total) < watchSeconds) return;
    if (task === 'training' || last.paces.seconds > mostSeconds) enough.abort();
  };
  const probed = (seconds: number, isWhole: boolean): Probed => {
    const run = sharedRun();
    return {
      seconds: own.seconds || seconds,
      shared: run && { run, seconds: shared.seconds || (run.outcome?.seconds ?? 0) },
      cached: cached.byTask(),
      isLowerBound: !isWhole,
    };
  };

  const monitor = { started: () => ({ progress, ended() {} }), notify() {} };
  try {
    const [{ outcome }] = await withExecutor({ ...options, store, monitor, signal }, (executor) =>
      executor.run([request]),
    );
    const others = cached.seconds + (sharedRun()?.outcome?.seconds ?? 0);
    return probed(Math.max(0, (outcome?.seconds ?? 0) - others), outcome?.status === 'finished');
  } catch (error) {
    if (!signal.aborted || options.signal?.aborted) throw error;
    // Training is taken for a trial's last long task.
    const isWhole = last.task === 'training' && last.paces === own;
    return probed(last.paces === own ? mostSeconds : 0, isWhole);
  } finally {
    rmSync(store.home, { recursive: true, force: true, maxRetries: 3 });
  }
}
