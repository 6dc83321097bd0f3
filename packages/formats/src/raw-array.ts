import { BadInputError, type NdArray, sizeOf } from '@siglab/core';
import { checkFitsInMemory, InputFile } from './input-file.ts';
import { joined, numberBlocks, type NumberType, type StoredNumbers, widthOf } from './numbers.ts';

const float32: NumberType = { name: 'float32', bigEndian: false };

/** A file of numbers and nothing else, whose size must fit the shape that the user gave. */
export function openRawArray(
  path: string,
  shape: readonly number[],
  type = float32,
): StoredNumbers {
  const file = new InputFile(path);
  const [count, width] = [sizeOf(shape), widthOf(type)];
  if (file.size !== count * width) {
    const held = file.size / width;
    const fits = shape.flatMap((_, axis) => {
      const extent = held / sizeOf(shape.with(axis, 1));
      return Number.isInteger(extent) && extent > 0 ? [shape.with(axis, extent).join(' × ')] : [];
    });
    const hint = fits.length > 0 ? ` The file would fit ${fits.join(' or ')}.` : '';
    throw new BadInputError(
      `${path} has ${file.size} bytes, but ${shape.join(' × ')} values of ${type.name} take ` +
        `${count * width}.${hint} Check the shape, and that the file is ${type.name} with no header.`,
    );
  }
  return { file, start: 0, count, type };
}

/** Little-endian float32 with no header. The last axis of `shape` runs fastest. */
export function readRawFloat32(path: string, shape: readonly number[]): NdArray<Float32Array> {
  const stored = openRawArray(path, shape);
  checkFitsInMemory(path, stored.count);
  return { shape, values: joined(numberBlocks(stored), stored.count) };
}
