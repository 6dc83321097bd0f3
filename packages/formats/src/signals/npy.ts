import { BadInputError, sizeOf } from '@siglab/core';
import { describeNpyValues, openNpy } from '../npy.ts';
import { blockValues, decodeNumbers, widthOf } from '../numbers.ts';
import { interleavedBlocks, mostChannels, type Signal } from './signal.ts';

/** Time runs along the last axis, except in a tall array of one or two columns. */
export function npyExtents(shape: readonly number[]) {
  const inColumns = shape.length === 2 && shape[1] <= 2 && shape[0] > shape[1];
  const samples = inColumns ? shape[0] : (shape.at(-1) ?? 1);
  return { channels: sizeOf(shape) / samples, samples, inColumns };
}

export function openNpySignal(path: string): Signal {
  const npy = openNpy(path);
  const { file, start, type, shape, complex } = npy;
  const { channels, samples, inColumns } = npyExtents(shape);
  if (shape.length > 2 || channels > mostChannels) {
    throw new BadInputError(
      `${path} has the shape (${shape.join(', ')}). Save a signal as (samples), or as ` +
        `(channels, samples) with at most ${mostChannels} channels.`,
    );
  }
  function* channelAfterChannel() {
    const sampleBytes = widthOf(type) * (complex ? 2 : 1);
    const step = Math.max(256, Math.ceil(blockValues / channels));
    for (let at = 0; at < samples; at += step) {
      const length = Math.min(step, samples - at) * sampleBytes;
      yield Array.from({ length: channels }, (_, channel) =>
        decodeNumbers(file.read(start + (channel * samples + at) * sampleBytes, length), type),
      );
    }
  }
  return {
    path,
    format: 'npy',
    sampleType: describeNpyValues(npy),
    channels,
    samples,
    complex,
    sampleRateHz: undefined,
    blocks:
      inColumns === npy.fortranOrder
        ? channelAfterChannel
        : () => interleavedBlocks(npy, { channels, complex }, decodeNumbers),
  };
}
