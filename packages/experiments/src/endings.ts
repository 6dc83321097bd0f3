/** How a run ended, and whether the trial or its machine is to blame. */
import { BadInputError } from '@siglab/core';
import type { Ending } from '@siglab/tracking';

export function endingOfMetrics(metrics: Record<string, number>, declared: string[]): Ending {
  const values = Object.values(Object(metrics));
  if (values.length === 0 || values.some((value) => typeof value !== 'number')) {
    return { status: 'failed', error: 'A trial must return its metrics, each a number.' };
  }
  const absent = declared.find((name) => !(name in metrics));
  if (absent) return { status: 'failed', metrics, error: `The trial did not return ${absent}.` };
  const broken = Object.keys(metrics).find((name) => !Number.isFinite(metrics[name]));
  if (broken === undefined) return { status: 'finished', metrics };
  return { status: 'failed', metrics, error: `The metric ${broken} is ${metrics[broken]}.` };
}

const machineFaults =
  /out of memory|allocation failed|could not build the kernels|C compiler|CUDA driver/i;

export function endingOfError(thrown: unknown): Ending {
  const error = thrown instanceof Error ? thrown : new Error(String(thrown));
  // A refusal, such as for lack of memory, comes early, so trying again costs little.
  const transient =
    error instanceof BadInputError || 'syscall' in error || machineFaults.test(error.message);
  return { status: 'failed', error: error.message, stack: error.stack, transient };
}

export function endingOfCrash(code: number | null, signal: NodeJS.Signals | null): Ending {
  const failed = (how: string, transient: boolean): Ending => ({
    status: 'failed',
    error: `The trial's process ${how}.`,
    transient,
  });
  switch (signal) {
    case null:
      return failed(`exited with code ${code} before it gave a result`, false);
    case 'SIGSEGV':
    case 'SIGFPE':
      return failed(`crashed with ${signal}`, false);
    case 'SIGINT':
    case 'SIGTERM':
    case 'SIGHUP':
      return { status: 'interrupted' };
    case 'SIGKILL':
    case 'SIGABRT':
      return failed(`ended with ${signal}, most likely for lack of memory`, true);
    default:
      return failed(`ended with ${signal}`, true);
  }
}
