import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { RunStore } from '@siglab/tracking';
import { withExecutor } from '../executors/executor.ts';
import type { RunnerOptions, TrialRequest } from '../runner.ts';

export interface Probed {
  seconds: number;
  isLowerBound: boolean;
}

const [watchSeconds, mostSeconds] = [0.7, 20];

/** Starts a trial in a store that is thrown away, and stops it once its pace of training is clear. */
export async function probe(request: TrialRequest, options: RunnerOptions): Promise<Probed> {
  const store = new RunStore(mkdtempSync(join(tmpdir(), 'siglab-probe-')));
  const enough = new AbortController();
  const stops = [enough.signal, AbortSignal.timeout(mostSeconds * 1000), options.signal];
  const signal = AbortSignal.any(stops.filter((one) => !!one));
  const now = () => performance.now() / 1000;
  let [started, left] = [now(), 0];
  let first: { task: string; done: number; at: number } | undefined;
  const progress = (task: string, done: number, total: number) => {
    if (first?.task !== task) first = { task, done, at: now() };
    if (done <= first.done) return;
    left = ((now() - first.at) / (done - first.done)) * (total - done);
    if (task === 'training' && now() - first.at >= watchSeconds) enough.abort();
  };
  const monitor = {
    started() {
      started = now();
      return { progress, ended() {} };
    },
    notify() {},
  };
  try {
    const [{ outcome }] = await withExecutor({ ...options, store, monitor, signal }, (executor) =>
      executor.run([request]),
    );
    return { seconds: outcome?.seconds ?? 0, isLowerBound: outcome?.status !== 'finished' };
  } catch (error) {
    if (!signal.aborted || options.signal?.aborted) throw error;
    return { seconds: now() - started + left, isLowerBound: !enough.signal.aborted };
  } finally {
    rmSync(store.home, { recursive: true, force: true, maxRetries: 3 });
  }
}
