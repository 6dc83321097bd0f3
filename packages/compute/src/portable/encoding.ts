/** WebAssembly's binary format. Code is kept as strings with a character for each byte. */

export const bytes = (...values: number[]) => String.fromCharCode(...values);

export function unsigned(value: number): string {
  return value < 128
    ? bytes(value)
    : bytes((value % 128) + 128) + unsigned(Math.floor(value / 128));
}

export function signed(value: number): string {
  return value >= -64 && value < 64
    ? bytes(value & 127)
    : bytes((value & 127) + 128) + signed(value >> 7);
}

export const list = (items: readonly string[]) => unsigned(items.length) + items.join('');
export const sized = (contents: string) => unsigned(contents.length) + contents;

export const valueTypes = { i32: '\x7f', f32: '\x7d', f64: '\x7c', v128: '\x7b' };
export type ValueType = keyof typeof valueTypes;

export const simd = (opcode: number, ...immediates: number[]) =>
  bytes(0xfd) + unsigned(opcode) + bytes(...immediates);

/** The instructions that do not depend on a type of the kernel language. */
export const code = {
  get: (local: number) => bytes(0x20) + unsigned(local),
  /** From the code that gets the same local. */
  set: (getter: string) => bytes(0x21) + getter.slice(1),
  i32: (value: number) => bytes(0x41) + signed(value | 0),
  call: (index: number) => bytes(0x10) + unsigned(index),
  if: (result?: ValueType) => bytes(0x04) + (result ? valueTypes[result] : '\x40'),
  else: bytes(0x05),
  loop: bytes(0x03, 0x40),
  /** Back to the start of the innermost loop, if the condition holds. */
  again: bytes(0x0d, 0),
  end: bytes(0x0b),
  select: bytes(0x1b),
  add: bytes(0x6a),
  sub: bytes(0x6b),
  mul: bytes(0x6c),
  less: bytes(0x48),
  /** Picks 32-bit lanes of a vector, given by code that may run twice. */
  shuffle: (vector: string, lanes: readonly number[]) =>
    vector + vector + simd(0x0d, ...lanes.flatMap((lane) => [0, 1, 2, 3].map((i) => 4 * lane + i))),
};
