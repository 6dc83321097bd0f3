import { appendFileSync, writeFileSync } from 'node:fs';
import { BadInputError, type NdArray, sizeOf } from '@siglab/core';
import { checkFitsInMemory, InputFile } from './input-file.ts';
import {
  bytesOf,
  describeNumbers,
  joined,
  numberBlocks,
  numberType,
  type StoredNumbers,
  widthOf,
} from './numbers.ts';

/** An NPY file whose header has been read. A complex value counts as two numbers. */
export interface NpyFile extends StoredNumbers {
  readonly shape: readonly number[];
  readonly complex: boolean;
  readonly fortranOrder: boolean;
}

export const npyMagic = '\x93NUMPY';
/** NumPy's own limit. */
const mostHeaderBytes = 10_000;

export function openNpy(path: string): NpyFile {
  const file = new InputFile(path);
  const refusal = (cause: string, remedy = 'Save it again with numpy.save') =>
    new BadInputError(`${path} ${cause}. ${remedy}.`);
  const preamble = file.read(0, 12);
  if (preamble.length < 12 || file.text(0, 6) !== npyMagic) {
    throw refusal('is not an NPY file', 'Save one array with numpy.save, not savez or pickle');
  }
  const version = preamble[6];
  if (version < 1 || version > 3) throw refusal(`is NPY version ${version} (1 to 3 are read)`);
  const lengthBytes = version === 1 ? 2 : 4;
  const headerBytes = preamble.readUIntLE(8, lengthBytes);
  if (headerBytes > mostHeaderBytes) {
    throw refusal(`claims a header of ${headerBytes} bytes (limit ${mostHeaderBytes})`);
  }
  const start = 8 + lengthBytes + headerBytes;
  if (start > file.size) throw refusal('is cut off inside its header');

  const header = file
    .text(8 + lengthBytes, headerBytes)
    .replace(/\s/g, '')
    .replaceAll('"', "'");
  const descr = /'descr':(?:'([^']*)'|\[)/.exec(header);
  const order = /'fortran_order':(True|False)/.exec(header);
  // Python 2 wrote an L after long integers.
  const extents = /'shape':\(((?:\d+L?,)*(?:\d+L?)?)\)/.exec(header);
  if (!descr || !order || !extents) throw refusal('has a damaged header');
  const shape = (extents[1].match(/\d+/g) ?? []).map(Number);

  const [, byteOrder, kind, width] = /^([<>|=]?)([biufc])(\d+)$/.exec(descr[1] ?? '') ?? [];
  const complex = kind === 'c';
  const parts = complex ? 2 : 1;
  const partKind = complex ? 'f' : kind === 'b' ? 'u' : kind;
  const type = numberType(partKind, (8 * Number(width)) / parts, byteOrder === '>');
  if (!type) {
    throw refusal(
      `holds ${descr[1] ? `values of type ${descr[1]}` : 'records'}, which are not read`,
      "Save plain numbers, as with array.astype('float32')",
    );
  }
  const count = sizeOf(shape) * parts;
  if (!(count > 0)) throw refusal(`holds no values: its shape is (${shape.join(', ')})`);
  if (start + count * widthOf(type) > file.size) {
    throw refusal(
      `is cut off: its shape (${shape.join(', ')}) takes ${count * widthOf(type)} bytes, ` +
        `and ${file.size - start} follow the header`,
      'Copy or save it again',
    );
  }
  return { file, start, count, type, shape, complex, fortranOrder: order[1] === 'True' };
}

export function describeNpyValues({ type, complex }: NpyFile): string {
  return complex ? `complex${16 * widthOf(type)}` : describeNumbers(type);
}

/** A whole real array, of any stored type and order. Complex ones are read by `openSignal`. */
export function readNpy(path: string): NdArray<Float32Array> {
  const npy = openNpy(path);
  if (npy.complex) {
    throw new BadInputError(`${path} holds complex numbers. Save real ones, as with array.real.`);
  }
  checkFitsInMemory(path, npy.count);
  const values = joined(numberBlocks(npy), npy.count);
  return { shape: npy.shape, values: npy.fortranOrder ? rowMajor(values, npy.shape) : values };
}

function rowMajor(columnMajor: Float32Array, fullShape: readonly number[]): Float32Array {
  const shape = fullShape.filter((extent) => extent > 1);
  if (shape.length < 2) return columnMajor;
  const values = new Float32Array(columnMajor.length);
  let to = 0;
  const copy = (axis: number, from: number, stride: number): void => {
    for (let at = 0; at < shape[axis]; at++, from += stride) {
      if (axis === shape.length - 1) values[to++] = columnMajor[from];
      else copy(axis + 1, from, stride * shape[axis]);
    }
  };
  copy(0, 0, 1);
  return values;
}

const written = {
  float32: { descr: '<f4', width: 4 },
  complex64: { descr: '<c8', width: 8 },
  uint8: { descr: '|u1', width: 1 },
};

export type NpyType = keyof typeof written;
/** For complex64, each real part is followed by its imaginary part. */
type NpyValues<Type extends NpyType> = Type extends 'uint8' ? Uint8Array : Float32Array;

export function encodeNpy({ shape, values }: NdArray<Float32Array>): Uint8Array {
  return Buffer.concat([headerOf('float32', shape), bytesOf(values)]);
}

/** Writes a one-dimensional array whose length is not known until it is closed. */
export class NpyWriter<Type extends NpyType> {
  readonly #path: string;
  readonly #type: Type;
  #length = 0;

  constructor(path: string, type: Type) {
    this.#path = path;
    this.#type = type;
    writeFileSync(path, headerOf(type, [0]));
  }

  write(values: NpyValues<Type>): void {
    appendFileSync(this.#path, bytesOf(values));
    this.#length += values.byteLength / written[this.#type].width;
  }

  /** Any length fits in the header's padding. */
  close(): void {
    writeFileSync(this.#path, headerOf(this.#type, [this.#length]), { flag: 'r+' });
  }
}

function headerOf(type: NpyType, shape: readonly number[]): Buffer {
  const tuple = shape.length === 1 ? `${shape[0]},` : shape.join(', ');
  const text = `{'descr': '${written[type].descr}', 'fortran_order': False, 'shape': (${tuple}), }`;
  const header = Buffer.alloc(64 * Math.ceil((11 + text.length) / 64), ' ');
  header.write(`${npyMagic}\x01\x00..${text}`, 'latin1');
  header.writeUInt16LE(header.length - 10, 8);
  header.write('\n', header.length - 1);
  return header;
}
