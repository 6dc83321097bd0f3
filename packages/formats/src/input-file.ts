import { readFileSync, statSync } from 'node:fs';
import { BadInputError } from '@siglab/core';

/** The bytes of a file that the user named. Whatever stops that is their input's fault. */
export function readInputFile(path: string, limitMegabytes: number): Buffer {
  try {
    const status = statSync(path, { throwIfNoEntry: false });
    if (!status) throw new Error('there is no such file. Check the path');
    if (!status.isFile()) throw new Error('it is not a file. Name a file');
    if (status.size > limitMegabytes * 1e6) {
      const megabytes = Math.ceil(status.size / 1e6);
      throw new Error(`it has ${megabytes} MB (limit ${limitMegabytes} MB). Use a smaller file`);
    }
    return readFileSync(path);
  } catch (cause) {
    throw new BadInputError(`Cannot read ${path}: ${reasonOf(cause)}.`, { cause });
  }
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
