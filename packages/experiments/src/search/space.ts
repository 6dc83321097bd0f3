import { BadInputError } from '@siglab/core';
import { parse } from 'yaml';
import { z } from 'zod';

export interface Choices {
  choices: unknown[];
}

/** Both ends are included. */
export interface Range {
  low: number;
  high: number;
  log: boolean;
  integer: boolean;
  /** How many values a grid takes. By default, every whole number of an integer range. */
  points?: number;
}

export type Dimension = Choices | Range;

/** Dimensions by the dotted key of their setting. */
export type SearchSpace = Record<string, Dimension>;

/** A value for each dimension. */
export type Point = Record<string, unknown>;

const syntax = 'Write a,b,c or LOW..HIGH, which may end in :log, :int or :POINTS.';
const end = z
  .number()
  .refine(
    (value) => value === 0 || (Math.abs(value) >= 1e-100 && Math.abs(value) <= 1e15),
    'An end must be 0, or between 1e-100 and 1e15 in size',
  );

const choicesSchema = z.strictObject({
  choices: z
    .array(z.json())
    .min(1, 'Give at least one choice')
    .refine(
      (choices) => new Set(choices.map((choice) => JSON.stringify(choice))).size === choices.length,
      'A choice is given twice',
    ),
});

const rangeSchema = z
  .strictObject({
    low: end,
    high: end,
    log: z.boolean().default(false),
    integer: z.boolean().default(false),
    points: z.int('give a whole number').min(2, 'A range needs at least 2 points').optional(),
  })
  .refine(
    ({ low, high }) => high - low > 1e-9 * Math.abs(low),
    'The low end must be below the high end',
  )
  .refine(({ low, log }) => !log || low > 0, 'A log range must start above 0')
  .refine(
    ({ low, high, integer }) => !integer || [low, high].every(Number.isInteger),
    'An integer range must end in whole numbers',
  );

/** A space as a file gives it. The result parses to itself, so it can be stored. */
export const searchSpaceSchema: z.ZodType<SearchSpace> = z
  .record(z.string(), z.unknown())
  .transform((space) =>
    Object.fromEntries(Object.entries(space).map(([key, is]) => [key, parseDimension(key, is)])),
  );

/**
 * Reads a list of choices, an object with a `Dimension`'s fields, or the short form that flags use:
 * `relu,gelu`, `[8,16],[16,32]`, `0..0.5`, `1e-4..1e-1:log`, `1..8:int`, `16..256:int:log:5`.
 */
export function parseDimension(key: string, written: unknown): Dimension {
  const refuse = (reason: string) =>
    new BadInputError(`Cannot search ${key} over ${JSON.stringify(written)}. ${reason}`);
  const value = typeof written === 'string' ? expand(written) : written;
  if (value === undefined) throw refuse(syntax);
  const isFields = typeof value === 'object' && value !== null && !Array.isArray(value);
  const fields = isFields ? value : { choices: Array.isArray(value) ? value : [value] };
  const result = ('choices' in fields ? choicesSchema : rangeSchema).safeParse(fields);
  if (result.success) return result.data;
  const [{ code, path, message }] = result.error.issues;
  const field = code === 'invalid_type' ? `${path.join('.')}: ` : '';
  throw refuse(`${field}${message}.`);
}

/** Undefined where the text is neither a range nor a list. */
function expand(text: string): unknown {
  const [ends, ...words] = text.split(':').map((part) => part.trim());
  const [low, high, ...beyond] = ends.split('..');
  if (high === undefined || !isNumber(low)) return listOf(text);
  const counts = words.filter((word) => word !== 'log' && word !== 'int');
  // 0...5 could end at 5 or at .5.
  const isAmbiguous = ends.includes('...') || beyond.length > 0 || counts.length > 1;
  if (isAmbiguous || ![high, ...counts].every(isNumber)) return undefined;
  return {
    low: Number(low),
    high: Number(high),
    log: words.includes('log'),
    integer: words.includes('int'),
    ...(counts.length > 0 && { points: Number(counts[0]) }),
  };
}

function isNumber(text: string): boolean {
  return text.trim() !== '' && !Number.isNaN(Number(text));
}

function listOf(text: string): unknown {
  try {
    return parse(`[${text}]`, { logLevel: 'error', maxAliasCount: 0 });
  } catch {
    return undefined;
  }
}
