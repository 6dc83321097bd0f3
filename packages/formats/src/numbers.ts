import type { InputFile } from './input-file.ts';

/** How a file stores each number. */
export interface NumberType {
  readonly name: keyof typeof encodings;
  readonly bigEndian: boolean;
}

/** The width in bytes, and the values in a buffer of little-endian numbers. */
const encodings = {
  int8: [1, (buffer) => new Int8Array(buffer)],
  int16: [2, (buffer) => new Int16Array(buffer)],
  int24: [3, (buffer) => fromThreeBytes(buffer).map((word) => word >> 8)],
  int32: [4, (buffer) => new Int32Array(buffer)],
  int64: [8, (buffer) => Float64Array.from(new BigInt64Array(buffer), Number)],
  uint8: [1, (buffer) => new Uint8Array(buffer)],
  uint16: [2, (buffer) => new Uint16Array(buffer)],
  uint24: [3, (buffer) => fromThreeBytes(buffer).map((word) => word >>> 8)],
  uint32: [4, (buffer) => new Uint32Array(buffer)],
  uint64: [8, (buffer) => Float64Array.from(new BigUint64Array(buffer), Number)],
  float16: [2, (buffer) => new Float32Array(new Uint16Array(buffer)).map(fromHalf)],
  float32: [4, (buffer) => new Float32Array(buffer)],
  float64: [8, (buffer) => new Float64Array(buffer)],
  ibm32: [4, fromIbm],
} satisfies Record<string, [number, (buffer: ArrayBuffer) => ArrayLike<number>]>;

const isEncoding = (name: string): name is NumberType['name'] => Object.hasOwn(encodings, name);

/** The type of a kind (`i`, `u` or `f`) and a size in bits, if there is one. */
export function numberType(kind: string, bits: number, bigEndian: boolean): NumberType | undefined {
  const name = `${{ i: 'int', u: 'uint', f: 'float' }[kind]}${bits}`;
  return isEncoding(name) ? { name, bigEndian } : undefined;
}

export function widthOf({ name }: NumberType): number {
  return encodings[name][0];
}

export function describeNumbers(type: NumberType): string {
  return type.bigEndian && widthOf(type) > 1 ? `big-endian ${type.name}` : type.name;
}

/** The values as stored, in float32. */
export function decodeNumbers(bytes: Uint8Array, type: NumberType): Float32Array {
  const [width, view] = encodings[type.name];
  const { buffer } = new Uint8Array(bytes);
  if (type.bigEndian) reverseEach(Buffer.from(buffer), width);
  const values = view(buffer);
  return values instanceof Float32Array ? values : new Float32Array(values);
}

/** Like `decodeNumbers`, with integers scaled so that their range is −1 to 1. */
export function decodeFullScale(bytes: Uint8Array, type: NumberType): Float32Array {
  const values = decodeNumbers(bytes, type);
  if (!type.name.includes('int')) return values;
  const scale = 2 ** (1 - 8 * widthOf(type));
  const offset = type.name.startsWith('u') ? 1 : 0;
  for (let at = 0; at < values.length; at++) values[at] = values[at] * scale - offset;
  return values;
}

/** A run of numbers in a file. */
export interface StoredNumbers {
  readonly file: InputFile;
  readonly start: number;
  readonly count: number;
  readonly type: NumberType;
}

/** How many values a reader takes at a time. */
export const blockValues = 2 ** 16;

export function* numberBlocks(
  { file, start, count, type }: StoredNumbers,
  size = blockValues,
  decode = decodeNumbers,
): Generator<Float32Array> {
  const width = widthOf(type);
  for (let at = 0; at < count; at += size) {
    yield decode(file.read(start + at * width, Math.min(size, count - at) * width), type);
  }
}

export function joined(blocks: Iterable<Float32Array>, count: number): Float32Array {
  const values = new Float32Array(count);
  let at = 0;
  for (const block of blocks) {
    values.set(block, at);
    at += block.length;
  }
  return values;
}

/** The memory of a typed array, which is little-endian on every machine that we run on. */
export function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Buffer {
  return Buffer.from(buffer, byteOffset, byteLength);
}

function reverseEach(bytes: Buffer, width: number): void {
  if (width === 2) bytes.swap16();
  if (width === 4) bytes.swap32();
  if (width === 8) bytes.swap64();
  if (width !== 3) return;
  for (let at = 0; at < bytes.length; at += 3) {
    const first = bytes[at];
    bytes[at] = bytes[at + 2];
    bytes[at + 2] = first;
  }
}

/** Each number in the top three bytes of a word. */
function fromThreeBytes(buffer: ArrayBuffer): Int32Array {
  const bytes = new Uint8Array(buffer);
  const words = new Int32Array(bytes.length / 3);
  for (let at = 0; at < words.length; at++) {
    words[at] = (bytes[3 * at] << 8) | (bytes[3 * at + 1] << 16) | (bytes[3 * at + 2] << 24);
  }
  return words;
}

function fromHalf(bits: number): number {
  const [sign, exponent, fraction] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, bits & 1023];
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? (1024 + fraction) * 2 ** (exponent - 25) : fraction * 2 ** -24);
}

/** By an IBM float's first byte, a sign and a power of 16: the worth of its 24-bit fraction. */
const ibmScales = Float64Array.from(
  { length: 256 },
  (_, byte) => (byte >> 7 ? -1 : 1) * 16 ** ((byte & 127) - 64 - 6),
);

function fromIbm(buffer: ArrayBuffer): Float32Array {
  const words = new Uint32Array(buffer);
  const values = new Float32Array(buffer);
  for (let at = 0; at < words.length; at++) {
    values[at] = (words[at] & 0xffffff) * ibmScales[words[at] >>> 24];
  }
  return values;
}
