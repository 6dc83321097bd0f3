import { extname } from 'node:path';
import { BadInputError } from '@siglab/core';
import { InputFile } from '../input-file.ts';
import { type NumberType, numberType, widthOf } from '../numbers.ts';
import { interleavedBlocks, type Signal } from './signal.ts';

export interface SampleType {
  /** As SigMF spells it. */
  readonly name: string;
  readonly complex: boolean;
  readonly type: NumberType;
}

/** What radio programs and NumPy call the same types. */
const aliases = new Map(
  Object.entries({
    cs8: 'ci8',
    sc8: 'ci8',
    cs16: 'ci16',
    sc16: 'ci16',
    cs32: 'ci32',
    fc32: 'cf32',
    fc64: 'cf64',
    cfile: 'cf32',
    complex64: 'cf32',
    complex128: 'cf64',
    f32: 'rf32',
    float32: 'rf32',
  }),
);

/** A SigMF data type or an alias. It is little-endian unless it says otherwise. */
export function sampleTypeNamed(given: string): SampleType | undefined {
  const [, stem, order = '_le'] = /^(.*?)(_[lb]e)?$/s.exec(given.trim().toLowerCase()) ?? [];
  const [name, domain, kind, bits] = /^([cr])([fiu])(\d+)$/.exec(aliases.get(stem) ?? stem) ?? [];
  const type = numberType(kind, Number(bits), order === '_be');
  return type && { name: `${name}${bits === '8' ? '' : order}`, complex: domain === 'c', type };
}

export const sampleTypeOfExtension = (path: string) => sampleTypeNamed(extname(path).slice(1));

export const usualSampleTypes = 'cu8, ci8, ci16_le, cf32_le or rf32_le';

/** The type that the user gave, or else the one that the file's extension names. */
export function rawSampleType(path: string, given?: string): SampleType {
  const sampleType = given === undefined ? sampleTypeOfExtension(path) : sampleTypeNamed(given);
  if (sampleType) return sampleType;
  const cause =
    given === undefined
      ? `${path} has no header that says how its samples are stored`
      : `"${given}" is not a sample type`;
  throw new BadInputError(`${cause}. Give --type as SigMF names it, such as ${usualSampleTypes}.`);
}

/** One channel of samples with no header. */
export function openRaw(path: string, given?: string): Signal {
  const file = new InputFile(path);
  const { name, complex, type } = rawSampleType(path, given);
  const sampleBytes = widthOf(type) * (complex ? 2 : 1);
  if (file.size === 0) throw new BadInputError(`${path} is empty. Record or copy it again.`);
  if (file.size % sampleBytes !== 0) {
    throw new BadInputError(
      `${path} has ${file.size} bytes, which is not a whole number of ${sampleBytes}-byte ` +
        `${name} samples. Check the sample type, and that the file is not cut off.`,
    );
  }
  const stored = { file, start: 0, count: file.size / widthOf(type), type };
  return {
    path,
    format: 'raw',
    sampleType: name,
    channels: 1,
    samples: file.size / sampleBytes,
    complex,
    sampleRateHz: undefined,
    blocks: () => interleavedBlocks(stored, { channels: 1, complex }),
  };
}
