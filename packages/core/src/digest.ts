import { createHash } from 'node:crypto';

/** The SHA-256 of the parts, joined end to end, in hexadecimal. */
export function sha256(...parts: (string | NodeJS.ArrayBufferView)[]): string {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(part);
  return hash.digest('hex');
}

/** A digest of JSON data that does not depend on the order of its keys. */
export function digestOf(data: unknown): string {
  return sha256(JSON.stringify(data, withSortedKeys));
}

function withSortedKeys(_key: string, value: unknown): unknown {
  if (value === null || typeof value !== 'object' || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}
