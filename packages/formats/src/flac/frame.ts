// One frame of FLAC, by RFC 9639, section 9. Samples are float64, which holds every sum exactly.
import type { Bits } from './bits.ts';

export interface StreamInfo {
  readonly mostBlockSamples: number;
  readonly channels: number;
  readonly depth: number;
}

export interface Frame {
  readonly firstSample: number;
  /** Scaled to ±1. */
  readonly channels: Float32Array[];
}

const [leftSide, sideRight, midSide] = [8, 9, 10];
const depths = [0, 8, 12, NaN, 16, 20, 24, 32];
const fixedPredictors = [[], [1], [2, -1], [3, -3, 1], [4, -6, 4, -1]];

/** The frame at the present position, or nothing if it is damaged or cut off. */
export function decodeFrame(bits: Bits, info: StreamInfo): Frame | undefined {
  try {
    return frameAt(bits, info);
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

function ensure(sound: boolean): void {
  if (!sound) throw new RangeError('The frame is damaged');
}

function frameAt(bits: Bits, info: StreamInfo): Frame {
  const start = bits.position / 8;
  const { firstSample, samples, stereo } = headerAt(bits, info);
  ensure(crc8(bits.bytes, start, bits.position / 8) === bits.unsigned(8));

  const side = stereo === sideRight ? 0 : stereo >= leftSide ? 1 : -1;
  const channels = Array.from({ length: info.channels }, (_, channel) =>
    subframeAt(bits, samples, info.depth + (channel === side ? 1 : 0)),
  );
  const end = Math.ceil(bits.position / 8);
  bits.position = 8 * end;
  ensure(end + 2 <= bits.bytes.length && crc16(bits.bytes, start, end) === bits.unsigned(16));

  if (side >= 0) restoreStereo(stereo, channels[0], channels[1]);
  const scale = 2 ** (1 - info.depth);
  for (const values of channels) for (let at = 0; at < samples; at++) values[at] *= scale;
  return { firstSample, channels: channels.map((values) => new Float32Array(values)) };
}

function headerAt(bits: Bits, info: StreamInfo) {
  ensure(bits.unsigned(15) === 0x7ffc);
  const [variable, sizeCode, rateCode, stereo, depthCode] = [1, 4, 4, 4, 3, 1].map((count) =>
    bits.unsigned(count),
  );
  ensure((stereo < leftSide ? stereo + 1 : 2) === info.channels && stereo <= midSide);
  ensure(sizeCode > 0 && (depths[depthCode] === info.depth || depthCode === 0));

  // The frame's number is coded as UTF-8 codes a character.
  const first = bits.unsigned(8);
  const length = Math.clz32(~(first << 24));
  let number = first & (0x7f >> length);
  for (let more = 1; more < length; more++) number = 64 * number + (bits.unsigned(8) & 63);

  const samples = blockSize(bits, sizeCode);
  ensure(samples <= info.mostBlockSamples);
  // The stream's header has given the rate already.
  if (rateCode >= 12) bits.position += rateCode === 12 ? 8 : 16;
  return { firstSample: variable ? number : number * info.mostBlockSamples, samples, stereo };
}

function blockSize(bits: Bits, code: number): number {
  if (code === 1) return 192;
  if (code <= 5) return 144 << code;
  return code <= 7 ? bits.unsigned(8 * (code - 5)) + 1 : 1 << code;
}

function subframeAt(bits: Bits, samples: number, fullDepth: number): Float64Array {
  const kind = bits.unsigned(7);
  const wasted = bits.unsigned(1) ? bits.unary() + 1 : 0;
  const depth = fullDepth - wasted;
  const [constant, fixed, linear] = [kind === 0, kind >= 8 && kind <= 12, kind >= 32 && kind < 64];
  ensure(depth > 0 && (kind <= 1 || fixed || linear));

  const values = new Float64Array(samples);
  const stored = constant ? 1 : fixed ? kind - 8 : linear ? kind - 31 : samples;
  for (let at = 0; at < stored; at++) values[at] = bits.signed(depth);
  if (constant) values.fill(values[0]);
  if (fixed) predict(bits, values, fixedPredictors[stored], 0);
  if (linear) {
    const [precision, shift] = [bits.unsigned(4) + 1, bits.signed(5)];
    const weights = Array.from({ length: stored }, () => bits.signed(precision));
    predict(bits, values, weights, shift);
  }
  return wasted ? values.map((value) => value * 2 ** wasted) : values;
}

/** Reads the residuals after the first few samples, and adds each one's prediction. */
function predict(bits: Bits, values: Float64Array, taps: number[], shift: number): void {
  const order = taps.length;
  const parameterBits = 4 + bits.unsigned(2);
  const partition = values.length / 2 ** bits.unsigned(4);
  ensure(parameterBits <= 5 && Number.isInteger(partition) && partition >= order);
  for (let at = order, end = partition; end <= values.length; end += partition) {
    const parameter = bits.unsigned(parameterBits);
    if (parameter < 2 ** parameterBits - 1) while (at < end) values[at++] = bits.rice(parameter);
    else for (const width = bits.unsigned(5); at < end;) values[at++] = bits.signed(width);
  }

  const weights = Float64Array.from(taps, (tap) => tap / 2 ** shift);
  for (let at = order; at < values.length; at++) {
    let sum = 0;
    for (let back = order; back > 0; back--) sum += weights[back - 1] * values[at - back];
    values[at] += Math.floor(sum);
  }
}

function restoreStereo(stereo: number, first: Float64Array, second: Float64Array): void {
  for (let at = 0; at < first.length; at++) {
    if (stereo === sideRight) first[at] += second[at];
    if (stereo === midSide) first[at] += Math.ceil(second[at] / 2);
    if (stereo !== sideRight) second[at] = first[at] - second[at];
  }
}

function checksum(width: number, polynomial: number) {
  const mask = 2 ** width - 1;
  const table = Int32Array.from({ length: 256 }, (_, byte) => {
    let sum = byte << (width - 8);
    for (let bit = 0; bit < 8; bit++)
      sum = ((sum << 1) ^ (sum >> (width - 1) ? polynomial : 0)) & mask;
    return sum;
  });
  return (bytes: Uint8Array, start: number, end: number) => {
    let sum = 0;
    for (let at = start; at < end; at++) {
      sum = ((sum << 8) ^ table[(sum >> (width - 8)) ^ bytes[at]]) & mask;
    }
    return sum;
  };
}

const crc8 = checksum(8, 0x07);
const crc16 = checksum(16, 0x8005);
