import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { BadInputError } from '@siglab/core';

/** The names in a folder, which need not exist. */
export function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder) : [];
}

/** A file that is being written, or whose writer was killed. */
export const isDraft = (name: string) => /^\..*\.tmp$/.test(name);

export function artifactsIn(folder: string): string[] {
  return namesIn(join(folder, 'artifacts')).filter((name) => !isDraft(name));
}

export function artifactPath(folder: string, name: string): string {
  if (!/^\w[\w .+-]*$/.test(name)) {
    throw new BadInputError(
      `"${name}" cannot name an artifact. Use letters, digits, spaces and _ . + - only.`,
    );
  }
  return join(folder, 'artifacts', name);
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && 'code' in error && codes.some((code) => code === error.code);
}

/** No space or quota is left, or a file is past the limit on size. A compiler says so in words. */
export function isFullDisk(error: unknown): boolean {
  // Node has no name for the error of a quota, and gives its number.
  const signs = /ENOSPC|EFBIG|system error -122|No space left on device|Disk quota exceeded/;
  return error instanceof Error && signs.test(error.message);
}
