import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { BadInputError, codeHash, projectRoot } from '@siglab/core';
import { bundleFolder } from '../worker-process.ts';

/**
 * Copies the running bundle, with the one library that it loads from outside, to where no edit,
 * rebuild or reinstall reaches. Gives the path of the copy's worker.
 */
export function freezeCode(parent: string): string {
  const folder = join(parent, codeHash().slice(0, 16));
  const worker = join(folder, 'dist', 'frozen', 'worker.js');
  if (existsSync(worker)) return worker;
  if (!bundleFolder) {
    throw new BadInputError('Slurm runs the built program. Submit with the siglab command.');
  }
  mkdirSync(parent, { recursive: true });
  const draft = mkdtempSync(join(parent, '.draft-'));
  try {
    const libraries = dirname(dirname(createRequire(import.meta.url).resolve('koffi')));
    const copy = (from: string, to: string) =>
      cpSync(from, join(draft, 'code', to), { recursive: true, dereference: true });
    copy(bundleFolder, 'dist/frozen');
    copy(join(projectRoot, 'package.json'), 'package.json');
    // Koffi's native half is a package of its own.
    for (const name of ['koffi', '@koromix']) copy(join(libraries, name), `node_modules/${name}`);
    renameSync(join(draft, 'code'), folder);
  } catch (error) {
    // Another command may have frozen the same code first.
    if (!existsSync(worker)) throw error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return worker;
}
