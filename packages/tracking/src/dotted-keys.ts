// Settings, and any other nested groups, by dotted key.
import { isDeepStrictEqual } from 'node:util';

/** Every value in nested groups, by dotted key. A list is one value. */
export function flattened(group: object, prefix = ''): Record<string, unknown> {
  const entries = Object.entries(group).flatMap(([name, value]) =>
    isGroup(value)
      ? Object.entries(flattened(value, `${prefix}${name}.`))
      : [[prefix + name, value]],
  );
  return Object.fromEntries(entries);
}

export function differingKeys(records: Record<string, unknown>[]): string[] {
  const keys = [...new Set(records.flatMap(Object.keys))];
  return keys.filter((key) => records.some((one) => !isDeepStrictEqual(one[key], records[0][key])));
}

export function isGroup(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** As the user would type them. */
export function formatSettings(settings: object): string {
  return Object.entries(settings)
    .map(([key, value]) => `${key} = ${JSON.stringify(value)}`)
    .join(', ');
}
