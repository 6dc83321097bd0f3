import { constants } from 'node:os';
import { reasonOf } from '@siglab/core';
import type { Monitor } from '@siglab/experiments';
import { isFullDisk, withMlflow } from '@siglab/tracking';
import { Progress } from './progress.ts';

/**
 * Shows the progress of `work`, and mirrors its runs to any MLflow server that `environment` names.
 * On Ctrl-C, marks its current runs as interrupted and exits.
 */
export async function supervise<Result>(
  work: (watch: { monitor: Monitor; signal: AbortSignal }) => Promise<Result>,
  environment = process.env,
): Promise<Result> {
  const monitor = new Progress(process.stderr);
  const controller = new AbortController();
  const { signal } = controller;
  let exitCode: number | undefined;
  const interrupt = (name: NodeJS.Signals) => {
    exitCode ??= 128 + constants.signals[name];
    controller.abort();
  };
  const untilInterrupted = () =>
    new Promise<Result>((resolve, reject) => {
      signal.throwIfAborted();
      signal.addEventListener('abort', () => reject(signal.reason));
      work({ monitor, signal }).then(resolve, reject);
    });

  // Not `once`: npm passes on a second Ctrl-C, which must not cut this one short.
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
  try {
    const notify = (sentence: string) => monitor.notify(sentence);
    return await withMlflow(untilInterrupted, { environment, notify, signal });
  } catch (error) {
    if (!isFullDisk(error)) throw error;
    throw new Error(
      `The disk is full (${reasonOf(error)}). Free some space and run the same command again. Every finished run is kept.`,
      { cause: error },
    );
  } finally {
    monitor.close();
    if (exitCode) {
      console.error('siglab: Interrupted. Every finished run is kept.');
      process.exit(exitCode);
    }
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
  }
}
