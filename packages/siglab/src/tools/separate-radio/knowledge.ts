import { BadInputError } from '@siglab/core';
import { fewestSymbols, type Knowledge, type Modulation, modulations } from '@siglab/dsp';
import type { Signal } from '@siglab/formats';

/** One value for both sources or one each, as a list or as text with commas. */
type OneOrTwo<Value> = Value | readonly Value[] | string;

/** What the user knows of the carriers. Whatever is left out is found. */
export interface CarrierOptions {
  modulations?: OneOrTwo<Modulation>;
  /** Samples a symbol. It may be a fraction. */
  sps?: OneOrTwo<number>;
  /** In symbols a second. */
  symbolRate?: OneOrTwo<number>;
  /** In hertz from the capture's centre, or for audio from zero. */
  carrier?: number;
}

/** Fewer samples a symbol than this would alias any pulse that has an excess band. */
const fewestSamples = 1.25;

export function knowledgeOf(options: CarrierOptions, signal: Signal): Knowledge {
  const pair =
    options.modulations === undefined
      ? undefined
      : oneOrTwo('--modulations', options.modulations).map(modulationNamed);
  return {
    modulations: pair && [pair[0], pair.at(1) ?? pair[0]],
    symbolRates: samplesPerSymbolOf(options, signal)?.map((samples) => 1 / samples),
    carrier: options.carrier === undefined ? undefined : carrierOf(options.carrier, signal),
  };
}

function oneOrTwo(option: string, given: OneOrTwo<string | number>): string[] {
  const words = String(given)
    .split(/[\s,]+|(?<!e)\+/i)
    .filter((word) => word !== '');
  if (words.length === 1 || words.length === 2) return words;
  throw new BadInputError(
    `${option} is "${given}". Give one value for both sources, or two with a comma.`,
  );
}

/** Takes "16QAM", and also "qam16", "16-QAM" and "4PSK". */
function modulationNamed(word: string): Modulation {
  const plain = word
    .toUpperCase()
    .replace(/[-_]/g, '')
    .replace(/^(PSK|QAM)(\d+)$/, '$2$1');
  const name = plain.replace(/^2PSK$/, 'BPSK').replace(/^4(PSK|QAM)$/, 'QPSK');
  const found = modulations.find((modulation) => modulation === name);
  if (found) return found;
  throw new BadInputError(
    `"${word}" is not a modulation that siglab knows. Choose from ${modulations.join(', ')}, or leave --modulations out.`,
  );
}

function samplesPerSymbolOf({ sps, symbolRate }: CarrierOptions, signal: Signal) {
  const given = sps ?? symbolRate;
  if (given === undefined) return undefined;
  if (sps !== undefined && symbolRate !== undefined) {
    throw new BadInputError('--sps and --symbol-rate say the same thing. Give only one.');
  }
  const option = sps === undefined ? '--symbol-rate' : '--sps';
  const counts = oneOrTwo(option, given).map((word) => {
    const value = Number(word);
    if (!(value > 0 && value < Infinity))
      throw new BadInputError(`${option} is "${word}". Give a number above 0.`);
    const samples = sps === undefined ? rateOf(signal, option, 'give --sps') / value : value;
    const fewest = fewestSamples * (signal.complex ? 1 : 2);
    if (samples < fewest) {
      throw new BadInputError(
        `${option} ${word} is ${Number(samples.toPrecision(4))} samples a symbol, and separation needs ${fewest} or more. Check it, or record at a higher rate.`,
      );
    }
    if (signal.samples / samples < fewestSymbols + 8) {
      throw new BadInputError(
        `With ${option} ${word}, ${signal.path} holds ${Math.floor(signal.samples / samples)} symbols, and a lock needs ${fewestSymbols + 8} or more. Check it, or record for longer.`,
      );
    }
    return samples;
  });
  if (Math.max(...counts) > 4 * Math.min(...counts)) {
    throw new BadInputError(
      `${option} is "${given}", and the two may differ by a factor of 4 at most. Check them.`,
    );
  }
  return [...new Set(counts)];
}

function carrierOf(hertz: number, signal: Signal): number {
  const rate = rateOf(signal, '--carrier', 'leave it out');
  const lowest = signal.complex ? -rate / 2 : 0;
  if (hertz >= lowest && hertz <= rate / 2) return hertz / rate;
  throw new BadInputError(
    `--carrier is ${hertz} Hz, and ${signal.path} holds ${lowest} to ${rate / 2} Hz. ` +
      'Give the frequency within the recording, not the radio frequency, or leave it out.',
  );
}

function rateOf({ sampleRateHz, path }: Signal, option: string, otherwise: string): number {
  if (sampleRateHz !== undefined) return sampleRateHz;
  throw new BadInputError(
    `${option} needs the sample rate, which ${path} does not state. Add --rate in hertz, or ${otherwise}.`,
  );
}
