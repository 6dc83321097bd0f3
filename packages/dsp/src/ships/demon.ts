import { BadInputError } from '@siglab/core';
import type { BandHz } from './band-envelopes.ts';
import { type AudioStream, type DemonGram, demonGram, type GramRow } from './demon-gram.ts';
import { cluesOf } from './propeller/clues.ts';
import { estimatePropeller, type Propeller } from './propeller/estimate.ts';
import { clarityOf, type EnvelopeSpectrum } from './propeller/lines.ts';

export interface DemonAnalysis {
  readonly propeller: Propeller | undefined;
  /** The band of the audio whose envelope shows the clearest lines. */
  readonly bandHz: BandHz;
  /** The stretch that gave the answer: all of the audio, unless only a part has one. */
  readonly fromSeconds: number;
  readonly toSeconds: number;
  /** Of that band and stretch. */
  readonly spectrum: EnvelopeSpectrum;
  /** That band's spectrum through all of the audio. A silent row is zeros. */
  readonly rows: readonly { readonly seconds: number; readonly power: Float32Array }[];
}

/** The clearest of up to 28 bands is picked, and real noise is less tame than Gaussian noise. */
export const demonLooks = 1000;

const limits = { leastSeconds: 2, leastRateHz: 1000, mostRateHz: 2e6, mostChannels: 64 };

/** Seeks a propeller's rhythm in the envelope of some audio. */
export function analyseDemon(audio: AudioStream): DemonAnalysis {
  checkAudio(audio);
  const gram = demonGram(audio);
  const heard = gram.rows.filter(({ frames }) => frames > 0);
  if (heard.length === 0) {
    throw new BadInputError(
      'It is silent above 50 Hz, but for any pure tones. Check the recording.',
    );
  }
  const whole = analyse(gram, [heard], 1);
  if (whole.propeller) return whole;
  // A ship may be near for only a while, or change its speed.
  for (const parts of [4, 16].filter((count) => heard.length >= 2 * count)) {
    const edge = (part: number) => Math.round((part * heard.length) / parts);
    const stretches = Array.from({ length: parts }, (_, i) => heard.slice(edge(i), edge(i + 1)));
    const best = analyse(gram, stretches, parts);
    if (best.propeller) return best;
  }
  return whole;
}

function analyse(gram: DemonGram, stretches: GramRow[][], parts: number): DemonAnalysis {
  const { binHz, resolutionHz, bands } = gram;
  const views = stretches.flatMap((rows) =>
    bands.map((_, band) => {
      const power = new Float64Array(rows[0].powers[band].length);
      for (const { powers } of rows) powers[band].forEach((value, k) => (power[k] += value));
      // Frames that overlap by more than half count for less than one each.
      const seconds = rows[rows.length - 1].toSeconds - rows[0].fromSeconds;
      const count = rows.reduce((total, row) => total + row.frames, 0);
      const frames = Math.min(count, 2 * seconds * resolutionHz - 1);
      const spectrum = { power, binHz, resolutionHz, frames };
      return { rows, band, spectrum, clarity: clarityOf(spectrum) };
    }),
  );
  const { rows, band, spectrum } = views.reduce((a, b) => (b.clarity > a.clarity ? b : a));
  const clues = cluesOf(spectrum);
  return {
    propeller: estimatePropeller(clues, { looks: demonLooks * parts }),
    bandHz: bands[band],
    fromSeconds: rows[0].fromSeconds,
    toSeconds: rows[rows.length - 1].toSeconds,
    spectrum,
    rows: gram.rows.map(({ fromSeconds, toSeconds, powers }) => ({
      seconds: (fromSeconds + toSeconds) / 2,
      power: powers[band],
    })),
  };
}

function checkAudio({ samples, sampleRateHz, channels }: AudioStream): void {
  const { leastSeconds, leastRateHz, mostRateHz, mostChannels } = limits;
  if (!(sampleRateHz >= leastRateHz && sampleRateHz <= mostRateHz)) {
    throw new BadInputError(
      `Its sample rate is ${sampleRateHz} Hz, and DEMON takes ${leastRateHz} Hz to ${mostRateHz / 1e6} MHz. Use the hydrophone's own recording.`,
    );
  }
  if (samples < leastSeconds * sampleRateHz) {
    const seconds = Math.floor((100 * samples) / sampleRateHz) / 100;
    throw new BadInputError(
      `It lasts ${seconds} s, and DEMON needs ${leastSeconds} s. Use a longer recording.`,
    );
  }
  if (channels > mostChannels) {
    throw new BadInputError(
      `It has ${channels} channels, and DEMON takes up to ${mostChannels}. Save fewer of them.`,
    );
  }
}
