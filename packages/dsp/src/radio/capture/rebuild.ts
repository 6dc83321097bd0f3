import { shiftFrequency } from '../model/baseband.ts';
import { addWaveform, type Source } from '../model/source.ts';
import { ComplexResampler, type Tuning } from './tuner.ts';

/** In the receiver's samples: a pulse reaches less far than this, and a seam lies less far back. */
const lag = 512;
/** So many of the capture's samples are made at a time. */
const blockSamples = 2 ** 16;

/** Rebuilds one source as it lies in the capture, sample for sample, from the pieces that are found. */
export class Rebuilder {
  private readonly resampler: ComplexResampler;
  /** The receiver's samples that may still be added to. */
  private open = { start: 0, values: new Float64Array(0) };
  private written = 0;

  constructor(
    private readonly tuning: Tuning,
    private readonly samples: number,
    private readonly write: (block: Float32Array) => void,
  ) {
    this.resampler = new ComplexResampler(1 / tuning.step);
  }

  add(source: Source): void {
    const times = source.time.values;
    if (times[0] - this.open.start > 8 * lag) this.closeUntil(Math.floor(times[0]) - lag);
    const { start, values } = this.open;
    const needed = 2 * (Math.ceil(times[times.length - 1]) + lag - start);
    if (needed > values.length) {
      this.open = { start, values: new Float64Array(needed + 16 * lag) };
      this.open.values.set(values);
    }
    addWaveform(this.open, source);
  }

  finish(): void {
    this.closeUntil(Math.ceil(this.samples / this.tuning.step) + lag);
  }

  private closeUntil(end: number): void {
    const { centre, step } = this.tuning;
    while (this.open.start < end) {
      const { start, values } = this.open;
      const closed = new Float64Array(2 * Math.min(end - start, Math.ceil(blockSamples / step)));
      closed.set(values.subarray(0, closed.length));
      this.open = { start: start + closed.length / 2, values: values.subarray(closed.length) };
      const block = new Float32Array(this.resampler.push(closed).subarray(0, 2 * (this.samples - this.written)));
      shiftFrequency(block, centre, (centre * this.written) % 1);
      this.written += block.length / 2;
      this.write(block);
    }
  }
}
