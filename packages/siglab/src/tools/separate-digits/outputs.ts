import { existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { BadInputError } from '@siglab/core';

/** Refuses, before any time is spent, outputs that cannot or must not be written. */
export function checkOutputs(outputs: string[], inputs: string[], force: boolean): void {
  for (const output of outputs) {
    const existing = nearestExisting(resolve(output));
    const isNew = existing !== resolve(output);
    if (statSync(existing).isDirectory() !== isNew) {
      const kind = isNew ? 'folder' : 'file';
      throw new BadInputError(
        `${existing} is in the way: it is not a ${kind}. Give another --out.`,
      );
    }
    if (isNew) continue;
    if (inputs.some((input) => identityOf(input) === identityOf(output))) {
      throw new BadInputError(
        `${output} is an input, which is never replaced. Give another --out.`,
      );
    }
    if (!force) {
      throw new BadInputError(
        `${output} exists. Add --force to replace it, or give another --out.`,
      );
    }
  }
}

function nearestExisting(path: string): string {
  return existsSync(path) || dirname(path) === path ? path : nearestExisting(dirname(path));
}

/** The same for every link to a file, and for every spelling of its path. */
function identityOf(path: string): string {
  const { dev, ino } = statSync(path, { bigint: true });
  return `${dev}:${ino}`;
}
