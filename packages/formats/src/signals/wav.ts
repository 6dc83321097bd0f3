import { BadInputError } from '@siglab/core';
import { InputFile } from '../input-file.ts';
import { bytesOf, describeNumbers, numberType, widthOf } from '../numbers.ts';
import { type Audio, interleave, interleavedBlocks } from './signal.ts';

export const wavMagic = /^(RIFF|RIFX|RF64|BW64)/;

const [pcm, float, extensible] = [1, 3, 0xfffe];
const mostChunks = 1000;
/** A program that writes to a pipe cannot go back to state sizes, and leaves these. */
const openEndedSizes = [0x7ffff000, 0x7fffffff, 0x80000000, 0xffffffff];

export function openWav(path: string): Audio {
  const file = new InputFile(path);
  const refusal = (cause: string, remedy = 'Copy or export it again') =>
    new BadInputError(`${path} ${cause}. ${remedy}.`);
  if (!wavMagic.test(file.text(0, 4)) || file.text(8, 4) !== 'WAVE') {
    throw refusal('is not a WAV file');
  }
  const bigEndian = file.text(0, 4) === 'RIFX';
  const integerAt = (start: number, width: number) => {
    const bytes = file.read(start, width);
    if (bytes.length < width) throw refusal('is cut off inside its header');
    return (bigEndian ? bytes : bytes.reverse()).reduce((value, byte) => 256 * value + byte, 0);
  };

  const chunks = new Map<string, { start: number; size: number }>();
  for (let at = 12, seen = 0; at + 8 <= file.size && seen < mostChunks; seen++) {
    const [name, longSizes] = [file.text(at, 4), chunks.get('ds64')];
    const size =
      name === 'data' && longSizes ? integerAt(longSizes.start + 8, 8) : integerAt(at + 4, 4);
    chunks.set(name, { start: at + 8, size });
    if (chunks.has('fmt ') && chunks.has('data')) break;
    at += 8 + size + (size % 2);
  }
  const [format, data] = [chunks.get('fmt '), chunks.get('data')];
  if (!format || !data) {
    throw refusal(`is cut off or damaged: it has no ${format ? 'data' : 'format'} chunk`);
  }

  const field = (offset: number, width: number) => integerAt(format.start + offset, width);
  const [channels, sampleRateHz, frameBytes] = [field(2, 2), field(4, 4), field(12, 2)];
  const encoding = field(0, 2) === extensible ? field(24, 4) : field(0, 2);
  if (encoding !== pcm && encoding !== float) {
    throw refusal(`is compressed (WAV encoding ${encoding})`, 'Export it as PCM, float or FLAC');
  }
  // Fewer bits, such as 12 or 20, sit at the top of their bytes, so the scale is that of the bytes.
  const bits = (8 * frameBytes) / channels;
  const type = numberType(encoding === float ? 'f' : bits === 8 ? 'u' : 'i', bits, bigEndian);
  if (!type || sampleRateHz === 0 || field(14, 2) > bits) {
    throw refusal(
      `has a damaged header: ${channels} channels of ${field(14, 2)} bits in ${frameBytes} ` +
        `bytes, at ${sampleRateHz} Hz`,
    );
  }

  const held = file.size - data.start;
  const statedEnd = integerAt(4, 4) + 8;
  // A recorder that lost power leaves the sizes of an empty file.
  const unfinished = data.size === 0 && statedEnd <= data.start;
  const openEnded = openEndedSizes.includes(data.size) && statedEnd >= openEndedSizes[0];
  // Some recorders run on past 4 GiB, and let the size wrap round.
  const wrapped = 2 ** 32 * Math.max(0, Math.floor((held - data.size) / 2 ** 32));
  const dataBytes = unfinished || openEnded ? held : data.size + wrapped;
  const samples = Math.floor(dataBytes / frameBytes);
  if (dataBytes > held) {
    throw refusal(`is cut off after ${Math.floor(held / frameBytes)} of its ${samples} samples`);
  }
  if (samples === 0) throw refusal('holds no samples');

  const stored = { file, start: data.start, count: samples * channels, type };
  return {
    path,
    format: 'wav',
    sampleType: describeNumbers(type),
    channels,
    samples,
    complex: false,
    sampleRateHz,
    blocks: () => interleavedBlocks(stored, { channels, complex: false }),
  };
}

export interface NewWav {
  /** Of one length. Integer types clip at ±1. */
  readonly channels: readonly Float32Array[];
  readonly sampleRateHz: number;
  /** float32 by default. */
  readonly type?: 'int16' | 'int24' | 'int32' | 'float32';
}

export function encodeWav({ channels, sampleRateHz, type = 'float32' }: NewWav): Uint8Array {
  const width = widthOf({ name: type, bigEndian: false });
  const values = interleave(channels);
  const data = type === 'float32' ? bytesOf(values) : quantised(values, width);
  const padding = Buffer.alloc(data.length % 2);
  const header = Buffer.alloc(44);
  header.write('RIFF....WAVEfmt ');
  header.writeUInt32LE(36 + data.length + padding.length, 4);
  header.writeUInt32LE(16, 16);
  header.writeUInt16LE(type === 'float32' ? float : pcm, 20);
  header.writeUInt16LE(channels.length, 22);
  header.writeUInt32LE(sampleRateHz, 24);
  header.writeUInt32LE(sampleRateHz * channels.length * width, 28);
  header.writeUInt16LE(channels.length * width, 32);
  header.writeUInt16LE(8 * width, 34);
  header.write('data', 36);
  header.writeUInt32LE(data.length, 40);
  return Buffer.concat([header, data, padding]);
}

function quantised(values: Float32Array, width: number): Buffer {
  const bytes = Buffer.alloc(values.length * width);
  const peak = 2 ** (8 * width - 1);
  values.forEach((value, at) => {
    const level = Math.max(-peak, Math.min(peak - 1, Math.round(value * peak)));
    bytes.writeIntLE(level, at * width, width);
  });
  return bytes;
}
