/** An array as a small picture, whatever its own size. */
import { crc32 } from 'node:zlib';
import type { NdArray } from '@siglab/core';
import { encodePng } from '@siglab/formats';

export interface Reduction {
  /** The most pixels. */
  width: number;
  height: number;
  transposed?: boolean;
  /** Keeps each pixel's largest swing, where a mean would cancel a wave out. */
  signed?: boolean;
}

/** [y, x], with NaN where a pixel has no finite sample. */
export function reduced({ shape, values }: NdArray, reduction: Reduction): NdArray<Float32Array> {
  const { transposed, signed } = reduction;
  const [rows, columns] = transposed ? [shape[1], shape[0]] : shape;
  const [height, width] = [Math.min(rows, reduction.height), Math.min(columns, reduction.width)];
  const offsets = (count: number, pixels: number, stride: number) =>
    Int32Array.from(
      { length: count },
      (_, at) => stride * Math.floor(((at + 0.5) * pixels) / count),
    );
  const [down, across] = [offsets(rows, height, width), offsets(columns, width, 1)];
  const [outer, inner] = transposed ? [across, down] : [down, across];
  const [pixels, counts] = [new Float32Array(height * width), new Int32Array(height * width)];
  for (let line = 0; line < outer.length; line++) {
    for (let at = 0; at < inner.length; at++) {
      const value = values[line * inner.length + at];
      const pixel = outer[line] + inner[at];
      if (!Number.isFinite(value)) continue;
      counts[pixel]++;
      if (!signed) pixels[pixel] += (value - pixels[pixel]) / counts[pixel];
      else if (Math.abs(value) > Math.abs(pixels[pixel])) pixels[pixel] = value;
    }
  }
  return { shape: [height, width], values: pixels.map((value, at) => (counts[at] ? value : NaN)) };
}

const absent = [150, 150, 150];

/** The address of a PNG whose colours, each [red, green, blue], run from `low` to `high`. */
export function coloured(
  { shape, values }: NdArray<Float32Array>,
  [low, high]: number[],
  colours: number[][],
): string {
  const last = colours.length - 1;
  const levelOf = (value: number) =>
    Number.isNaN(value)
      ? last + 1
      : Math.round(last * Math.min(1, Math.max(0, (value - low) / (high - low))));
  const grey = encodePng({ shape, values: values.map((value) => levelOf(value) / 255) });
  return addressOf(withPalette(Buffer.from(grey), [...colours, absent]));
}

export function addressOf(png: Uint8Array): string {
  return `data:image/png;base64,${Buffer.from(png).toString('base64')}`;
}

/** A third the size of full colour. The PNG library reads palettes, but writes none. */
function withPalette(grey: Buffer, colours: number[][]): Buffer {
  const [signatureEnd, headerEnd, colourTypeAt, indexed] = [8, 33, 9, 3];
  const header = grey.subarray(signatureEnd + 8, headerEnd - 4).with(colourTypeAt, indexed);
  const chunks = [chunk('IHDR', header), chunk('PLTE', Buffer.from(colours.flat()))];
  return Buffer.concat([grey.subarray(0, signatureEnd), ...chunks, grey.subarray(headerEnd)]);
}

function chunk(type: string, body: Uint8Array): Buffer {
  const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type), body, Buffer.alloc(4)]);
  bytes.writeUInt32BE(body.length);
  bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
  return bytes;
}

/** Browsers blur a coarse image whatever its attribute says. The PNG renderer skips this rule. */
export const sharpCells =
  '@media all { [image-rendering=optimizeSpeed] { image-rendering: pixelated; } }';
