import { textBytes } from './headers.ts';

/** Runs of EBCDIC (code page 037), by their first code, that cover printable ASCII. */
const runs = Object.entries({
  0x40: ' ',
  0x4b: '.<(+|&',
  0x5a: '!$*);',
  0x60: '-/',
  0x6b: ',%_>?',
  0x79: '`:#@\'="',
  0x81: 'abcdefghi',
  0x91: 'jklmnopqr',
  0xa1: '~stuvwxyz',
  0xb0: '^',
  0xba: '[]',
  0xc0: '{ABCDEFGHI',
  0xd0: '}JKLMNOPQR',
  0xe0: '\\',
  0xe2: 'STUVWXYZ',
  0xf0: '0123456789',
}).flatMap(([first, run]) => [...run].map((letter, at) => [Number(first) + at, letter] as const));
const letters = new Map(runs);
const codes = new Map(runs.map(([code, letter]) => [letter, code]));

const columns = 80;

/** The lines of a textual header, in whichever of EBCDIC and ASCII makes more of it words. */
export function decodeText(bytes: Buffer): string[] {
  const ascii = bytes.toString('latin1').replace(/[^ -~]/g, ' ');
  const ebcdic = Array.from(bytes, (code) => letters.get(code) ?? ' ').join('');
  const wordiness = (text: string) => text.replace(/[^a-z\d]/gi, '').length;
  const text = wordiness(ascii) > wordiness(ebcdic) ? ascii : ebcdic;
  return Array.from({ length: textBytes / columns }, (_, line) =>
    text.slice(line * columns, (line + 1) * columns).trimEnd(),
  );
}

/** Forty numbered cards in EBCDIC, of which the standard fixes the last two. */
export function encodeText(lines: readonly string[]): Uint8Array {
  const free = Array.from({ length: 38 }, (_, at) => lines[at] ?? '');
  const cards = [...free, 'SEG Y REV1', 'END TEXTUAL HEADER'].map((line, at) =>
    `C${String(at + 1).padStart(2)} ${line}`.padEnd(columns).slice(0, columns),
  );
  return Uint8Array.from(cards.join('').split(''), (letter) => codes.get(letter) ?? 0x40);
}
