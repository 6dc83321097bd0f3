import fs from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { BadInputError, distinct, reasonOf } from '@siglab/core';

export interface Outputs {
  /** Every file that the tool may write. */
  paths: readonly string[];
  /** The files that it reads, which are never replaced. */
  inputs: readonly (string | undefined)[];
  force?: boolean;
  /** The option that names them, for messages. `--out` by default. */
  option?: string;
}

/**
 * Checks the outputs, and only then calls `work`, which writes or streams each file to
 * `draftOf(path)`. A draft has its file's own name, in a hidden folder. If `work` succeeds all are
 * put in place, and otherwise nothing is left. An old file that got no draft is removed, so that
 * two runs' outputs never mix.
 */
export async function withOutputs<Result>(
  outputs: Outputs,
  work: (draftOf: (path: string) => string) => Result | Promise<Result>,
): Promise<Result> {
  refuseClashes(outputs);
  const folders = new Map<string, string>();
  const draftOf = (path: string) => {
    const folder = folders.get(dirname(resolve(path)));
    if (!folder) throw new RangeError(`${path} is not beside any of the declared outputs.`);
    return join(folder, basename(path));
  };
  const discard = () => folders.forEach((it) => fs.rmSync(it, { recursive: true, force: true }));
  // Ctrl-C ends the process without unwinding.
  process.on('exit', discard);
  try {
    for (const folder of foldersOf(outputs)) {
      folders.set(folder, draftFolderFor(folder, outputs));
    }
    const result = await work(draftOf);
    // The work may have taken hours.
    refuseClashes(outputs);
    for (const path of outputs.paths) publish(draftOf(path), path);
    return result;
  } finally {
    process.off('exit', discard);
    discard();
  }
}

/** Refuses outputs that cannot or must not be written. */
export function checkOutputs(outputs: Outputs): void {
  refuseClashes(outputs);
  for (const folder of foldersOf(outputs)) fs.rmdirSync(draftFolderFor(folder, outputs));
}

const foldersOf = ({ paths }: Outputs) => distinct(paths.map((path) => dirname(resolve(path))));

function refuseClashes({ paths, inputs, force, option = '--out' }: Outputs): void {
  const read = inputs.flatMap((input) => (input && fs.existsSync(input) ? identityOf(input) : []));
  const refusal = (reason: string) => new BadInputError(`${reason} another ${option}.`);
  for (const path of paths) {
    const existing = nearestExisting(resolve(path));
    const isNew = existing !== resolve(path);
    if (fs.statSync(existing).isDirectory() !== isNew) {
      throw refusal(`${existing} is in the way: it is not a ${isNew ? 'folder' : 'file'}. Give`);
    }
    if (isNew) continue;
    if (read.includes(identityOf(path))) {
      throw refusal(`${path} is an input, which is never replaced. Give`);
    }
    if (!force) throw refusal(`${path} exists. Add --force to replace it, or give`);
  }
}

/** On the outputs' own disk, where renaming is atomic. Their folder is not made until the end. */
function draftFolderFor(folder: string, { option = '--out' }: Outputs): string {
  try {
    return fs.mkdtempSync(join(nearestExisting(folder), '.siglab-draft-'));
  } catch (cause) {
    const message = `Nothing can be written to ${folder} (${reasonOf(cause)}). Give another ${option}.`;
    throw new BadInputError(message, { cause });
  }
}

function publish(draft: string, path: string): void {
  if (!fs.existsSync(draft)) return fs.rmSync(path, { force: true });
  fs.appendFileSync(draft, '', { flush: true });
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.renameSync(draft, path);
}

function nearestExisting(path: string): string {
  return fs.existsSync(path) || dirname(path) === path ? path : nearestExisting(dirname(path));
}

/** The same for every link to a file, and for every spelling of its path. */
function identityOf(path: string): string {
  const { dev, ino } = fs.statSync(path, { bigint: true });
  return `${dev}:${ino}`;
}
