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
const end = z.number().min(-1e15).max(1e15);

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
    points: z.int().min(2, 'A range needs at least 2 points').optional(),
  })
  .refine(({ low, high }) => low < high, 'The low end must be below the high end')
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
  throw refuse(
    `${code === 'custom' || path.length === 0 ? '' : `${path[0].toString()}: `}${message}.`,
  );
}

/** Undefined where the text is neither a range nor a list. */
function expand(text: string): unknown {
  const [, low, high, flags] = /^([^,]*?\d[^,]*?)\.\.([^:]*)(.*)$/s.exec(text) ?? [];
  if (low === undefined || Number.isNaN(Number(low))) return listOf(text);
  const words = flags
    .split(':')
    .slice(1)
    .map((word) => word.trim());
  const [points, ...others] = words.filter((word) => word !== 'log' && word !== 'int');
  const isNumber = (word: string) =>
    /^\s*[-+]?(\d|0\.\d|\.\d)/.test(word) && !Number.isNaN(Number(word));
  if (!isNumber(high) || others.length > 0 || !isNumber(points ?? '2')) return undefined;
  return {
    low: Number(low),
    high: Number(high),
    log: words.includes('log'),
    integer: words.includes('int'),
    ...(points && { points: Number(points) }),
  };
}

function listOf(text: string): unknown {
  try {
    return parse(`[${text}]`, { logLevel: 'error' });
  } catch {
    return undefined;
  }
}
