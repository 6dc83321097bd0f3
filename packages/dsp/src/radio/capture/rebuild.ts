import type { Resampler } from '../../spectra/resampler.ts';
import { shiftFrequency } from '../model/baseband.ts';
import { addWaveform, type Source } from '../model/source.ts';
import { resamplerFor, type Tuning } from './tuner.ts';

/** So many of the capture's samples are made at a time. */
const blockSamples = 2 ** 16;

/**
 * Undoes a tuning: writes a receiver's samples at the capture's rate and frequency, to its length.
 */
export class Detuner {
  private readonly resampler: Resampler;
  /** The receiver's samples in one block. */
  private readonly blockLength: number;
  private written = 0;

  constructor(
    private readonly tuning: Tuning,
    private readonly samples: number,
    private readonly write: (block: Float32Array) => void,
  ) {
    this.resampler = resamplerFor(1 / tuning.step);
    this.blockLength = 2 * Math.ceil(blockSamples / tuning.step);
  }

  push(values: Float32Array | Float64Array): void {
    const { centre } = this.tuning;
    for (let at = 0; at < values.length; at += this.blockLength) {
      const all = this.resampler.push(values.subarray(at, at + this.blockLength));
      const block = all.subarray(0, 2 * (this.samples - this.written));
      shiftFrequency(block, centre, (centre * this.written) % 1);
      this.written += block.length / 2;
      this.write(block);
    }
  }

  /** Writes silence for so many of the receiver's samples, or else to the end. */
  pause(count = Infinity): void {
    for (let left = 2 * count; left > 0 && this.written < this.samples; left -= this.blockLength) {
      this.push(new Float32Array(Math.min(left, this.blockLength)));
    }
  }
}

/** In the receiver's samples: no pulse reaches this far. */
const reach = 256;

/** Rebuilds one source's waveform from runs of its symbols, which come in order of time. */
export class Rebuilder {
  /** The samples that may still be added to. */
  private open = { start: 0, values: new Float64Array(0) };

  constructor(private readonly detuner: Detuner) {}

  add(source: Source): void {
    const times = source.time.values;
    const end = Math.ceil(times[times.length - 1]) + reach;
    const { start, values } = this.open;
    if (2 * (end - start) > values.length) {
      const closed = Math.max(Math.floor(times[0]) - reach - start, 0);
      this.detuner.push(values.subarray(0, 2 * closed));
      this.detuner.pause(closed - values.length / 2);
      this.open = {
        start: start + closed,
        values: new Float64Array(2 * (end - start - closed + 32 * reach)),
      };
      this.open.values.set(values.subarray(2 * closed));
    }
    addWaveform(this.open, source);
  }

  finish(): void {
    this.detuner.push(this.open.values);
    this.detuner.pause();
  }
}
