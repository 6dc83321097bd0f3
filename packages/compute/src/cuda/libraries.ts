import { join } from 'node:path';
import { BadInputError } from '@siglab/core';
import koffi from 'koffi';

/** The first of these shared libraries that loads, from `folders` or the system's own path. */
export function loadFirst(names: readonly string[], folders: readonly string[], ifMissing: string) {
  for (const path of [
    ...folders.flatMap((folder) => names.map((name) => join(folder, name))),
    ...names,
  ]) {
    try {
      return koffi.load(path);
    } catch {
      continue;
    }
  }
  throw new BadInputError(ifMissing);
}
