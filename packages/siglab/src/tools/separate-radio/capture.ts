import { BadInputError } from '@siglab/core';
import { asComplex, type Capture, meanPower } from '@siglab/dsp';
import { asIq, openSignal, type Signal, type SignalOptions } from '@siglab/formats';

const fewestSamples = 128;
/** Squares of larger values overflow a float32, and no receiver gives them. */
const largestValue = 1e15;

/** One channel: complex, two real ones as I and Q, or real audio. */
export function openCapture(file: string, options: SignalOptions): Signal {
  const opened = openSignal(file, options);
  const signal = opened.channels === 2 ? asIq(opened) : opened;
  if (signal.channels > 1) {
    throw new BadInputError(
      `${file} has ${signal.channels} channels. Give one complex channel, two real ones for I and Q, or one of audio.`,
    );
  }
  if (signal.samples < fewestSamples) {
    throw new BadInputError(
      `${file} has ${signal.samples} samples, and separation needs ${fewestSamples} or more. Record for longer.`,
    );
  }
  return signal;
}

export function captureOf(signal: Signal): Capture {
  function* blocks() {
    let position = 0;
    for (const [stored] of signal.blocks()) {
      if (!(meanPower(stored) < largestValue ** 2)) {
        const at = stored.findIndex((value) => !(Math.abs(value) < largestValue / 2));
        const sample = position + (signal.complex ? at >> 1 : at);
        throw misread(signal, `sample ${sample} is ${stored[at].toPrecision(3)}`);
      }
      const block = signal.complex ? stored : asComplex(stored);
      position += block.length / 2;
      yield block;
    }
  }
  return { samples: signal.samples, isReal: !signal.complex, blocks };
}

/** For a capture that gave no clear answer: refuses it if it looks like bytes of another type. */
export function checkSampleType(signal: Signal): void {
  if (signal.format !== 'raw' && signal.format !== 'sigmf') return;
  const [[values]] = signal.blocks();
  const sizes = values
    .map(Math.abs)
    .filter((size) => size > 0)
    .sort();
  const quantile = (share: number) => sizes[Math.floor(share * sizes.length)];
  const parts = [0, 1].map((part) => values.filter((_, at) => at % 2 === part));
  const [i, q] = parts.map((part) => meanPower(part));
  // Floats read as 16-bit integers fill the whole scale in one of I and Q only.
  const isFull = (part: Float32Array) =>
    part.filter((value) => Math.abs(value) > 0.8).length > part.length / 10;
  if (/^.[iu]/.test(signal.sampleType) && parts.some(isFull)) {
    throw misread(
      signal,
      'over a tenth of its I or Q values are near full scale (unless the receiver was overloaded)',
    );
  }
  if (quantile(0.9) > 1e4 * quantile(0.1) || quantile(0.9) < 1e-30) {
    throw misread(
      signal,
      `its values range from ${quantile(0.1).toPrecision(2)} to ${quantile(0.9).toPrecision(2)}`,
    );
  }
  if (signal.complex && Math.max(i, q) > 10 * Math.min(i, q)) {
    throw misread(signal, 'its I and Q differ in power more than tenfold');
  }
}

function misread({ path, format, sampleType }: Signal, symptom: string): BadInputError {
  const remedy =
    format === 'raw'
      ? 'Give the right --type, such as cu8, ci8, ci16_le or cf32_le.'
      : format === 'sigmf'
        ? 'Check core:datatype in its .sigmf-meta file.'
        : 'Export it again.';
  return new BadInputError(
    `${path} does not look like samples of type ${sampleType}: ${symptom}. ${remedy}`,
  );
}
