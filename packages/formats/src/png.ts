import { inflateSync } from 'node:zlib';
import { BadInputError, type NdArray, reasonOf } from '@siglab/core';
import { PNG } from 'pngjs';

export interface Picture {
  readonly width: number;
  readonly height: number;
  /** Red, green, blue and opacity of each pixel, from 0 to `peak`: [height, width, 4]. */
  readonly rgba: ArrayLike<number>;
  readonly peak: number;
}

const limitPixels = 50e6;
const signature = Buffer.from('89504e470d0a1a0a', 'hex');
const channelsOfColourType = [1, 0, 3, 1, 2, 0, 4];

/** Decodes a PNG of any colour type and depth, at its full precision. `name` is for messages. */
export function decodePng(bytes: Buffer, name: string): Picture {
  if (!bytes.subarray(0, signature.length).equals(signature)) {
    throw new BadInputError(`${name} is not a PNG file. Save the picture as PNG.`);
  }
  try {
    const png = PNG.sync.read(checked(bytes, name), { skipRescale: true });
    const peak = png.palette ? 255 : 2 ** png.depth - 1;
    return { width: png.width, height: png.height, rgba: png.data, peak };
  } catch (cause) {
    if (cause instanceof BadInputError) throw cause;
    const reason = reasonOf(cause);
    throw new BadInputError(`${name} is a damaged PNG (${reason}). Save it again.`, { cause });
  }
}

/** An 8-bit grey PNG of an image, [height, width], in which 0 is black and 1 is white. */
export function encodePng({ shape: [height, width], values }: NdArray<Float32Array>): Uint8Array {
  const levels = new Uint8ClampedArray(values.length);
  for (let at = 0; at < values.length; at++) levels[at] = 255 * values[at];
  const png = Object.assign(new PNG(), { width, height, data: Buffer.from(levels.buffer) });
  const paeth = 4;
  return PNG.sync.write(png, { colorType: 0, inputColorType: 0, filterType: paeth });
}

/**
 * The file up to its end mark, once its sizes prove sane. The decoder trusts them: it allocates
 * whatever the header claims, and makes up any rows that are missing.
 */
function checked(bytes: Buffer, name: string): Buffer {
  const chunks: { type: string; body: Buffer }[] = [];
  let at = signature.length;
  while (chunks.at(-1)?.type !== 'IEND') {
    const end = at + 12 > bytes.length ? Infinity : at + 12 + bytes.readUInt32BE(at);
    if (end > bytes.length) throw new Error('it is cut short');
    const type = bytes.toString('latin1', at + 4, at + 8);
    if ((type === 'IHDR') !== (chunks.length === 0)) throw new Error('its header is misplaced');
    chunks.push({ type, body: bytes.subarray(at + 8, end - 4) });
    at = end;
  }

  const header = chunks[0].body;
  const [width, height] = [header.readUInt32BE(0), header.readUInt32BE(4)];
  if (width * height === 0 || width * height > limitPixels) {
    throw new BadInputError(
      `${name} has ${width} × ${height} pixels (limit 1 to ${limitPixels / 1e6} million). ` +
        'Save it at another size.',
    );
  }
  const rowBytes = 1 + Math.ceil((width * header[8] * channelsOfColourType[header[9]]) / 8);
  const packed = Buffer.concat(chunks.flatMap(({ type, body }) => (type === 'IDAT' ? [body] : [])));
  // Interlacing adds a few bytes to each row.
  const rows = inflateSync(packed, { maxOutputLength: (rowBytes + 8) * height });
  if (rows.length < rowBytes * height) throw new Error('rows are missing');
  return bytes.subarray(0, at);
}
