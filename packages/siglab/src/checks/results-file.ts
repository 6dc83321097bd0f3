import { BadInputError } from '@siglab/core';
import { readInputText } from '@siglab/formats';
import { pairingOf } from '@siglab/reports';
import type { Score } from '@siglab/statistics';
import { machineSchema, metricSchema, splitSchema } from '@siglab/tracking';
import { z } from 'zod';
import { unpacked } from './packing.ts';

const limitMegabytes = 200;

/** JSON writes a NaN as null. */
const score = z.union([
  z.number(),
  z.nan(),
  z.null().transform(() => NaN),
  z.literal('NaN').transform(Number),
]);

/** One that never ran has only a seed and a status. */
const trialSchema = z.looseObject({
  study: z.string().default(''),
  seed: z.int(),
  split: splitSchema.optional(),
  config: z.record(z.string(), z.unknown()).default({}),
  dataDigest: z.string().default(''),
  status: z.string(),
  metrics: z.record(z.string(), score).default({}),
  machine: machineSchema.optional(),
});
export type RecordedTrial = z.infer<typeof trialSchema>;

const rowSchema = z.looseObject({
  name: z.string(),
  series: z.string().optional(),
  at: z.number().optional(),
  published: z.record(z.string(), z.number()).optional(),
  metrics: z.record(z.string(), z.looseObject({ mean: score, std: score, n: z.int().min(0) })),
  trials: z.array(trialSchema),
  failures: z.array(z.object({ seed: z.int(), status: z.string() })),
});
export type RecordedRow = z.infer<typeof rowSchema>;

const tableSchema = z.looseObject({
  study: z.string(),
  id: z.string(),
  caption: z.string().optional(),
  publishedIn: z.string().optional(),
  axis: z.string().optional(),
  repeats: z.string().optional(),
  data: z.string(),
  dataDigests: z.array(z.string()),
  metrics: z.record(z.string(), metricSchema),
  generated: z.boolean().default(false),
  rows: z.array(rowSchema).min(1),
});
export type RecordedTable = z.infer<typeof tableSchema>;

const claimSchema = z.looseObject({
  study: z.string(),
  table: z.string(),
  statement: z.string(),
  ours: z.boolean().optional(),
  verdict: z.string(),
  evidence: z.string().optional(),
});

/** What the checks and the docs need of the JSON that `reproduce`, `ablate`, `sweep` and `cv` print. */
export const recordedSchema = z.looseObject({
  version: z.literal([1, 2], 'This siglab reads versions 1 and 2'),
  kind: z.enum(['reproduce', 'ablate', 'sweep', 'cv']),
  studies: z.array(z.string()).min(1),
  spec: z.record(z.string(), z.unknown()),
  backend: z.string(),
  machine: machineSchema.optional(),
  code: z.looseObject({ hash: z.string() }).optional(),
  tables: z.array(tableSchema).min(1),
  omitted: z.array(z.looseObject({ study: z.string(), id: z.string() })).default([]),
  claims: z.array(claimSchema).default([]),
});
export type Recorded = z.infer<typeof recordedSchema>;

/** Of the trials that finished. */
export function scoresIn(trials: RecordedTrial[], metric: string, generated: boolean): Score[] {
  return trials.flatMap((trial, at) =>
    trial.status === 'finished'
      ? { value: trial.metrics[metric] ?? NaN, ...pairingOf(trial, at, generated) }
      : [],
  );
}

export function readResults(path: string): Recorded {
  const refusal = (reason: string) =>
    new BadInputError(
      `${path} is not a results file: ${reason}. ` +
        'Write one with `siglab reproduce STUDY --save FILE`.',
    );
  const text = readInputText(path, limitMegabytes);
  let document: unknown;
  try {
    document = JSON.parse(text);
  } catch {
    throw refusal('it is not whole JSON');
  }
  const { data, error } = recordedSchema.safeParse(unpacked(document));
  if (data) return data;
  const [{ path: place, message }] = error.issues;
  throw refusal(`"${place.join('.')}" does not fit. ${message}`);
}
