import { crc32, deflateSync } from 'node:zlib';
import { BadInputError } from '@siglab/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodePng, encodePng } from './png.ts';

function chunk(type, body = []) {
  const bytes = Buffer.concat([
    Buffer.alloc(4),
    Buffer.from(type),
    Buffer.from(body),
    Buffer.alloc(4),
  ]);
  bytes.writeUInt32BE(body.length);
  bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
  return bytes;
}

function file({ width, height, depth = 8, colourType = 0, interlaced = false }, rows, ...extras) {
  const header = Buffer.from([...Array(8).fill(0), depth, colourType, 0, 0, Number(interlaced)]);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  const packed = deflateSync(Buffer.from(rows));
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    chunk('IHDR', header),
    ...extras,
    chunk('IDAT', packed.subarray(0, 5)),
    chunk('IDAT', packed.subarray(5)),
    chunk('IEND'),
  ]);
}

/** Unfiltered rows as the PNG specification lays them out. A pass is [x, y, x step, y step]. */
function rowsOf({ width, height, depth, interlaced }, samplesAt) {
  const passes = interlaced ? ['0088', '4088', '0448', '2044', '0224', '1022', '0112'] : ['0011'];
  const bytes = [];
  for (const [left, top, across, down] of passes.map((pass) => [...pass].map(Number))) {
    for (let y = top; y < height && left < width; y += down) {
      let bits = '';
      for (let x = left; x < width; x += across) {
        for (const sample of samplesAt(y * width + x))
          bits += sample.toString(2).padStart(depth, '0');
      }
      bytes.push(0, ...bits.match(/.{1,8}/g).map((byte) => parseInt(byte.padEnd(8, '0'), 2)));
    }
  }
  return bytes;
}

const entry = (index) => [index, 255 - index, (7 * index) % 256, (3 * index) % 256];
const colourTypes = [
  { colourType: 0, channels: 1, depths: [1, 2, 4, 8, 16], rgba: ([v], peak) => [v, v, v, peak] },
  { colourType: 2, channels: 3, depths: [8, 16], rgba: (rgb, peak) => [...rgb, peak] },
  { colourType: 3, channels: 1, depths: [1, 2, 4, 8], rgba: ([index]) => entry(index) },
  { colourType: 4, channels: 2, depths: [8, 16], rgba: ([v, alpha]) => [v, v, v, alpha] },
  { colourType: 6, channels: 4, depths: [8, 16], rgba: (samples) => samples },
];
const forms = colourTypes.flatMap((type) => type.depths.map((depth) => ({ ...type, depth })));

test.each(forms)('reads colour type $colourType at $depth bits', (form) => {
  const side = fc.integer({ min: 1, max: 11 });
  const shapes = fc.record({ width: side, height: side, interlaced: fc.boolean() });
  const draws = fc.array(fc.nat(2 ** form.depth - 1), { minLength: 4 * 11 * 11 });
  const indexed = form.colourType === 3;
  const entries = Array.from({ length: indexed ? 2 ** form.depth : 0 }, (_, at) => entry(at));
  const palette = [
    chunk(
      'PLTE',
      entries.flatMap((colour) => colour.slice(0, 3)),
    ),
    chunk(
      'tRNS',
      entries.map((colour) => colour[3]),
    ),
  ];
  const property = fc.property(shapes, draws, (shape, samples) => {
    const samplesAt = (pixel) => samples.slice(4 * pixel, 4 * pixel + form.channels);
    const header = { ...form, ...shape };
    const bytes = file(header, rowsOf(header, samplesAt), ...(indexed ? palette : []));
    const { width, height, rgba, peak } = decodePng(bytes, 'a.png');
    expect([width, height, peak]).toEqual([
      shape.width,
      shape.height,
      indexed ? 255 : 2 ** form.depth - 1,
    ]);
    const pixels = Array.from({ length: width * height }, (_, at) =>
      form.rgba(samplesAt(at), peak),
    );
    expect(Array.from(rgba)).toEqual(pixels.flat());
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});

const sound = file({ width: 2, height: 2 }, [0, 10, 20, 0, 30, 40]);

test('ignores bytes after the end mark', () => {
  expect(decodePng(Buffer.concat([sound, Buffer.from('\n')]), 'a.png').rgba[12]).toBe(40);
});

test('writes the nearest grey level, and clips', () => {
  const values = Float32Array.of(-1, 0.2, 0.499, 0.999, 2, 0);
  const { width, height, rgba } = decodePng(Buffer.from(encodePng({ shape: [2, 3], values })), '');
  expect([width, height]).toEqual([3, 2]);
  expect(Array.from(rgba).filter((_, at) => at % 4 === 0)).toEqual([0, 51, 127, 255, 255, 0]);
});

test.each([
  ['a JPEG', Buffer.from('ffd8ffe000104a464946', 'hex'), /a\.png is not a PNG/],
  ['an absurd size', file({ width: 2e9, height: 2e9 }, [0]), /a\.png has 2000000000 × .*limit/],
  ['missing rows', file({ width: 2, height: 3 }, [0, 10, 20]), /a\.png .*rows are missing/],
  ['surplus rows', file({ width: 2, height: 2, interlaced: true }, Buffer.alloc(1e6)), /damaged/],
])('refuses %s', (_, bytes, message) => {
  expect(() => decodePng(bytes, 'a.png')).toThrow(message);
});

test('refuses a file that is cut or changed at any byte', () => {
  for (let at = 0; at < sound.length; at++) {
    const changed = Buffer.from(sound.map((byte, index) => (index === at ? byte ^ 0x10 : byte)));
    expect(() => decodePng(sound.subarray(0, at), 'a.png')).toThrow(BadInputError);
    expect(() => decodePng(changed, 'a.png')).toThrow(BadInputError);
  }
});
