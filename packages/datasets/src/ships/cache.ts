import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { cacheFolder, codeHash, digestOf, sha256, writeAtomically } from '@siglab/core';

const digestLength = 64;
const keptMs = 30 * 24 * 3600 * 1000;

/** A place in the cache for what this code makes of a recipe. Processes share it without locks. */
export function cacheEntry(recipe: unknown) {
  const root = join(cacheFolder(), 'ships');
  const folder = join(root, codeHash());
  const path = join(folder, digestOf(recipe));
  return {
    exists: () => existsSync(path),
    /** Nothing, if it is absent or damaged. */
    read(): Buffer | undefined {
      if (!existsSync(path)) return undefined;
      const stored = readFileSync(path);
      const contents = stored.subarray(digestLength);
      return sha256(contents) === stored.toString('latin1', 0, digestLength) ? contents : undefined;
    },
    write(contents: Uint8Array): void {
      if (existsSync(root) && !existsSync(folder)) removeOldFolders(root);
      writeAtomically(path, Buffer.concat([Buffer.from(sha256(contents)), contents]));
    },
  };
}

/** Those of other versions of the code. */
function removeOldFolders(root: string): void {
  for (const folder of readdirSync(root).map((name) => join(root, name))) {
    const writtenMs = statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (Date.now() - writtenMs > keptMs) rmSync(folder, { recursive: true, force: true });
  }
}
