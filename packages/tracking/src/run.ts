import { digestOf } from '@siglab/core';
import { z } from 'zod';
import { codeSchema, machineSchema } from './provenance.ts';
import { splitSchema } from './split.ts';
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
  /** For people: the trial's place in the table or sweep that first asked for it. */
  label: z.string().optional(),
  /** The id of the campaign that started the run. Others may reuse it. */
  campaign: z.string().optional(),
  /** Only for a result that trials share: the command in which it was computed. */
  sharedIn: z.string().optional(),
  config: z.record(z.string(), z.unknown()),
  seed: z.int(),
  split: splitSchema.optional(),
  data: dataSourceSchema,
  backend: z.string(),
  threads: z.int(),
  code: codeSchema,
  machine: machineSchema,
  startedAt: z.iso.datetime(),
  /** The run whose checkpoint and history this one took over. */
  resumedFrom: z.string().optional(),
});
export type Trial = Omit<z.infer<typeof startSchema>, 'startedAt' | 'resumedFrom'>;

/** A trial before it is known where it will run. */
export const trialSpecSchema = startSchema.omit({
  threads: true,
  machine: true,
  startedAt: true,
  resumedFrom: true,
});
export type TrialSpec = z.infer<typeof trialSpecSchema>;

export const outcomeSchema = z.object({
  status: z.enum(['finished', 'failed', 'interrupted']),
  metrics: z.record(z.string(), anyNumber),
  error: z.string().optional(),
  stack: z.string().optional(),
  /** The machine failed rather than the trial, so the trial is tried again. */
  transient: z.boolean().optional(),
  /** Those that really ran a step. None, for a method without a network. */
  backendsUsed: z.array(z.string()),
  seconds: z.number(),
  /** The runs whose shared results this one used. */
  shared: z.array(z.string()).optional(),
});
export type Outcome = z.infer<typeof outcomeSchema>;
export type Ending = Pick<Outcome, 'status'> & Partial<Outcome>;

export const historyPointSchema = z.object({
  step: z.number(),
  timeMs: z.number(),
  values: z.record(z.string(), anyNumber),
});
export type HistoryPoint = z.infer<typeof historyPointSchema>;

/** One attempt at a trial. It has no outcome while it is running, or if it was killed. */
export type Run = z.infer<typeof startSchema> & { id: string; outcome?: Outcome };

/** Equal for trials that must give the same result. The number of threads never changes one. */
export function identityOf({ study, config, seed, split, data, backend, code }: TrialSpec): string {
  return digestOf({ study, config, seed, split, data: data.digest, backend, code: code.hash });
}

/** Whether another attempt would only end in the same way. */
export function isSettled({ outcome }: Run): boolean {
  return outcome?.status === 'finished' || (outcome?.status === 'failed' && !outcome.transient);
}
