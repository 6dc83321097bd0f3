import { Resampler } from '../../spectra/resampler.ts';
import { shiftFrequency } from '../model/baseband.ts';

/** The share of a receiver's band that reaches it unchanged. */
const passband = 0.75;

/**
 * The share of a capture's white noise that reaches a receiver with one sample for every `step`.
 */
export const passedNoise = (step: number) => (step === 1 ? 1 : 0.945 / Math.max(step, 1));

/** Changes the rate of a complex stream, [samples, 2], to one sample for every `step`. */
export const resamplerFor = (step: number) =>
  new Resampler({ fromHz: step, toHz: 1, passband, complex: true });

/** Blocks end to end, in an array of this type. */
export function joined<Values extends Float64Array | Float32Array | Uint8Array>(
  blocks: readonly ArrayLike<number>[],
  Type: new (length: number) => Values,
): Values {
  const values = new Type(blocks.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const block of blocks) {
    values.set(block, at);
    at += block.length;
  }
  return values;
}

/**
 * Real samples with zeros for Q. They are doubled, since only the positive frequencies will be
 * kept.
 */
export function asComplex(real: Float32Array): Float32Array {
  const values = new Float32Array(2 * real.length);
  for (let n = 0; n < real.length; n++) values[2 * n] = 2 * real[n];
  return values;
}

/** What a cheap receiver adds to its samples y: a complex constant, and a complex multiple of ȳ. */
export interface Flaws {
  readonly offset: readonly number[];
  readonly image: readonly number[];
}

export const flawless: Flaws = { offset: [0, 0], image: [0, 0] };

export interface Tuning extends Flaws {
  /** The frequency that becomes zero, in cycles a sample of the capture. */
  readonly centre: number;
  /** The capture's samples in one of the receiver's. */
  readonly step: number;
}

/**
 * A capture as a receiver takes it: mended, moved to zero and resampled. Blocks are [samples, 2].
 */
export function* tuned(blocks: Iterable<Float32Array>, tuning: Tuning): Generator<Float32Array> {
  const resampler = resamplerFor(tuning.step);
  let cycles = 0;
  for (const block of blocks) {
    const values = mended(block, tuning);
    shiftFrequency(values, -tuning.centre, cycles);
    cycles = (cycles - (tuning.centre * block.length) / 2) % 1;
    yield resampler.push(values);
  }
  yield resampler.finish();
}

function mended(block: Float32Array, { offset, image }: Flaws): Float32Array {
  const [[offsetRe, offsetIm], [imageRe, imageIm]] = [offset, image];
  const values = new Float32Array(block.length);
  for (let at = 0; at < block.length; at += 2) {
    const i = block[at] - offsetRe;
    const q = block[at + 1] - offsetIm;
    values[at] = i - imageRe * i - imageIm * q;
    values[at + 1] = q - imageIm * i + imageRe * q;
  }
  return values;
}
