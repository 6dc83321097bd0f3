import { BadInputError, type NdArray, sizeOf } from '@siglab/core';
import { z } from 'zod';
import { bytesOf } from './numbers.ts';

/** Named arrays and text. The format holds no code, so a file is safe to open. */
export interface Safetensors {
  arrays: Record<string, NdArray>;
  metadata: Record<string, string>;
}

const lengthBytes = 8;
const elementBytes = 4;
/** The format's own limit. */
const mostHeaderBytes = 100_000_000;

const extent = z.int().min(0);
const entrySchema = z.object({
  dtype: z.string(),
  shape: z.array(extent),
  data_offsets: z.tuple([extent, extent]),
});
const metadataSchema = z.looseObject({ __metadata__: z.record(z.string(), z.string()).nullish() });

export function encodeSafetensors({ arrays, metadata }: Safetensors): Uint8Array {
  let end = 0;
  const entries = Object.entries(arrays).map(([name, { shape, values }]) => {
    const dtype = values instanceof Float32Array ? 'F32' : 'I32';
    return [name, { dtype, shape, data_offsets: [end, (end += values.byteLength)] }];
  });
  const header = Buffer.from(
    JSON.stringify({ __metadata__: metadata, ...Object.fromEntries(entries) }),
  );
  // Spaces after the header align the data.
  const padding = Buffer.alloc(-header.length & 7, ' ');
  const length = Buffer.alloc(lengthBytes);
  length.writeBigUInt64LE(BigInt(header.length + padding.length));
  const data = Object.values(arrays).map(({ values }) => bytesOf(values));
  return Buffer.concat([length, header, padding, ...data]);
}

/** Reads float32 and int32 arrays. `name` is the file's, for messages. */
export function decodeSafetensors(bytes: Uint8Array, name: string): Safetensors {
  const damaged = (cause: string) =>
    new BadInputError(`${name} is not a whole safetensors file: ${cause}. Copy or save it again.`);
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (file.length < lengthBytes) throw damaged(`it has only ${file.length} bytes`);
  const headerBytes = file.readBigUInt64LE();
  if (headerBytes > Math.min(mostHeaderBytes, file.length - lengthBytes)) {
    throw damaged(`it claims a header of ${headerBytes} bytes, in a file of ${file.length}`);
  }
  const dataStart = lengthBytes + Number(headerBytes);
  const header = parseHeader(file.toString('utf8', lengthBytes, dataStart));
  if (!header) throw damaged('its header is not a JSON list of arrays');

  // The arrays must tile the data, which also bounds the memory by the file's size.
  let reached = 0;
  const arrays = header.entries.map(([key, { dtype, shape, data_offsets: offsets }]) => {
    const [start, end] = offsets;
    if (dtype !== 'F32' && dtype !== 'I32') {
      throw new BadInputError(
        `${key} in ${name} is ${dtype}; only F32 and I32 are read. Save it as float32.`,
      );
    }
    if (start !== reached || end - start !== sizeOf(shape) * elementBytes) {
      throw damaged(
        `bytes ${start} to ${end} are not the place of ${key}, of shape [${shape.join(', ')}]`,
      );
    }
    if (dataStart + end > file.length) throw damaged(`it is cut off inside ${key}`);
    reached = end;
    const { buffer } = new Uint8Array(file.subarray(dataStart + start, dataStart + end));
    const values = dtype === 'F32' ? new Float32Array(buffer) : new Int32Array(buffer);
    return [key, { shape, values }] as const;
  });
  if (dataStart + reached < file.length) throw damaged('bytes follow its last array');
  return { arrays: Object.fromEntries(arrays), metadata: header.metadata };
}

/** The metadata, and the entries in the order of their data. */
function parseHeader(text: string) {
  try {
    const { __metadata__: metadata, ...rest } = metadataSchema.parse(JSON.parse(text));
    const entries = Object.entries(z.record(z.string(), entrySchema).parse(rest));
    entries.sort(([, { data_offsets: a }], [, { data_offsets: b }]) => a[0] - b[0] || a[1] - b[1]);
    return { metadata: metadata ?? {}, entries };
  } catch {
    return undefined;
  }
}
