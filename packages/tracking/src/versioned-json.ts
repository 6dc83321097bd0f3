import { readFileSync } from 'node:fs';
import { BadInputError, writeAtomically } from '@siglab/core';
import { z } from 'zod';

/** Raised only when older readers would misread a file. Added fields do not raise it. */
const version = 1;

/** JSON has no NaN or infinity, so they are stored as their names. */
export const anyNumber = z.union([
  z.number(),
  z.enum(['NaN', 'Infinity', '-Infinity']).transform(Number),
]);

export function toJson(data: unknown, indent?: number): string {
  const keepNonFinite = (_key: string, value: unknown) =>
    typeof value === 'number' && !Number.isFinite(value) ? String(value) : value;
  return `${JSON.stringify(data, keepNonFinite, indent)}\n`;
}

export function writeVersioned(path: string, data: object): void {
  writeAtomically(path, toJson({ version, ...data }, 2));
}

const versioned = z.object({ version: z.int() });

export function readVersioned<Data>(path: string, schema: z.ZodType<Data>): Data {
  const text = readFileSync(path, 'utf8');
  const data: unknown = orRefuse(path, () => JSON.parse(text));
  const stored = orRefuse(path, () => versioned.parse(data));
  if (stored.version > version) {
    throw new BadInputError(
      `${path} has format version ${stored.version}, and this siglab reads up to ${version}. ` +
        'Update siglab.',
    );
  }
  return orRefuse(path, () => schema.parse(data));
}

export function parseOrRefuse<Data>(path: string, json: string, schema: z.ZodType<Data>): Data {
  return orRefuse(path, () => schema.parse(JSON.parse(json)));
}

function orRefuse<Data>(path: string, parse: () => Data): Data {
  try {
    return parse();
  } catch (cause) {
    throw new BadInputError(`${path} is damaged. Restore it, or delete its folder.`, { cause });
  }
}
