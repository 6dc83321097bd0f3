import { BadInputError } from '@siglab/core';
import { openFlac } from '../flac/flac.ts';
import { formatOf } from '../format-of.ts';
import { openSigmf } from '../sigmf/read.ts';
import { openNpySignal } from './npy.ts';
import { openRaw } from './raw.ts';
import type { Audio, Signal } from './signal.ts';
import { openWav } from './wav.ts';

/** A WAV or FLAC file. It reads little more than the header, yet refuses a file that is cut off. */
export function openAudio(path: string): Audio {
  const format = formatOf(path);
  if (format === 'wav') return openWav(path);
  if (format === 'flac') return openFlac(path);
  throw new BadInputError(`${path} is not a WAV or FLAC file. Export it as one of those.`);
}

export interface SignalOptions {
  /** For a file with no header, such as cu8 or ci16_le. By default its extension decides. */
  sampleType?: string;
  /** Supplies the rate, or overrides the file's. */
  sampleRateHz?: number;
}

/** WAV, FLAC, SigMF, NPY or raw samples. */
export function openSignal(path: string, { sampleType, sampleRateHz }: SignalOptions = {}): Signal {
  checkSampleRate(sampleRateHz);
  const signal = opened(path, sampleType);
  return { ...signal, sampleRateHz: sampleRateHz ?? signal.sampleRateHz };
}

export function checkSampleRate(sampleRateHz: number | undefined): void {
  if (sampleRateHz !== undefined && !(sampleRateHz > 0 && sampleRateHz < Infinity)) {
    throw new BadInputError(
      `The sample rate is ${sampleRateHz}. Give a number of hertz above 0, such as 2.4e6.`,
    );
  }
}

function opened(path: string, sampleType?: string): Signal {
  const format = formatOf(path, sampleType);
  if (format === 'wav' || format === 'flac') return openAudio(path);
  if (format === 'sigmf') return openSigmf(path);
  if (format === 'npy') return openNpySignal(path);
  if (format === 'raw' || format === undefined) return openRaw(path, sampleType);
  throw new BadInputError(
    `${path} is ${format.toUpperCase()}, not a recording. Give WAV, FLAC, SigMF, NPY or raw samples.`,
  );
}
