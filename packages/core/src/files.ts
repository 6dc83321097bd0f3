import { randomUUID } from 'node:crypto';
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import envPaths from 'env-paths';

/** Writes the whole file or leaves the old one, whenever the process dies. Creates its folder. */
export function writeAtomically(path: string, contents: string | Uint8Array): void {
  const draft = join(dirname(path), `.${randomUUID()}.tmp`);
  mkdirSync(dirname(path), { recursive: true });
  try {
    writeFileSync(draft, contents, { flush: true });
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

const userFolders = () => envPaths('siglab', { suffix: '' });

/** Where runs and reports are kept. */
export function homeFolder(): string {
  return resolve(process.env.SIGLAB_HOME || userFolders().data);
}

/** Where data sets are kept, each in a folder of its name. */
export function dataFolder(): string {
  return resolve(process.env.SIGLAB_DATA || join(homeFolder(), 'data'));
}

/** Where compiled kernels are kept. Deleting it costs only time. */
export function cacheFolder(): string {
  return resolve(process.env.SIGLAB_CACHE || userFolders().cache);
}
