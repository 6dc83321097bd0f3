import { BadInputError } from '@siglab/core';
import { checkFitsInMemory } from '../input-file.ts';
import { blockValues, decodeFullScale, numberBlocks, type StoredNumbers } from '../numbers.ts';

/** A recording whose header has been checked, and whose samples are read on demand. */
export interface Signal {
  readonly path: string;
  readonly format: 'wav' | 'flac' | 'sigmf' | 'raw' | 'npy';
  /** As the format names it. */
  readonly sampleType: string;
  readonly channels: number;
  /** In each channel. A complex sample counts once. */
  readonly samples: number;
  readonly complex: boolean;
  readonly sampleRateHz: number | undefined;
  /** The stretches of a SigMF recording. There may be a gap or a new tuning before each. */
  readonly captures?: readonly Capture[];
  /**
   * The recording from its start, at each call, as one fresh array for each channel. I and Q
   * alternate in a complex one. Integers are scaled to ±1, except in NPY. Blocks vary in length.
   */
  blocks(): Generator<Float32Array[]>;
}

export interface Capture {
  readonly startSample: number;
  readonly frequencyHz: number | undefined;
}

export type Audio = Signal & { readonly sampleRateHz: number };

export const mostChannels = 65_535;

/** Each channel whole, for a short recording. */
export function readChannels(signal: Signal): Float32Array[] {
  const length = signal.samples * (signal.complex ? 2 : 1);
  checkFitsInMemory(signal.path, signal.channels * length);
  const channels = Array.from({ length: signal.channels }, () => new Float32Array(length));
  let at = 0;
  for (const block of signal.blocks()) {
    block.forEach((values, channel) => channels[channel].set(values, at));
    at += block[0].length;
  }
  return channels;
}

/** Two real channels as the I and Q of one complex channel. */
export function asIq(signal: Signal): Signal {
  if (signal.complex) return signal;
  if (signal.channels !== 2) {
    throw new BadInputError(
      `${signal.path} has ${signal.channels} real channel${signal.channels > 1 ? 's' : ''}. ` +
        'I/Q takes two, or complex samples.',
    );
  }
  function* blocks() {
    for (const block of signal.blocks()) yield [interleave(block)];
  }
  return { ...signal, channels: 1, complex: true, blocks };
}

export function interleave(channels: readonly Float32Array[]): Float32Array {
  const values = new Float32Array(channels.length * channels[0].length);
  channels.forEach((channel, first) => {
    for (let at = 0; at < channel.length; at++) values[first + at * channels.length] = channel[at];
  });
  return values;
}

/** The blocks of a file that stores one sample of each channel in turn. */
export function* interleavedBlocks(
  stored: StoredNumbers,
  { channels, complex }: Pick<Signal, 'channels' | 'complex'>,
  decode = decodeFullScale,
): Generator<Float32Array[]> {
  const parts = complex ? 2 : 1;
  const stride = channels * parts;
  for (const values of numberBlocks(stored, stride * Math.ceil(blockValues / stride), decode)) {
    yield Array.from({ length: channels }, (_, channel) => {
      if (channels === 1) return values;
      const own = new Float32Array(values.length / channels);
      for (let from = channel * parts, to = 0; to < own.length; from += stride) {
        own[to++] = values[from];
        if (complex) own[to++] = values[from + 1];
      }
      return own;
    });
  }
}
