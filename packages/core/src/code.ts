import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from './digest.ts';

/** This file runs from packages/core/src, or bundled with its libraries in dist/<build>. */
const isBundled = import.meta.filename.endsWith('.js');

/** The folder of siglab's own package.json. */
export const projectRoot = join(import.meta.dirname, isBundled ? '../..' : '../../..');

let knownHash: string | undefined;

/** A digest of the code that really runs, whether or not it is committed. */
export function codeHash(): string {
  const files = () =>
    isBundled
      ? codeFilesIn(import.meta.dirname)
      : [...codeFilesIn(join(projectRoot, 'packages')), join(projectRoot, 'package-lock.json')];
  return (knownHash ??= sha256(...files().map((path) => readFileSync(path))));
}

function codeFilesIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => /(?<!\.test|\.test-support)\.[jt]s$/.test(name))
    .sort()
    .map((name) => join(folder, name));
}
