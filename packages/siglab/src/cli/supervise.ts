import { constants } from 'node:os';
import type { Monitor } from '@siglab/experiments';
import { reasonOf } from '@siglab/formats';
import { isFullDisk } from '@siglab/tracking';
import { Progress } from './progress.ts';

/** Shows the progress of `work`. On Ctrl-C, marks its current runs as interrupted and exits. */
export async function supervise<Result>(
  work: (watch: { monitor: Monitor; signal: AbortSignal }) => Promise<Result>,
): Promise<Result> {
  const monitor = new Progress(process.stderr);
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM'] as const) {
    // Not `once`: npm passes on a second Ctrl-C, which must not cut this one short.
    process.on(name, () => {
      controller.abort();
      monitor.close();
      console.error('siglab: Interrupted. Every finished run is kept.');
      process.exit(128 + constants.signals[name]);
    });
  }
  try {
    return await work({ monitor, signal: controller.signal });
  } catch (error) {
    if (!isFullDisk(error)) throw error;
    throw new Error(
      `The disk is full (${reasonOf(error)}). Free some space and run the same command again. Every finished run is kept.`,
      { cause: error },
    );
  } finally {
    monitor.close();
  }
}
