import { digestOf } from '@siglab/core';
import { z } from 'zod';
import { codeSchema, machineSchema } from './provenance.ts';
import { anyNumber } from './versioned-json.ts';

/** The data behind a result. */
const dataSourceSchema = z.object({
  /** Printed with every table, so generated data must say that it is. */
  name: z.string(),
  /** Changes whenever the data does. */
  digest: z.string(),
  /** A caveat, or how to get better data. */
  note: z.string().optional(),
});
export type DataSource = z.infer<typeof dataSourceSchema>;

/** What is known when a run starts. */
export const startSchema = z.object({
  study: z.string(),
  config: z.record(z.string(), z.unknown()),
  seed: z.int(),
  data: dataSourceSchema,
  backend: z.string(),
  threads: z.int(),
  code: codeSchema,
  machine: machineSchema,
  startedAt: z.iso.datetime(),
});
export type Trial = Omit<z.infer<typeof startSchema>, 'startedAt'>;

export const outcomeSchema = z.object({
  status: z.enum(['finished', 'failed', 'interrupted']),
  metrics: z.record(z.string(), anyNumber),
  error: z.string().optional(),
  stack: z.string().optional(),
  /** Those that really ran a step. None, for a method without a network. */
  backendsUsed: z.array(z.string()),
  seconds: z.number(),
});
export type Outcome = z.infer<typeof outcomeSchema>;

export const historyPointSchema = z.object({
  step: z.number(),
  timeMs: z.number(),
  values: z.record(z.string(), anyNumber),
});
export type HistoryPoint = z.infer<typeof historyPointSchema>;

/** One attempt at a trial. It has no outcome while it is running, or if it was killed. */
export type Run = z.infer<typeof startSchema> & { id: string; outcome?: Outcome };

/** Equal for trials that must give the same result. The number of threads never changes one. */
export function identityOf({ study, config, seed, data, backend, code }: Trial): string {
  return digestOf({ study, config, seed, data: data.digest, backend, code: code.hash });
}
