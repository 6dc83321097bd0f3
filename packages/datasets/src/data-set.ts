import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { BadInputError, dataFolder, MissingDataError, sha256 } from '@siglab/core';
import { readInputFile } from '@siglab/formats';

export interface DataFile<Contents = unknown> {
  /** Its name at the source, then other names under which people keep it. */
  readonly names: readonly string[];
  /** Neither a copy nor a download may be larger. */
  readonly limitMegabytes: number;
  /** Throws a BadInputError unless the bytes match the pinned checksum. */
  decode(bytes: Buffer, name: string): Contents;
  /** Where the source keeps it as many small files: their names, and how they become this one. */
  readonly pieces?: { readonly names: readonly string[]; join(pieces: Buffer[]): Uint8Array };
}

/** Public data, kept in a folder of its name. */
export interface DataSet {
  readonly name: string;
  readonly description: string;
  readonly credit: string;
  /** The address of a folder whose files never change. */
  readonly source: string;
  readonly files: readonly DataFile[];
}

export type DataState = 'absent' | 'incomplete' | 'damaged' | 'present';

/** Gives the bytes if they have the checksum. `subject` is what they should be. */
export function checked<Bytes extends Uint8Array>(
  bytes: Bytes,
  name: string,
  { checksum, subject }: { checksum: string; subject: string },
): Bytes {
  if (sha256(bytes) === checksum) return bytes;
  throw new BadInputError(`${name} does not have the checksum of ${subject}.`);
}

export function folderOf(dataSet: DataSet): string {
  return join(dataFolder(), dataSet.name);
}

export function copyOf(dataSet: DataSet, file: DataFile): string | undefined {
  return file.names.map((name) => join(folderOf(dataSet), name)).find(existsSync);
}

export function isAbsent(dataSet: DataSet): boolean {
  return dataSet.files.every((file) => !copyOf(dataSet, file));
}

/** The checked contents of one file of a data set. */
export function readDataFile<Contents>(dataSet: DataSet, file: DataFile<Contents>): Contents {
  const fetch = `siglab data fetch ${dataSet.name}`;
  const path = copyOf(dataSet, file);
  if (!path) {
    throw new MissingDataError(
      `${join(folderOf(dataSet), file.names[0])} is missing.`,
      dataSet.name,
    );
  }
  try {
    return file.decode(readInputFile(path, file.limitMegabytes), path);
  } catch (cause) {
    if (!(cause instanceof BadInputError)) throw cause;
    throw new BadInputError(`${cause.message} Run \`${fetch} --force\` to replace it.`, { cause });
  }
}

/** Reads every file that is there, so `present` means that all have their checksums. */
export function stateOf(dataSet: DataSet): DataState {
  const found = dataSet.files.filter((file) => copyOf(dataSet, file));
  try {
    for (const file of found) readDataFile(dataSet, file);
  } catch (error) {
    if (error instanceof BadInputError) return 'damaged';
    throw error;
  }
  if (found.length === 0) return 'absent';
  return found.length === dataSet.files.length ? 'present' : 'incomplete';
}
