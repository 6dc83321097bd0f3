/** How a run ended, and whether the trial or its machine is to blame. */
import { BadInputError } from '@siglab/core';
import type { Ending } from '@siglab/tracking';
import { z } from 'zod';
import type { Study } from './study.ts';

/** Unlike z.number, it lets NaN through, so that the metric can be named. */
const metricsSchema = z.record(
  z.string(),
  z.custom<number>((value) => typeof value === 'number'),
);

export function endingOfMetrics(returned: Partial<Record<string, number>>, study: Study): Ending {
  const given = Object.entries(Object(returned)).filter(([, value]) => value !== undefined);
  const { data: metrics } = metricsSchema.safeParse(Object.fromEntries(given));
  if (!metrics || given.length === 0) {
    return { status: 'failed', error: 'A trial must return its metrics, each a number.' };
  }
  const mayLackSome = Object.values(study.tables).some((table) => table.metrics);
  const absent = !mayLackSome && Object.keys(study.metrics).find((name) => !(name in metrics));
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
