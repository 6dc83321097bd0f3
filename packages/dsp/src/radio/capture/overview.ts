import { powerOfTwoFrom } from '../../spectra/fft.ts';
import { powerSpectrum } from '../model/baseband.ts';
import { withoutLines } from './band.ts';
import type { Flaws } from './tuner.ts';

/** A recording that can be read more than once. A real one has zeros for Q. */
export interface Capture {
  readonly samples: number;
  readonly isReal: boolean;
  /** Each is [samples, 2]. */
  blocks(): Iterable<Float32Array>;
}

/** A capture is cut into so many parts at most, to find where its carriers are loudest. */
const mostParts = 128;
/** Of a longer capture, only about this many samples are transformed. */
const mostTransformed = 2 ** 22;

/** One pass over a capture: its spectrum, and the moments that show a receiver's flaws. */
export function overviewOf(capture: Capture, resolution: number) {
  const wanted = powerOfTwoFrom(1 / resolution);
  const bins = Math.max(Math.min(wanted, powerOfTwoFrom(capture.samples / 8), 2 ** 16), 16);
  const length = Math.min(4 * bins, capture.samples);
  const stride = Math.ceil(length * Math.max(capture.samples / mostTransformed, 1));
  const partLength = stride * Math.ceil(capture.samples / stride / mostParts);
  const parts: Float32Array[] = [];
  const sums = { count: 0, i: 0, q: 0, ii: 0, qq: 0, iq: 0 };
  for (const { start, values } of excerpts(capture.blocks(), length, stride)) {
    const part = (parts[Math.floor(start / partLength)] ??= new Float32Array(bins));
    powerSpectrum(values, bins).forEach((power, bin) => (part[bin] += power));
    addMoments(sums, values);
  }
  const spectrum = new Float64Array(bins);
  for (const part of parts)
    part.forEach((power, bin) => (spectrum[bin] += (power * length) / sums.count));
  return { spectrum: withoutLines(spectrum), parts, partLength, sums };
}

export type Overview = ReturnType<typeof overviewOf>;

/** `length` samples out of every `stride`. The values are overwritten by the next excerpt. */
function* excerpts(blocks: Iterable<Float32Array>, length: number, stride: number) {
  const values = new Float32Array(2 * length);
  let [start, position] = [0, 0];
  for (const block of blocks) {
    const end = position + block.length / 2;
    for (; start < end; start += stride) {
      const first = Math.max(start, position);
      values.set(
        block.subarray(2 * (first - position), 2 * (start + length - position)),
        2 * (first - start),
      );
      if (start + length > end) break;
      yield { start, values };
    }
    position = end;
  }
}

type Moments = Record<'count' | 'i' | 'q' | 'ii' | 'qq' | 'iq', number>;

function addMoments(sums: Moments, values: Float32Array): void {
  let { i, q, ii, qq, iq } = sums;
  for (let at = 0; at < values.length; at += 2) {
    i += values[at];
    q += values[at + 1];
    ii += values[at] * values[at];
    qq += values[at + 1] * values[at + 1];
    iq += values[at] * values[at + 1];
  }
  Object.assign(sums, { count: sums.count + values.length / 2, i, q, ii, qq, iq });
}

/** In standard deviations. Taking away a flaw that is only chance would add one. */
const significant = 3.5;

/**
 * A signal has no mean, and its square has none either, so what there is comes from the receiver.
 * BPSK at exactly zero frequency is the exception, so there the image is left alone.
 */
export function flawsIn(
  { sums, spectrum }: Overview,
  bandwidth: number,
  mayBeImproper: boolean,
): Flaws {
  const { count } = sums;
  const [i, q] = [sums.i / count, sums.q / count];
  const [ii, qq, iq] = [sums.ii / count - i * i, sums.qq / count - q * q, sums.iq / count - i * q];
  const [re, im] = [(ii - qq) / (ii + qq), (2 * iq) / (ii + qq)];
  const improper = Math.hypot(re, im);
  const hasOffset = Math.hypot(i, q) > significant * Math.sqrt(spectrum[0] / count);
  const hasImage =
    !mayBeImproper && improper < 0.6 && improper > significant * Math.sqrt(2 / (count * bandwidth));
  const scale = 1 / (1 + Math.sqrt(1 - improper ** 2));
  return {
    offset: hasOffset ? [i, q] : [0, 0],
    image: hasImage ? [scale * re, scale * im] : [0, 0],
  };
}
