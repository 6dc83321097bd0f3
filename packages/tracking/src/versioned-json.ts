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

export function readVersioned<Data>(path: string, schema: z.ZodType<Data>): Data {
  const text = readFileSync(path, 'utf8');
  const stored = parseOrRefuse(path, text, z.looseObject({ version: z.int() }));
  if (stored.version > version) {
    throw new BadInputError(
      `${path} has format version ${stored.version}, and this siglab reads up to ${version}. ` +
        'Update siglab.',
    );
  }
  return parseOrRefuse(path, text, schema);
}

export function parseOrRefuse<Data>(path: string, json: string, schema: z.ZodType<Data>): Data {
  try {
    return schema.parse(JSON.parse(json));
  } catch (cause) {
    throw new BadInputError(`${path} is damaged. Restore it, or delete its folder.`, { cause });
  }
}
