import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { BadInputError, digestOf, Random } from '@siglab/core';
import type { MonoAudio, ShipFeatureSettings } from '@siglab/dsp';
import { type Audio, openAudio } from '@siglab/formats';
import { cacheEntry } from './cache.ts';
import type { Pass } from './fleet.ts';
import { type Clip, passingShip } from './radiated-noise.ts';

/** Audio that has been checked. It is plain data, so it can be sent to another process. */
export interface Sound {
  /** Of its samples, whatever the file is called. */
  digest: string;
  seconds: number;
  source: { path: string } | { pass: Pass; clip: Clip };
}

export type Needs = Pick<ShipFeatureSettings, 'segmentSeconds' | 'highHz'>;

export function generatedSound(pass: Pass, clip: Clip): Sound {
  return { digest: digestOf([pass, clip]), seconds: clip.seconds, source: { pass, clip } };
}

/** The sound in a WAV or FLAC file, or else a sentence that names the file and its fault. */
export function examine(path: string, { segmentSeconds, highHz }: Needs): Sound | string {
  try {
    const audio = openAudio(path);
    const { sampleRateHz, samples } = audio;
    const seconds = samples / sampleRateHz;
    if (samples < Math.round(segmentSeconds * sampleRateHz)) {
      return `${path} is too short: it lasts ${Math.floor(100 * seconds) / 100} s, and one segment needs ${segmentSeconds} s. Use a longer recording.`;
    }
    if (sampleRateHz < 2 * highHz) {
      return `${path} lacks the band: at ${sampleRateHz} Hz it holds nothing above ${sampleRateHz / 2} Hz, and the features reach ${highHz} Hz. Use audio sampled at ${2 * highHz} Hz or more, or train with a lower features.highHz.`;
    }
    return { digest: digestOfSamples(audio, segmentSeconds), seconds, source: { path } };
  } catch (error) {
    if (error instanceof BadInputError) return error.message;
    throw error;
  }
}

/** The mean of the channels, a block at a time. */
export function listen({ source, digest }: Sound): MonoAudio & { blocks: Iterable<Float32Array> } {
  if ('path' in source) {
    const audio = openAudio(source.path);
    return { sampleRateHz: audio.sampleRateHz, blocks: monoBlocks(audio) };
  }
  const samples = passingShip(source.pass, source.clip, Random.fromSeed(0).stream(digest));
  return { sampleRateHz: source.clip.sampleRateHz, blocks: [samples] };
}

/** Reads all of the file, unless it has been found sound before and is unchanged. */
function digestOfSamples(audio: Audio, segmentSeconds: number): string {
  const { path, sampleRateHz, samples } = audio;
  const { size, mtimeMs, ctimeMs } = statSync(path);
  const entry = cacheEntry([resolve(path), size, mtimeMs, ctimeMs, segmentSeconds]);
  const known = entry.read();
  if (known) return known.toString();

  const hash = createHash('sha256').update(`${sampleRateHz} Hz`);
  let unread = samples - (samples % Math.round(segmentSeconds * sampleRateHz));
  let [lowest, highest] = [Infinity, -Infinity];
  for (const block of monoBlocks(audio)) {
    hash.update(block);
    for (let at = 0; at < Math.min(block.length, unread); at++) {
      lowest = Math.min(lowest, block[at]);
      highest = Math.max(highest, block[at]);
    }
    unread -= block.length;
  }
  if (!Number.isFinite(highest - lowest)) {
    throw new BadInputError(`${path} holds samples that are NaN or infinite. Export it again.`);
  }
  if (highest === lowest) {
    const mixed = audio.channels > 1 ? ', once its channels are mixed' : '';
    throw new BadInputError(`${path} is silent${mixed}. Check the recording, or leave it out.`);
  }
  const digest = hash.digest('hex');
  entry.write(Buffer.from(digest));
  return digest;
}

function* monoBlocks(audio: Audio): Generator<Float32Array> {
  for (const [sum, ...others] of audio.blocks()) {
    for (const other of others) for (let at = 0; at < sum.length; at++) sum[at] += other[at];
    yield others.length > 0 ? sum.map((sample) => sample / audio.channels) : sum;
  }
}
