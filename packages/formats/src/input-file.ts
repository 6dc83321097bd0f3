import {
  closeSync,
  existsSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  statSync,
} from 'node:fs';
import { join } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { BadInputError, reasonOf } from '@siglab/core';

/** The bytes of a file that the user named. Whatever stops that is their input's fault. */
export function readInputFile(path: string, limitMegabytes: number): Buffer {
  const megabytes = Math.ceil(sizeOfFile(path) / 1e6);
  return blamingInput(path, () => {
    if (megabytes <= limitMegabytes) return readFileSync(path);
    throw new Error(`it has ${megabytes} MB (limit ${limitMegabytes} MB). Use a smaller file`);
  });
}

/** UTF-8, unless a byte-order mark says UTF-16, as from Notepad or PowerShell's `>`. */
export function readInputText(path: string, limitMegabytes: number): string {
  return legacyHookDecode(readInputFile(path, limitMegabytes));
}

/** The paths of those files of a folder that have one of these names, in any letter case. */
export function filesNamed(folder: string, names: readonly string[]): string[] {
  const wanted = names.map((name) => name.toLowerCase());
  return blamingInput(folder, () => (existsSync(folder) ? readdirSync(folder) : []))
    .filter((name) => wanted.includes(name.toLowerCase()))
    .map((name) => join(folder, name));
}

/** A file that the user named, read piece by piece. It is open only during a read. */
export class InputFile {
  readonly path: string;
  readonly size: number;

  constructor(path: string) {
    this.path = path;
    this.size = sizeOfFile(path);
  }

  /** Fewer bytes come back only where the file ends first. */
  read(start: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafeSlow(Math.max(0, Math.min(length, this.size - start)));
    blamingInput(this.path, () => {
      const descriptor = openSync(this.path, 'r');
      try {
        for (let done = 0; done < bytes.length;) {
          const count = readSync(descriptor, bytes, done, bytes.length - done, start + done);
          if (count === 0) throw new Error('it shrank while it was being read. Try again');
          done += count;
        }
      } finally {
        closeSync(descriptor);
      }
    });
    return bytes;
  }

  text(start: number, length: number): string {
    return this.read(start, length).toString('latin1');
  }
}

/** The most that is held in memory as one array of float32. Streams have no limit. */
const mostValues = 500e6;

export function checkFitsInMemory(path: string, values: number): void {
  if (values > mostValues) {
    throw new BadInputError(
      `${path} holds ${values} values (limit ${mostValues / 1e6} million at once). ` +
        'Split it into smaller files.',
    );
  }
}

function sizeOfFile(path: string): number {
  return blamingInput(path, () => {
    const status = statSync(path, { throwIfNoEntry: false });
    if (!status) throw new Error('there is no such file. Check the path');
    if (!status.isFile()) throw new Error('it is not a file. Name a file');
    return status.size;
  });
}

function blamingInput<Result>(path: string, read: () => Result): Result {
  try {
    return read();
  } catch (cause) {
    throw new BadInputError(`Cannot read ${path}: ${reasonOf(cause)}.`, { cause });
  }
}
