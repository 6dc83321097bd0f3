import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { BadInputError } from '@siglab/core';
import { filesNamed, InputFile } from '../input-file.ts';
import { usualSampleTypes } from '../signals/raw.ts';
import { type Stretch, tarEntries } from './tar.ts';

export interface SigmfFiles {
  readonly meta: Stretch;
  /** `named` is the metadata's own name for a data file in another format. */
  data(named?: string): Stretch;
}

const stemOf = (path: string) => path.replace(/\.sigmf-(meta|data)$/i, '');

/** The path of one of a recording's two files, if it exists, from the other's or their stem. */
export function sigmfPart(path: string, part: 'meta' | 'data'): string | undefined {
  const ending = `.sigmf-${part}`;
  if (path.toLowerCase().endsWith(ending)) return existsSync(path) ? path : undefined;
  if (existsSync(stemOf(path) + ending)) return stemOf(path) + ending;
  const stem = basename(stemOf(path));
  // Only the ending's case is free: "A" and "a" may be two recordings.
  return filesNamed(dirname(path), [stem + ending]).find((it) => basename(it).startsWith(stem));
}

export function sigmfFiles(path: string): SigmfFiles {
  return /\.sigmf$/i.test(path) ? inArchive(path) : sideBySide(path);
}

function sideBySide(path: string): SigmfFiles {
  const whole = (name: string) => {
    const file = new InputFile(name);
    return { file, name, start: 0, size: file.size };
  };
  const meta = sigmfPart(path, 'meta');
  if (!meta) {
    throw new BadInputError(
      `The metadata of ${path} is missing. Put ${basename(stemOf(path))}.sigmf-meta beside it, ` +
        `or give its --type, such as ${usualSampleTypes}.`,
    );
  }
  return {
    meta: whole(meta),
    data: (named) =>
      whole(
        named === undefined
          ? (sigmfPart(path, 'data') ?? `${stemOf(path)}.sigmf-data`)
          : join(dirname(path), basename(named)),
      ),
  };
}

function inArchive(path: string): SigmfFiles {
  // macOS adds a "._" twin of each file.
  const entries = tarEntries(new InputFile(path)).filter(
    ({ name }) => !basename(name).startsWith('._'),
  );
  const metas = entries.filter(({ name }) => /\.sigmf-meta$/i.test(name));
  if (metas.length !== 1) {
    throw new BadInputError(
      `${path} holds ${metas.length} .sigmf-meta files, and one is needed. ` +
        'Unpack it with tar, and name one recording.',
    );
  }
  const [meta] = metas;
  return {
    meta: { ...meta, name: `${meta.name} in ${path}` },
    data(named = `${stemOf(meta.name)}.sigmf-data`) {
      const wanted = basename(named);
      const data = entries.find(
        ({ name }) => basename(name).toLowerCase() === wanted.toLowerCase(),
      );
      if (!data) throw new BadInputError(`${path} lacks ${wanted}. Make the archive again.`);
      return data;
    },
  };
}
