import { type NdArray, type Random, zeros } from '@siglab/core';
import { drawPath, type RadioPath, transmit } from './paths.ts';
import type { RadioSignal } from './signal.ts';

export interface RadioFrames extends RadioSignal {
  /** The length of a frame, in symbols of the first source. */
  symbols: number;
  /** Total signal power over noise power in one sample. A range is drawn from for each frame. */
  snrDb: number | readonly [low: number, high: number];
}

export interface RadioBatch {
  /** [batch, samples, 2] */
  mixture: NdArray<Float32Array>;
  /** Each source as it arrives, without the noise: [batch, 2, samples, 2]. */
  sources: NdArray<Float32Array>;
  /** What was sent: [batch, 2, symbols]. The frame ends before a slower source's last ones. */
  symbols: NdArray<Int32Array>;
  /** What a receiver needs to know of each source of each frame. */
  links: RadioPath[][];
  /** Each frame's, in one complex sample. */
  noisePowers: number[];
}

/** Frames `first` to `first + count − 1` of the endless sequence that `random` fixes. */
export function radioMixtures(
  frames: RadioFrames,
  random: Random,
  first: number,
  count: number,
): RadioBatch {
  const samples = frames.symbols * frames.samplesPerSymbol;
  const mixture = zeros([count, samples, 2]);
  const sources = zeros([count, 2, samples, 2]);
  const symbols = {
    shape: [count, 2, frames.symbols],
    values: new Int32Array(count * 2 * frames.symbols),
  };
  const waveform = ({ values }: NdArray<Float32Array>, index: number) =>
    values.subarray(index * 2 * samples, (index + 1) * 2 * samples);

  const links: RadioPath[][] = [];
  const noisePowers: number[] = [];
  for (let frame = 0; frame < count; frame++) {
    const draws = random.stream(first + frame);
    const pair: RadioPath[] = [];
    const [one, other] = [2 * frame, 2 * frame + 1].map((row) => {
      const path = drawPath(frames, samples, draws, pair.at(0));
      const arriving = waveform(sources, row);
      symbols.values.set(transmit(path, frames.symbols, draws, arriving), row * frames.symbols);
      pair.push(path);
      return arriving;
    });
    const deviation = drawNoiseDeviation(frames, draws);
    addWithNoise(one, other, deviation, draws, waveform(mixture, frame));
    links.push(pair);
    noisePowers.push(2 * deviation ** 2);
  }
  return { mixture, sources, symbols, links, noisePowers };
}

function addWithNoise(
  one: Float32Array,
  other: Float32Array,
  deviation: number,
  random: Random,
  sum: Float32Array,
): void {
  for (let at = 0; at < sum.length; at++)
    sum[at] = one[at] + other[at] + deviation * random.normal();
}

/** The standard deviation of the noise in I, and in Q. The echoes' power counts as signal. */
function drawNoiseDeviation({ amplitudes, snrDb, echoDb }: RadioFrames, random: Random): number {
  const [low, high] = typeof snrDb === 'number' ? [snrDb, snrDb] : snrDb;
  const withEchoes = Math.hypot(1, 10 ** ((echoDb ?? -Infinity) / 20));
  const signal = withEchoes * Math.hypot(...amplitudes);
  return (signal / Math.SQRT2) * 10 ** (-random.uniform(low, high) / 20);
}
