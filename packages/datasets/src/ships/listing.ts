/** What a layout of files says about its recordings, before any of them is opened. */
import { readdirSync, statSync } from 'node:fs';
import { basename, join, relative, sep } from 'node:path';
import { BadInputError, reasonOf } from '@siglab/core';

export interface Entry {
  path: string;
  label: string;
  /** Empty where the vessel is unknown, and several where it could be any of them. */
  vessels: string[];
}

export interface Listing {
  entries: Entry[];
  /** A sentence for each file that cannot be used. */
  problems: string[];
}

export const isAudio = (path: string) => /\.(wav|flac)$/i.test(path);

const deepestFolder = 8;

/** Every file at any depth, sorted. Hidden ones are passed over, as are those that macOS adds. */
export function filesUnder(folder: string, depth = 0): string[] {
  if (depth > deepestFolder) {
    throw new BadInputError(
      `${folder} is more than ${deepestFolder} folders deep. Name the folder of the recordings itself, and remove any link that leads back to it.`,
    );
  }
  return namesIn(folder)
    .filter((name) => !name.startsWith('.') && name !== '__MACOSX')
    .sort()
    .map((name) => join(folder, name))
    .flatMap((path) => (isFolder(path) ? filesUnder(path, depth + 1) : path));
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (cause) {
    const message = `Cannot list ${folder} (${reasonOf(cause)}). Allow it to be read, or move it away.`;
    throw new BadInputError(message, { cause });
  }
}

export function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

/** `describe` gives each file's entry, or says what is wrong with it. */
export function listingOf<Item>(items: Item[], describe: (item: Item) => Entry | string): Listing {
  const described = items.map(describe);
  return {
    entries: described.filter((one) => typeof one !== 'string'),
    problems: described.filter((one) => typeof one === 'string'),
  };
}

/** CLASS/FILE, or CLASS/VESSEL/FILE. */
export function listClassFolders(folder: string, files: string[]): Listing {
  return listingOf(files.filter(isAudio), (path) => {
    const [label, ...inner] = relative(folder, path).split(sep).slice(0, -1);
    if (label) return { path, label, vessels: inner.slice(0, 1) };
    return `${path} has no class. Move it into a folder named for its class, or list the files in a CSV manifest.`;
  });
}

export function stemOf(path: string): string {
  return basename(path).replace(/\.[^.]*$/, '');
}

/** Stops with all the problems at once, so that one round of mending is enough. */
export function refuseProblems(problems: string[], outcome: string): void {
  if (problems.length === 0) return;
  const count = problems.length === 1 ? 'One file' : `${problems.length} files`;
  const lines = problems.map((problem) => `\n  - ${problem}`).join('');
  throw new BadInputError(`${count} cannot be used, so ${outcome}:${lines}`);
}
