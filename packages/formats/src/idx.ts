import { gunzipSync } from 'node:zlib';
import { BadInputError, reasonOf, sizeOf } from '@siglab/core';

/** An IDX file of unsigned bytes, the format of MNIST. */
export interface Idx {
  readonly shape: readonly number[];
  readonly values: Uint8Array;
  /** The whole file without its gzip wrapper, which differs from copy to copy. */
  readonly unpacked: Uint8Array;
}

const limitMegabytes = 256;
const gzipMagic = 0x1f8b;
const unsignedByte = 0x08;

/** Decodes an IDX file, gzipped or plain. `name` is for messages. */
export function decodeIdx(bytes: Buffer, name: string): Idx {
  const refusal = (reason: string) =>
    new BadInputError(`${name} is not a sound IDX file: ${reason}.`);
  let unpacked = bytes;
  if (bytes.length >= 2 && bytes.readUInt16BE() === gzipMagic) {
    try {
      unpacked = gunzipSync(bytes, { maxOutputLength: limitMegabytes * 1e6 });
    } catch (error) {
      throw refusal(
        error instanceof RangeError
          ? `it unpacks to more than the limit of ${limitMegabytes} MB`
          : `it cannot be unpacked (${reasonOf(error)})`,
      );
    }
  }

  const rank = unpacked[3];
  const start = 4 + 4 * rank;
  if (!(unpacked.length >= start) || unpacked.readUInt16BE() !== 0) {
    throw refusal('it does not begin with an IDX header');
  }
  if (unpacked[2] !== unsignedByte) {
    throw refusal(`its values have type ${unpacked[2]}, and only unsigned bytes (8) are read`);
  }
  const shape = Array.from({ length: rank }, (_, axis) => unpacked.readUInt32BE(4 + 4 * axis));
  const values = unpacked.subarray(start);
  if (values.length !== sizeOf(shape)) {
    throw refusal(`its header promises ${shape.join(' × ')} values and it holds ${values.length}`);
  }
  return { shape, values, unpacked };
}
