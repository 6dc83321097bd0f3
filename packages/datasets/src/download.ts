import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { unescape } from 'node:querystring';
import { BadInputError, dataFolder, reasonOf, writeAtomically } from '@siglab/core';
import { copyOf, type DataFile, type DataSet, folderOf, readDataFile } from './data-set.ts';

export interface FetchOptions {
  /** The address of a folder with the same files as the source. SIGLAB_MIRROR by default. */
  mirror?: string;
  /** Downloads every file, and replaces the copies that are there. */
  force?: boolean;
}

const timeLimitMinutes = 10;
const requestsAtOnce = 8;

/** Downloads the files that are missing, and stores none unless all have their checksums. */
export async function fetchDataSet(
  dataSet: DataSet,
  { mirror = process.env.SIGLAB_MIRROR, force = false }: FetchOptions = {},
): Promise<{ folder: string; downloaded: string[] }> {
  const folder = folderOf(dataSet);
  const source = parseAddress(mirror || dataSet.source);
  const kept = force ? [] : dataSet.files.filter((file) => copyOf(dataSet, file));
  for (const file of kept) readDataFile(dataSet, file);

  makeFolder(dataFolder());
  const downloads = new Map<string, Buffer>();
  for (const file of dataSet.files.filter((file) => !kept.includes(file))) {
    const [name] = file.names;
    try {
      downloads.set(name, await download(source, file));
    } catch (error) {
      // Any part of the address beyond its origin may hold a secret.
      const reason = reasonOf(error instanceof Error ? (error.cause ?? error) : error);
      throw new Error(
        `Could not fetch ${name} from ${source.origin}: ${reason.replace(/\.$/, '')}. Nothing ` +
          `was stored. Try again, name another source with --mirror, or put the file in ${folder}.`,
        { cause: error },
      );
    }
  }
  for (const [name, bytes] of downloads) writeAtomically(join(folder, name), bytes);
  return { folder, downloaded: [...downloads.keys()] };
}

function makeFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true });
  } catch (error) {
    throw new BadInputError(
      `The folder ${folder} cannot be made (${reasonOf(error)}). Set SIGLAB_DATA to a folder that you can write to.`,
    );
  }
}

function parseAddress(address: string): URL {
  const url = URL.parse(address);
  if (url && ['http:', 'https:'].includes(url.protocol)) return url;
  throw new BadInputError(
    'The mirror (--mirror or SIGLAB_MIRROR) is not an http or https address. ' +
      'Give the folder that holds the files, such as https://example.org/mnist/.',
  );
}

async function download(source: URL, file: DataFile): Promise<Buffer> {
  const names = file.pieces?.names ?? file.names.slice(0, 1);
  const pieces: Buffer[] = [];
  for (let at = 0; at < names.length; at += requestsAtOnce) {
    const some = names.slice(at, at + requestsAtOnce);
    pieces.push(...(await Promise.all(some.map((name) => get(source, name, file)))));
  }
  const bytes = file.pieces ? Buffer.from(file.pieces.join(pieces)) : pieces[0];
  file.decode(bytes, 'the download');
  return bytes;
}

async function get(source: URL, name: string, file: DataFile): Promise<Buffer> {
  const login = Buffer.from(`${unescape(source.username)}:${unescape(source.password)}`);
  const address = `${source.origin}${source.pathname.replace(/\/$/, '')}/${name}${source.search}`;
  const response = await fetch(address, {
    headers: login.length > 1 ? { authorization: `Basic ${login.toString('base64')}` } : {},
    signal: AbortSignal.timeout(timeLimitMinutes * 60_000),
  });
  if (!response.ok) {
    await response.body?.cancel();
    throw new Error(`the server answered ${response.status}`);
  }

  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > file.limitMegabytes * 1e6) {
      throw new Error(`the server sent more than the limit of ${file.limitMegabytes} MB`);
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
