/** The YAML survey, in metres, seconds, m/s and kg/m³. */
import { dirname, resolve } from 'node:path';
import { BadInputError } from '@siglab/core';
import { components, inversionSchema, orders, sourceKinds } from '@siglab/datasets';
import { closest } from 'fastest-levenshtein';
import { z } from 'zod';
import { readMapping } from '../../yaml.ts';

const plain = (unit: string) =>
  z.number(`Write a plain number, in ${unit}, with no unit, comma or quotes`);
const metres = plain('metres');
const seconds = plain('seconds');
const nodes = z.int().min(2).max(100_000);

const spread = z.strictObject({ from: metres, to: metres, step: metres.positive() });
const coordinates = z.union(
  [metres, z.array(metres).min(1), spread],
  'Write metres as a plain number, a list, or {from: 0, to: 900, step: 100}',
);
export type Coordinates = z.infer<typeof coordinates>;

const oneOrMore = <Item extends z.ZodType>(item: Item) =>
  z.preprocess((it) => (it === undefined || Array.isArray(it) ? it : [it]), z.array(item).min(1));

function surveySchema(folder: string) {
  const file = z.string().transform((path) => resolve(folder, path));
  const property = (unit: string) =>
    z.union([z.number(), file], `Name a file, or write a plain number in ${unit}`).optional();
  const layer = z.strictObject({
    top: metres,
    dip: plain('degrees').min(-80).max(80).default(0),
    vp: plain('m/s'),
    vs: plain('m/s'),
    density: plain('kg/m³'),
  });
  return z.strictObject({
    version: z.literal(1).optional(),
    model: z.strictObject({
      spacing: metres.positive(),
      vp: property('m/s'),
      vs: property('m/s'),
      density: property('kg/m³'),
      layers: z.array(layer).min(1).optional(),
      rows: nodes.optional(),
      columns: nodes.optional(),
      fastest: z.enum(['z', 'x']).optional(),
    }),
    source: z.strictObject({
      kind: z.enum(sourceKinds).default('explosion'),
      frequency: plain('Hz').positive(),
      delay: seconds.min(0).optional(),
      wavelet: file.optional(),
    }),
    shots: oneOrMore(z.strictObject({ x: coordinates, z: coordinates })),
    receivers: oneOrMore(
      z.strictObject({ x: coordinates.optional(), offset: coordinates.optional(), z: coordinates }),
    ),
    components: oneOrMore(z.enum(components))
      .refine((all) => new Set(all).size === all.length, 'Name each only once')
      .default(['vx', 'vz']),
    duration: seconds.positive(),
    dt: seconds.positive().optional(),
    sampleInterval: seconds.positive().optional(),
    order: z.literal(orders).default(4),
    boundaryCells: z.int().min(8).max(200).default(20),
    dampedBoundaries: z.boolean('Write true or false').optional(),
    freeSurface: z.boolean('Write true or false').default(false),
    allowDispersion: z.boolean('Write true or false').default(false),
    memoryGb: plain('GB').positive().default(2),
    records: z.union([file, z.partialRecord(z.enum(components), file)]).optional(),
    inversion: inversionSchema.prefault({}),
  });
}

export type SurveyFile = z.infer<ReturnType<typeof surveySchema>> & {
  path: string;
  /** It says `estimateSource: false` in so many words. */
  trustsSource: boolean;
};

const trusting = z.object({ inversion: z.object({ estimateSource: z.literal(false) }) });

/** The files that it names are found from its own folder. */
export function readSurveyFile(path: string): SurveyFile {
  const schema = surveySchema(dirname(path));
  const given = readMapping(path);
  const { data, error } = schema.safeParse(given, { reportInput: true });
  if (data) return { ...data, path, trustsSource: trusting.safeParse(given).success };
  // A misspelt key also leaves one missing, and is the better thing to hear of.
  const issue = error.issues.find(({ code }) => code === 'unrecognized_keys') ?? error.issues[0];
  const keyOf = (steps: PropertyKey[]) => steps.filter((it) => typeof it === 'string').join('.');
  const key = keyOf(issue.path);
  if (issue.code === 'unrecognized_keys') {
    const typed = keyOf([key, issue.keys[0]].filter(Boolean));
    const known = keysOf(z.toJSONSchema(schema, { io: 'output', unrepresentable: 'any' }));
    const inWrongPlace = known.find((it) => `.${it}`.endsWith(`.${issue.keys[0]}`));
    throw new BadInputError(
      `${path}: a survey has no "${typed}". Did you mean "${inWrongPlace ?? closest(typed, known)}"?`,
    );
  }
  throw new BadInputError(
    issue.input === undefined || issue.input === null
      ? `${path} gives no ${key}. Add it; \`siglab simulate --help\` shows a whole survey.`
      : `${path}: ${key} is ${JSON.stringify(issue.input).slice(0, 80)}. ${issue.message}.`,
  );
}

function keysOf(schema: z.core.JSONSchema._JSONSchema | undefined): string[] {
  if (typeof schema !== 'object') return [];
  if (schema.items) return [schema.items].flat().flatMap(keysOf);
  return Object.entries(schema.properties ?? {}).flatMap(([name, part]) => [
    name,
    ...keysOf(part).map((key) => `${name}.${key}`),
  ]);
}
