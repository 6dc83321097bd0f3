/** Envelope spectra against time, for every run of neighbouring bands, in memory that does not grow. */
import { BadInputError } from '@siglab/core';
import { meanOf } from '../spectra/summaries.ts';
import { type Bins, copyBins, zeroBins } from '../spectra/bins.ts';
import { inverseRealFft, mirrored, powerOfTwoFrom, realFft } from '../spectra/fft.ts';
import { Framer } from '../spectra/frames.ts';
import { taperedSpectrumOf } from '../spectra/many-ffts.ts';
import { Resampler } from '../spectra/resampler.ts';
import { hann } from '../spectra/windows.ts';
import { addEnvelopes, type BandHz, bandsAt } from './band-envelopes.ts';
import { valueAt } from './propeller/lines.ts';

export interface AudioStream {
  readonly sampleRateHz: number;
  readonly channels: number;
  /** In each channel. */
  readonly samples: number;
  /** An array for each channel. */
  blocks(): Iterable<readonly Float32Array[]>;
}

export interface GramRow {
  fromSeconds: number;
  toSeconds: number;
  frames: number;
  /** For each of the gram's bands, the power summed over those frames. */
  readonly powers: Float32Array[];
}

export interface DemonGram {
  readonly binHz: number;
  readonly resolutionHz: number;
  readonly bands: readonly BandHz[];
  readonly rows: readonly GramRow[];
}

const longestFrameSeconds = 10;
const topModulationHz = 320;
const mostRows = 48;
/** Faster audio is first brought down to this. */
const highestRateHz = 2 ** 19 / longestFrameSeconds;
/** Changes of level are levelled out wholly up to the first of these, and not at all from the second. */
const swellHz = [0.35, 0.55];

export function demonGram(audio: AudioStream): DemonGram {
  const rateHz = Math.min(audio.sampleRateHz, highestRateHz);
  const samples = Math.floor((audio.samples * rateHz) / audio.sampleRateHz);
  const frameLength = Math.min(samples, Math.floor(longestFrameSeconds * rateHz));
  // Frames overlap by half, unless there are so many that it would gain nothing.
  const hops = Math.ceil((samples / frameLength - 1) * (samples > 60 * frameLength ? 1 : 2));
  const hop = hops > 0 ? Math.floor((samples - frameLength) / hops) : frameLength;

  const paddedSeconds = powerOfTwoFrom(frameLength) / rateHz;
  const envelopeLength = powerOfTwoFrom(4 * topModulationHz * paddedSeconds);
  const envelopeHz = envelopeLength / paddedSeconds;
  const window = new Float32Array(hann(Math.floor((envelopeHz * frameLength) / rateHz)));
  const fftLength = powerOfTwoFrom(0.999 * longestFrameSeconds * envelopeHz);
  const bins = Math.floor((Math.min(topModulationHz, rateHz / 5) * fftLength) / envelopeHz);

  const octaves = bandsAt(rateHz);
  const bands = octaves.flatMap(([low], i) =>
    octaves.slice(i).map(([, high]): BandHz => [low, high]),
  );
  const rows = Array.from({ length: Math.min(hops + 1, mostRows) }, () => ({
    fromSeconds: Infinity,
    toSeconds: 0,
    frames: 0,
    powers: bands.map(() => new Float32Array(bins)),
  }));

  let index = 0;
  for (const frames of framesOf(audio, rateHz, frameLength, hop)) {
    if (index > hops) continue;
    const row = rows[Math.floor((index * rows.length) / (hops + 1))];
    row.fromSeconds = Math.min(row.fromSeconds, (index * hop) / rateHz);
    row.toSeconds = (index++ * hop + frameLength) / rateHz;
    // Channels are joined as envelopes, so that no delay or reversed lead can cancel them.
    const envelopes = octaves.map(() => new Float64Array(envelopeLength));
    if (!frames.map((frame) => addEnvelopes(frame, rateHz, envelopes)).includes(true)) continue;
    const spectra = zeroBins(octaves.length, bins);
    envelopes.forEach((envelope, octave) => {
      const level = levelled(envelope.subarray(0, window.length), frameLength / rateHz);
      copyBins(taperedSpectrumOf(level, window, fftLength), spectra[octave]);
    });
    addRuns(spectra, row.powers);
    row.frames++;
  }
  return { binHz: envelopeHz / fftLength, resolutionHz: rateHz / frameLength, bands, rows };
}

/** A frame of every channel at a time. */
function* framesOf(audio: AudioStream, toHz: number, length: number, hop: number) {
  const channels = Array.from({ length: audio.channels }, () => ({
    resampler: new Resampler({ fromHz: audio.sampleRateHz, toHz, passband: 0.75 }),
    framer: new Framer(length, hop),
    centred: toHz < audio.sampleRateHz ? offsetRemover() : (block: Float32Array) => block,
  }));
  function* push(blocks: Float32Array[]) {
    const streams = channels.map(({ framer }, c) => framer.push(blocks[c]));
    for (;;) {
      const frames = streams.flatMap((stream): Float32Array[] => {
        const next = stream.next();
        return next.done ? [] : [next.value];
      });
      if (frames.length === 0) return;
      yield frames;
    }
  }
  for (const blocks of audio.blocks()) {
    if (!blocks.every((block) => Number.isFinite(meanOf(block)) || block.length === 0)) {
      throw new BadInputError('It holds samples that are NaN or infinite. Export it again.');
    }
    yield* push(channels.map(({ resampler, centred }, c) => resampler.push(centred(blocks[c]))));
  }
  yield* push(channels.map(({ resampler }) => resampler.finish()));
}

/** Takes a stream's first sample off it. Resampled, an offset would leave a rhythm of rounding errors. */
function offsetRemover() {
  let offset: number | undefined;
  return (block: Float32Array) => {
    offset ??= block.at(0);
    const centred = new Float32Array(block.length);
    for (let n = 0, first = offset ?? 0; n < block.length; n++) centred[n] = block[n] - first;
    return centred;
  };
}

/**
 * Divided by its own slow level, so that a swell puts no sidebands on the lines. It is scaled to keep
 * its mean, which is its weight in a run. In place.
 */
function levelled(envelope: Float64Array, seconds: number): Float64Array {
  const mean = meanOf(envelope);
  if (mean === 0) return envelope;
  const points = 128;
  const step = envelope.length / points;
  const amplitudes = new Float64Array(points).map((_, i) =>
    Math.sqrt(meanOf(envelope.subarray(i * step, (i + 1) * step)) / mean),
  );
  const [passHz, stopHz] = swellHz;
  const slow = realFft(mirrored(amplitudes)).map((value, i) => {
    const hz = (i >> 1) / (2 * seconds);
    return value * Math.min(Math.max((stopHz - hz) / (stopHz - passHz), 0), 1);
  });
  const level = inverseRealFft(slow, 2 * points);
  for (let n = 0; n < envelope.length; n++) {
    const amplitude = Math.max(valueAt(level, Math.max(n / step - 0.5, 0)), 0);
    envelope[n] /= amplitude * amplitude + 0.03;
  }
  return envelope;
}

/** A run's envelope is the sum of its bands', and so is its spectrum. */
function addRuns(spectra: Bins[], powers: Float32Array[]): void {
  let run = 0;
  spectra.forEach((_, first) => {
    const sum = new Float64Array(2 * powers[0].length);
    for (const { re, im } of spectra.slice(first)) {
      const power = powers[run++];
      for (let k = 0; k < power.length; k++) {
        power[k] += (sum[2 * k] += re[k]) ** 2 + (sum[2 * k + 1] += im[k]) ** 2;
      }
    }
  });
}
