import { distinct } from '@siglab/core';
import { type Run, RunStore } from '@siglab/tracking';
import { engineOf } from '../../engine.ts';
import type { Monitor } from '../../runner.ts';
import { WorkerProcess } from '../worker-process.ts';
import { Batch } from './batch.ts';

/** The newest of a trial's runs that ended in a result, whether it finished or failed. */
export function resultAmong(runs: Iterable<Run>): Run | undefined {
  return [...runs].find(({ outcome }) => outcome && outcome.status !== 'interrupted');
}

/**
 * What a task of a job array does on its node, again after each requeue. The trial runs in a child
 * process, so that a crash or a lack of memory is recorded.
 */
export async function runArrayTask(
  home: string,
  batchName: string,
  { monitor, signal }: { monitor: Monitor; signal: AbortSignal },
): Promise<void> {
  const store = new RunStore(home);
  const index = Number(process.env.SLURM_ARRAY_TASK_ID);
  const { ignored, ...job } = new Batch(home, batchName).tasks()[index];
  const since = store.attemptsAt([job.spec])[0].filter((id) => !ignored.includes(id));
  if (resultAmong(store.readAll(since))) return;

  const worker = new WorkerProcess(store);
  signal.addEventListener('abort', () => worker.stop());
  try {
    const watch = monitor.started(job.spec.label ?? job.spec.study);
    const run = await worker.run(
      { ...job, earlier: distinct([...since, ...job.earlier]) },
      engineOf({}).threads,
      { started: (runId) => monitor.notify(`Run ${runId}`), progress: watch.progress },
    );
    watch.ended(run);
    if (run.outcome?.status === 'interrupted') throw new Error('The trial was interrupted.');
  } finally {
    worker.stop();
  }
}
