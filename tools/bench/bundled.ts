import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { bundle } from '../build.js';

const root = join(import.meta.dirname, '..', '..');

/** Bundles a script as the command line is, so that it starts and runs as that does. */
export async function withBundle<Result>(entry: string, use: (folder: string) => Result) {
  mkdirSync(join(root, 'dist'), { recursive: true });
  const folder = mkdtempSync(join(root, 'dist', 'bench-'));
  try {
    await bundle(root, folder, entry);
    return use(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
