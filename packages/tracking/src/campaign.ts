import { z } from 'zod';
import { figureSchema } from './figure.ts';
import { claimSchema, metricSchema, paperSchema } from './presentation.ts';
import { splitSchema } from './split.ts';

/** By dotted key. */
const settingsSchema = z.record(z.string(), z.unknown());

/** A trial that the campaign needs. It has a run from the moment that one starts. */
const slotSchema = z.object({
  seed: z.int(),
  split: splitSchema.optional(),
  runId: z.string().optional(),
});
export type Slot = z.infer<typeof slotSchema>;

/** Such as "seed 0, fold 2". Folds are shown from 1. */
export function placeOf({ seed, split }: Omit<Slot, 'runId'>): string {
  const { outer, inner } = split ?? {};
  const fold = outer ? `, fold ${outer.index + 1}` : '';
  return `seed ${seed}${fold}${inner ? `, validation fold ${inner.index + 1}` : ''}`;
}

/** One setting of the swept keys, at one budget, scored on validation data. */
const pointSchema = z.object({
  /** From 1. A point keeps its number as it climbs the rungs of successive halving. */
  number: z.int(),
  settings: settingsSchema,
  budget: z.number().optional(),
  trials: z.array(slotSchema),
  /** Why the study refused these settings, in which case there is no trial. */
  refusal: z.string().optional(),
});
export type StoredPoint = z.infer<typeof pointSchema>;

/** The tuning of one row, inside one outer fold if the table has folds. */
const searchSchema = z.object({
  row: z.string(),
  fold: z.int().optional(),
  sampler: z.string(),
  metric: z.string(),
  /** The swept keys, each with the scale that it is drawn on. */
  scales: z.record(z.string(), z.enum(['choice', 'linear', 'log'])),
  /** The setting that successive halving raises. */
  budgetKey: z.string().optional(),
  points: z.array(pointSchema),
  /** The winning point's number, once there is one. */
  chosen: z.int().optional(),
});
export type StoredSearch = z.infer<typeof searchSchema>;

/** Every row of a table has the same seeds and folds, in the same order. */
const rowSchema = z.object({
  name: z.string(),
  note: z.string().optional(),
  /** In a factorial ablation, the row's level of each factor. */
  levels: z.record(z.string(), z.string()).optional(),
  /** In a table of methods against a setting, the method and the setting's value. */
  series: z.string().optional(),
  at: z.number().optional(),
  /** The paper's figures, by metric. */
  published: z.record(z.string(), z.number()).optional(),
  trials: z.array(slotSchema),
});
export type StoredRow = z.infer<typeof rowSchema>;

/** A table as data. It holds no score: those stay with the runs that it names. */
const tableSchema = z.object({
  study: z.string(),
  studyTitle: z.string(),
  /** The path that names the study in a command, if it is a user's own. */
  studyFile: z.string().optional(),
  id: z.string(),
  title: z.string(),
  /** What the table and its data say of themselves. */
  caption: z.string().optional(),
  /** Where the rows' published figures stand, and how far they compare with ours. */
  publishedIn: z.string().optional(),
  /** Nothing in it is random, so that one run is exact. */
  deterministic: z.boolean().optional(),
  /** Caveats about the folds. */
  notes: z.array(z.string()),
  metrics: z.record(z.string(), metricSchema),
  /** The data is drawn afresh for each fold, so that no two folds share any. */
  generated: z.boolean(),
  rows: z.array(rowSchema),
  /** The row or series that the others are compared with. */
  baseline: z.string(),
  claims: z.record(z.string(), claimSchema),
  searches: z.array(searchSchema),
  figures: z.array(figureSchema),
});
export type StoredTable = z.infer<typeof tableSchema>;

/** A table that `reproduce` did not run. Unless it lacks data, it is outside the profile. */
const omittedSchema = tableSchema
  .pick({ study: true, studyTitle: true, studyFile: true, id: true, title: true, claims: true })
  .extend({ missing: z.object({ reason: z.string(), command: z.string().optional() }).optional() });
export type OmittedTable = z.infer<typeof omittedSchema>;

/** One `reproduce`, `ablate`, `sweep` or `cv`. With its runs, all that a report needs. */
export const campaignSchema = z.object({
  /** The same for the same spec, backend, code and data, so that a command resumes itself. */
  id: z.string(),
  kind: z.enum(['reproduce', 'ablate', 'sweep', 'cv']),
  /** Each a built-in study's name, or the path of a file from the working folder. */
  studies: z.array(z.string()),
  /** With `kind` and `studies`, what it takes to run the campaign again. */
  spec: z.record(z.string(), z.unknown()),
  profile: z.string(),
  /** The user's own settings. */
  overrides: settingsSchema,
  backend: z.string(),
  /** `running` is also what a kill leaves. `paused` is by the time limit, or by Ctrl-C. */
  status: z.enum(['running', 'paused', 'finished']),
  startedAt: z.iso.datetime(),
  /** When its command was last given again. */
  resumedAt: z.iso.datetime().optional(),
  tables: z.array(tableSchema),
  omitted: z.array(omittedSchema).optional(),
  /** By study. */
  papers: z.record(z.string(), paperSchema).optional(),
});
export type Campaign = z.infer<typeof campaignSchema>;

/** Every trial of the campaign's rows and searches. */
export function slotsOf({ tables }: Campaign): Slot[] {
  return tables
    .flatMap(({ rows, searches }) => [...searches.flatMap(({ points }) => points), ...rows])
    .flatMap(({ trials }) => trials);
}
