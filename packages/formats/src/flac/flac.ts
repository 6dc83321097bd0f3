import { BadInputError } from '@siglab/core';
import { InputFile } from '../input-file.ts';
import type { Audio } from '../signals/signal.ts';
import { Bits } from './bits.ts';
import { decodeFrame, type StreamInfo } from './frame.ts';

interface Stream extends StreamInfo {
  readonly file: InputFile;
  /** Of the first frame. */
  readonly start: number;
  readonly mostFrameBytes: number;
  readonly sampleRateHz: number;
  /** 0 if the encoder did not know. */
  readonly statedSamples: number;
}

const mostMetadataBlocks = 1000;
const windowBytes = 2 ** 18;

const refusal = ({ path }: InputFile, cause: string) =>
  new BadInputError(`${path} ${cause}. Copy or export it again.`);

export function openFlac(path: string): Audio {
  const stream = streamOf(new InputFile(path));
  const { file, depth, channels, sampleRateHz, statedSamples } = stream;
  const samples = endOfLastFrame(stream);
  if (samples < statedSamples) {
    throw refusal(file, `is cut off after ${samples} of its ${statedSamples} samples`);
  }
  if (samples === 0) throw refusal(file, 'holds no samples');
  return {
    path,
    format: 'flac',
    sampleType: `int${depth}`,
    channels,
    samples,
    complex: false,
    sampleRateHz,
    blocks: () => framesOf(stream, samples),
  };
}

function streamOf(file: InputFile): Stream {
  // Some taggers put an ID3 tag in front, whose size has seven bits to a byte.
  const tagBytes = file.read(6, 4).reduce((size, byte) => 128 * size + byte, 0);
  const magicAt = file.text(0, 3) === 'ID3' ? 10 + tagBytes : 0;
  if (file.text(magicAt, 4) !== 'fLaC') throw refusal(file, 'is not a FLAC file');

  let start = magicAt + 4;
  for (let seen = 0, last = false; !last; seen++) {
    const header = file.read(start, 4);
    if (header.length < 4 || seen === mostMetadataBlocks) {
      throw refusal(file, 'is cut off or damaged inside its header');
    }
    last = header[0] >= 0x80;
    start += 4 + header.readUIntBE(1, 3);
  }
  if (start > file.size || start < magicAt + 42) {
    throw refusal(file, 'is cut off or damaged inside its header');
  }

  const bits = new Bits(file.read(magicAt + 8, 34));
  const fields = (...widths: number[]) => widths.map((width) => bits.unsigned(width));
  const [, mostBlockSamples, , statedFrameBytes] = fields(16, 16, 24, 24);
  const [sampleRateHz, moreChannels, moreBits, statedSamples] = fields(20, 3, 5, 36);
  if (sampleRateHz === 0) throw refusal(file, 'gives no sample rate');
  const [channels, depth] = [moreChannels + 1, moreBits + 1];
  const uncompressed = 1024 + channels * mostBlockSamples * Math.ceil((depth + 1) / 8);
  const mostFrameBytes = Math.max(statedFrameBytes, uncompressed);
  return {
    file,
    start,
    mostBlockSamples,
    mostFrameBytes,
    channels,
    depth,
    sampleRateHz,
    statedSamples,
  };
}

/** Each frame knows its place in time, so the last sound one tells the length. */
function endOfLastFrame(stream: Stream): number {
  const { file, start, mostFrameBytes } = stream;
  const bits = new Bits(file.read(Math.max(start, file.size - 2 * mostFrameBytes), Infinity));
  // A false start may take long to fail, so the search has a budget.
  let bitsLeft = 8 * 16 * mostFrameBytes;
  for (let at = bits.bytes.length - 2; at >= 0 && bitsLeft > 0; at--) {
    if (bits.bytes[at] !== 0xff || bits.bytes[at + 1] >> 1 !== 0x7c) continue;
    bits.position = 8 * at;
    const frame = decodeFrame(bits, stream);
    if (frame) return frame.firstSample + frame.channels[0].length;
    bitsLeft -= bits.position - 8 * at + stream.mostBlockSamples;
  }
  return 0;
}

function* framesOf(stream: Stream, samples: number): Generator<Float32Array[]> {
  const { file, mostFrameBytes } = stream;
  for (let start = stream.start, done = 0; done < samples;) {
    const bits = new Bits(file.read(start, windowBytes + mostFrameBytes));
    while (done < samples && bits.position < 8 * windowBytes) {
      const frame = decodeFrame(bits, stream);
      if (frame?.firstSample !== done || done + frame.channels[0].length > samples) {
        throw refusal(file, `is damaged after ${done} of its ${samples} samples`);
      }
      done += frame.channels[0].length;
      yield frame.channels;
    }
    start += bits.position / 8;
  }
}
