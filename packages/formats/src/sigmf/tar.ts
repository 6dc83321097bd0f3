import { BadInputError } from '@siglab/core';
import type { InputFile } from '../input-file.ts';

/** Where some bytes lie in a file. */
export interface Stretch {
  readonly file: InputFile;
  readonly name: string;
  readonly start: number;
  readonly size: number;
}

const blockBytes = 512;
const mostEntries = 10_000;
const mostNoteBytes = 65_536;

/** The plain files in a tar archive. Nothing is unpacked, so their names lead nowhere. */
export function tarEntries(file: InputFile): Stretch[] {
  const refusal = (cause: string) =>
    new BadInputError(`${file.path} ${cause}. Copy it again, or unpack it and name its meta file.`);
  if (file.text(257, 5) !== 'ustar') throw refusal('is not an uncompressed tar archive');
  const entries: Stretch[] = [];
  // A long name or a large size comes in a note before its entry.
  let noted: { name?: string; size?: string } = {};
  for (let at = 0, seen = 0; at + blockBytes <= file.size; seen++) {
    if (seen === mostEntries) throw refusal(`has more than the limit of ${mostEntries} entries`);
    const header = file.read(at, blockBytes);
    if (header[0] === 0) break;
    const name = noted.name ?? textOf(header.subarray(0, 100));
    const size = noted.size ? Number(noted.size) : sizeIn(header.subarray(124, 136));
    const start = at + blockBytes;
    if (!(size >= 0 && start + size <= file.size)) throw refusal('is cut off or damaged');

    const kind = String.fromCharCode(header[156]);
    const note = () => textOf(file.read(start, Math.min(size, mostNoteBytes)));
    const paxField = (pattern: RegExp) => pattern.exec(note())?.[1];
    noted = {};
    if (kind === 'L') noted = { name: note() };
    if (kind === 'x') {
      noted = { name: paxField(/^\d+ path=(.*)$/m), size: paxField(/^\d+ size=(\d+)$/m) };
    }
    if (kind === '0' || kind === '\0') entries.push({ file, name, start, size });
    at = start + blockBytes * Math.ceil(size / blockBytes);
  }
  return entries;
}

const textOf = (bytes: Buffer) => bytes.toString().split('\0', 1)[0];

/** In octal digits, or in binary after a set top bit. */
function sizeIn(field: Buffer): number {
  return field[0] & 0x80 ? field.readUIntBE(6, 6) : parseInt(textOf(field), 8);
}
