import { BadInputError, type NdArray } from '@siglab/core';
import { powerSpectrum, threeHalvesSpectrum } from '../spectra/averages.ts';
import { meanOf, medianOf } from '../spectra/summaries.ts';
import { runOf } from '../spectra/bins.ts';
import { Framer } from '../spectra/frames.ts';
import { spectrumOf } from '../spectra/many-ffts.ts';
import { envelopeOf } from './envelope.ts';
import { type ShipFeatureSettings, shipFeatureShape } from './feature-settings.ts';
import { atModerateLevel } from './level.ts';
import { logMel } from './log-mel.ts';
import { type Band, splitters } from './modes.ts';

export interface MonoAudio {
  readonly sampleRateHz: number;
  readonly blocks: AsyncIterable<Float32Array> | Iterable<Float32Array>;
}

/** [segments, bins, channels] for back-to-back segments. Silent ones and a last part are left out. */
export async function shipFeatures(
  { sampleRateHz, blocks }: MonoAudio,
  settings: ShipFeatureSettings,
): Promise<NdArray<Float32Array>> {
  checkBand(sampleRateHz, settings);
  const { segmentSeconds } = settings;
  const segmentLength = Math.round(segmentSeconds * sampleRateHz);
  const framer = new Framer(segmentLength);
  const features: Float32Array[] = [];
  let samples = 0;
  for await (const block of blocks) {
    samples += block.length;
    for (const segment of framer.push(block)) {
      const band = bandOf(segment, settings);
      if (band) features.push(interleaved(channelsOf(band, settings)));
    }
  }
  if (samples < segmentLength) {
    const seconds = Math.floor((100 * samples) / sampleRateHz) / 100;
    throw new BadInputError(
      `It lasts ${seconds} s, and one segment needs ${segmentSeconds} s. Use a longer recording.`,
    );
  }
  if (features.length === 0) {
    throw new BadInputError(
      `It is silent from ${settings.lowHz} to ${settings.highHz} Hz. Check the recording.`,
    );
  }
  const values = new Float32Array(features.length * features[0].length);
  features.forEach((feature, i) => values.set(feature, i * feature.length));
  return { shape: [features.length, ...shipFeatureShape(settings)], values };
}

function checkBand(sampleRateHz: number, settings: ShipFeatureSettings): void {
  const { lowHz, highHz, maxModulationHz } = settings;
  if (highHz - lowHz < 2 * maxModulationHz) {
    throw new BadInputError(
      `A band from ${lowHz} to ${highHz} Hz is too narrow for modulation up to ` +
        `${maxModulationHz} Hz. Make highHz at least ${lowHz + 2 * maxModulationHz}.`,
    );
  }
  if (sampleRateHz < 2 * highHz) {
    throw new BadInputError(
      `At ${sampleRateHz} Hz it holds nothing above ${sampleRateHz / 2} Hz, and the features ` +
        `reach ${highHz} Hz. Use audio sampled at ${2 * highHz} Hz or more.`,
    );
  }
}

/** Bins are 1 / segmentSeconds apart at any sample rate, so nothing needs resampling. */
function bandOf(segment: Float32Array, settings: ShipFeatureSettings): Band | undefined {
  const { lowHz, highHz, segmentSeconds } = settings;
  const [firstBin, endBin] = [lowHz, highHz].map((hz) => Math.ceil(hz * segmentSeconds));
  // An error in float32 can move an extremum, and sifting spreads that.
  const type = settings.decomposition === 'emd' ? 'float64' : 'float32';
  const whole = spectrumOf(
    atModerateLevel(segment),
    Math.min(endBin, (segment.length >> 1) + 1),
    type,
  );
  const power = whole.power.subarray(firstBin);
  const level = meanOf(power);
  if (!Number.isFinite(level)) {
    throw new BadInputError('It holds samples that are NaN or infinite. Export it again.');
  }
  return level > 0 ? { ...runOf(whole, firstBin), power, firstBin } : undefined;
}

function channelsOf(band: Band, settings: ShipFeatureSettings): Float64Array[] {
  const { kind, decomposition, segmentSeconds, maxModulationHz, bins } = settings;
  if (kind === 'logMel') return [logMel(band.power, settings)];
  const length = Math.round(4 * maxModulationHz * segmentSeconds);
  const framing = { frameLength: Math.min(length, 4 * bins), fftLength: 4 * bins };
  const envelopes = Array.from(splitters[decomposition](band, settings), (it) =>
    envelopeOf(it, length),
  );
  const spectra = {
    demon: [powerSpectrum],
    threeHalves: [threeHalvesSpectrum],
    fused: [powerSpectrum, threeHalvesSpectrum],
  }[kind];
  return spectra.flatMap((average) =>
    envelopes.map((envelope) =>
      normalised(average(envelope, framing, { threads: 1 }).subarray(1, bins + 1)),
    ),
  );
}

/** log(1 + x / median), which no gain moves. In place. */
function normalised(spectrum: Float64Array): Float64Array {
  const floor = Math.max(medianOf(spectrum), 1e-6 * meanOf(spectrum));
  if (floor > 0)
    for (let k = 0; k < spectrum.length; k++) spectrum[k] = Math.log1p(spectrum[k] / floor);
  return spectrum;
}

function interleaved(channels: Float64Array[]): Float32Array {
  const values = new Float32Array(channels.length * channels[0].length);
  channels.forEach((channel, c) => {
    for (let i = 0; i < channel.length; i++) values[i * channels.length + c] = channel[i];
  });
  return values;
}
