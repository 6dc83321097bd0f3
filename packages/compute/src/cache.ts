import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { cacheFolder, sha256, writeAtomically } from '@siglab/core';

const entryOf = (recipe: string) => join(cacheFolder(), 'kernels', `${sha256(recipe)}.txt`);

export const isCached = (recipe: string) => existsSync(entryOf(recipe));

/**
 * The path of the file that `build` writes for this recipe, built only if the cache lacks it.
 *
 * A file is named by its own digest, and an entry named by the recipe's digest points to it. Both
 * appear whole, so processes can share the cache without locks, and a damaged file is built again.
 */
export function cached(recipe: string, extension: string, build: (path: string) => void): string {
  const entry = entryOf(recipe);
  const folder = dirname(entry);
  const pathOf = (digest: string) => join(folder, digest + extension);
  const isIntact = (digest: string) =>
    existsSync(pathOf(digest)) && sha256(readFileSync(pathOf(digest))) === digest;

  const known = existsSync(entry) ? readFileSync(entry, 'utf8') : undefined;
  if (known && isIntact(known)) return pathOf(known);

  mkdirSync(folder, { recursive: true, mode: 0o700 });
  removeOldFiles(folder);
  const workshop = mkdtempSync(join(folder, 'building-'));
  try {
    build(join(workshop, `kernels${extension}`));
    const contents = readFileSync(join(workshop, `kernels${extension}`));
    const digest = sha256(contents);
    if (!isIntact(digest)) writeAtomically(pathOf(digest), contents);
    writeAtomically(entry, digest);
    return pathOf(digest);
  } finally {
    rmSync(workshop, { recursive: true, force: true });
  }
}

const keptMs = 30 * 24 * 3600 * 1000;

/** Whatever is still in use is simply built again. */
function removeOldFiles(folder: string): void {
  for (const path of readdirSync(folder).map((name) => join(folder, name))) {
    const builtMs = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (Date.now() - builtMs > keptMs) rmSync(path, { recursive: true, force: true });
  }
}
