import { type NdArray, type Random, zeros } from '@siglab/core';
import { constellations, type Link, modulate, modulations, pulseReach } from '@siglab/dsp';
import { z } from 'zod';

const amplitude = z.number().min(1e-3).max(1e3);

/** The two co-frequency sources of Ma et al., eq. 1 and 2. */
export const radioSignalSchema = z.strictObject({
  modulations: z
    .tuple([z.enum(modulations), z.enum(modulations)])
    .default(['QPSK', 'QPSK'])
    .describe('one for each source'),
  amplitudes: z.tuple([amplitude, amplitude]).default([1, 0.8]).describe('one for each source'),
  protocol: z
    .enum(['fixed', 'blind'])
    .default('fixed')
    .describe('one channel for all frames, or one drawn for each frame'),
  samplesPerSymbol: z.int().min(2).max(64).default(8).describe('of both sources'),
  rollOff: z.number().min(0.2).max(1).default(0.35).describe('of the root-raised-cosine pulse'),
});
export type RadioSignal = z.infer<typeof radioSignalSchema>;

export interface RadioFrames extends RadioSignal {
  /** The length of a frame. */
  symbols: number;
  /** Total signal power over noise power in one sample. A range is drawn from for each frame. */
  snrDb: number | readonly [low: number, high: number];
}

export interface RadioBatch {
  /** [batch, samples, 2] */
  mixture: NdArray<Float32Array>;
  /** Each source as it arrives, without the noise: [batch, 2, samples, 2]. */
  sources: NdArray<Float32Array>;
  /** What was sent: [batch, 2, symbols]. */
  symbols: NdArray<Int32Array>;
  /** What a receiver needs to know of each source of each frame. */
  links: Link[][];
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
  const sent = new Int32Array(count * 2 * frames.symbols);
  const waveform = ({ values }: NdArray<Float32Array>, index: number) =>
    values.subarray(index * 2 * samples, (index + 1) * 2 * samples);

  const links = Array.from({ length: count }, (_, frame) => {
    const draws = random.stream(first + frame);
    const pair = [0, 1].map((source) => {
      const link = drawLink(frames, source, draws);
      const symbols = drawSymbols(frames, link, draws);
      modulate(symbols, link, waveform(sources, 2 * frame + source));
      sent.set(symbols.subarray(pulseReach, -pulseReach), (2 * frame + source) * frames.symbols);
      return link;
    });
    const [one, other] = [waveform(sources, 2 * frame), waveform(sources, 2 * frame + 1)];
    const noisy = waveform(mixture, frame);
    const deviation = drawNoiseDeviation(frames, draws);
    for (let at = 0; at < noisy.length; at++) {
      noisy[at] = one[at] + other[at] + deviation * draws.normal();
    }
    return pair;
  });
  return { mixture, sources, symbols: { shape: [count, 2, frames.symbols], values: sent }, links };
}

const fixedChannels = [
  { delaySymbols: 0, phaseRadians: 0, offsetCyclesPerSymbol: 0 },
  { delaySymbols: 0.375, phaseRadians: 0.6, offsetCyclesPerSymbol: 0 },
];

function drawLink(signal: RadioSignal, source: number, random: Random): Link {
  const path =
    signal.protocol === 'fixed'
      ? fixedChannels[source]
      : {
          delaySymbols: random.uniform(),
          phaseRadians: random.uniform(-Math.PI, Math.PI),
          offsetCyclesPerSymbol: random.uniform(-0.001, 0.001),
        };
  return {
    modulation: signal.modulations[source],
    samplesPerSymbol: signal.samplesPerSymbol,
    rollOff: signal.rollOff,
    channel: { amplitude: signal.amplitudes[source], ...path },
  };
}

/** The frame's symbols, with those on either side whose pulses reach into it. */
function drawSymbols({ symbols }: RadioFrames, link: Link, random: Random): Int32Array {
  const alphabet = 2 ** constellations[link.modulation].bitsPerSymbol;
  return new Int32Array(symbols + 2 * pulseReach).map(() => random.integer(alphabet));
}

/** The standard deviation of the noise in I, and in Q. */
function drawNoiseDeviation({ amplitudes, snrDb }: RadioFrames, random: Random): number {
  const [low, high] = typeof snrDb === 'number' ? [snrDb, snrDb] : snrDb;
  return (Math.hypot(...amplitudes) / Math.SQRT2) * 10 ** (-random.uniform(low, high) / 20);
}
