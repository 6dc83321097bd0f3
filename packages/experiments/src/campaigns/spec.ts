import { BadInputError } from '@siglab/core';
import { type Campaign, isGroup } from '@siglab/tracking';
import { closest } from 'fastest-levenshtein';
import { z } from 'zod';
import { maxPoints, searchMethods } from '../search/index.ts';
import { show } from '../settings.ts';

export type Kind = Campaign['kind'];

const whole = (least: number, most: number) => {
  const error = `It must be a whole number from ${least} to ${most}`;
  return z.int({ error }).min(least, { error }).max(most, { error });
};
/** YAML reads the name 2024 as a number. */
const name = z.union([z.string(), z.number().transform(String)], { error: 'It must be a name' });
const flag = z.boolean({ error: 'It must be true or false' });
const byKey = z.record(z.string(), z.unknown(), { error: 'It must be lines of "key: value"' });
const byName = z
  // A zod record would drop that name in silence.
  .custom<Record<string, Record<string, unknown>>>(
    (names) => !Object.hasOwn(Object(names), '__proto__'),
    {
      error: 'Nothing can be named __proto__',
    },
  )
  .pipe(z.record(z.string().min(1), byKey, { error: 'It must be names, each with settings' }));

const common = {
  profile: name,
  table: name,
  /** Nested or with dotted keys. Of several layers, the last wins. */
  settings: z.union([byKey, z.array(byKey)], { error: 'It must be lines of "key: value"' }),
  /** How many, counting from 0. */
  seeds: whole(1, 1000),
};

const names = z.union([z.array(name), name.transform((one) => [one])], {
  error: 'It must list names',
});

/** Tables to run besides those that the profile includes. */
const further = { also: names };

const comparison = {
  /** The table's rows to use, or the one to start from. */
  rows: names,
  baseline: name,
  folds: whole(2, 100),
  stratified: flag,
  grouped: flag,
  allowRareClasses: flag,
};

const ablation = {
  /** Names, each with the settings that it changes. */
  variants: byName,
  /** Components, each with the settings that remove it. */
  leaveOut: byName,
  /** Settings, each with its levels. */
  factors: byKey,
};

export const tuning = {
  /** Settings, each with its values or its range. */
  over: byKey,
  sampler: z.enum(searchMethods),
  points: whole(1, maxPoints),
  roundSize: whole(1, maxPoints),
  samplerSeed: whole(0, 2 ** 32),
  metric: name,
  /** How many seeds score each point. */
  searchSeeds: whole(1, 1000),
  halving: flag,
  /** The setting that halving raises. */
  budget: name,
  minBudget: whole(1, 1e9),
  halvingFactor: whole(2, 100),
};

/** 1 is a single validation split. */
const nesting = { innerFolds: whole(1, 100) };

const specSchema = z
  .object({ ...common, ...further, ...comparison, ...ablation, ...tuning, ...nesting })
  .partial();

/** What a campaign does, as a YAML file or the API gives it. It says nothing of where it runs. */
export type SpecInput = z.input<typeof specSchema>;
export type Spec = z.output<typeof specSchema>;

const fields: Record<Kind, object> = {
  reproduce: { ...common, ...further },
  ablate: { ...common, ...comparison, ...ablation, ...tuning, ...nesting },
  sweep: { ...common, ...comparison, ...tuning },
  cv: { ...common, ...comparison, ...tuning, ...nesting },
};

/** Checks the fields that are a spec's, and leaves out any others. */
export function parseSpec(kind: Kind, given: object): Spec {
  const entries = Object.entries(given).filter(
    ([field, value]) => Object.hasOwn(specSchema.shape, field) && value !== undefined,
  );
  const picked = Object.fromEntries(entries);
  refuseUnknownFields(kind, picked);
  const result = specSchema.safeParse(picked);
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  const value = path.reduce<unknown>((at, key) => (isGroup(at) ? at[String(key)] : at), picked);
  throw new BadInputError(`${path.join('.')} cannot be ${show(value)}. ${message}.`);
}

export function refuseUnknownFields(kind: Kind, given: object): void {
  const known = Object.keys(fields[kind]);
  const unknown = Object.keys(given).find((field) => !known.includes(field));
  if (unknown === undefined) return;
  const hint = Object.hasOwn(specSchema.shape, unknown)
    ? `Leave it out, or use ${unknown in further ? 'reproduce' : 'ablate'}, which has.`
    : `Did you mean "${closest(unknown, known)}"? A study's own settings go under "settings".`;
  throw new BadInputError(`${kind} has no option "${unknown}". ${hint}`);
}
