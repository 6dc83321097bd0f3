/** One frame of a mixture, between the samples that it arrives in and a receiver's own. */
import { flawless, joined, passedNoise, tuned } from './capture/tuner.ts';
import { type Baseband, powerSpectrum, type Span, within } from './model/baseband.ts';
import { type Fit, softPoints } from './model/fit.ts';
import { addWaveform, indexAt, type Source } from './model/source.ts';

/** One source of a frame, as a receiver found it. */
export interface Reception {
  /** As it arrives: [samples, 2]. */
  readonly waveform: Float32Array;
  /** At unit power, from the frame's first symbol on: [symbols, 2]. */
  readonly points: Float32Array;
}

export class Frame {
  /** Two samples a symbol, less those at the ends that the filter spoils. */
  readonly signal: Baseband;
  readonly span: Span;
  /** The mixture's samples in one of the receiver's. */
  readonly step: number;

  /** mixture: [samples, 2]. */
  constructor(
    private readonly mixture: Float32Array,
    samplesPerSymbol: number,
  ) {
    this.step = samplesPerSymbol / 2;
    const values = joined(
      [...tuned([mixture], { ...flawless, centre: 0, step: this.step })],
      Float64Array,
    );
    this.span = { from: 0, to: values.length / 2 };
    this.signal = within({ start: 0, values }, { from: 2, to: this.span.to - 2 });
  }

  /** A noise power in the mixture's samples, in the receiver's. */
  noiseFrom(noisePower: number): number {
    return noisePower * passedNoise(this.step);
  }

  /**
   * The noise in the receiver's samples, by the mixture's spectrum beyond a bandwidth in symbol
   * rates.
   */
  noiseBeyond(bandwidth: number): number {
    const bins = 128;
    const edge = Math.min(Math.ceil((bins * bandwidth) / (4 * this.step)) + 2, bins / 2 - 2);
    const outside = powerSpectrum(this.mixture, bins).subarray(edge, bins - edge + 1);
    return this.noiseFrom(outside.reduce((sum, power) => sum + power) / outside.length);
  }

  receptionsOf(fit: Fit): Reception[] {
    return fit.sources.map((source, at) => {
      const found = softPoints(fit, at);
      const missing = -indexAt(source, this.span.from - 1e-3);
      const points = new Float32Array(Math.max(found.length + 2 * missing, 0));
      points.set(found.subarray(Math.max(-2 * missing, 0)), Math.max(2 * missing, 0));
      return { waveform: this.waveformOf(source), points };
    });
  }

  private waveformOf(source: Source): Float32Array {
    const { values, firstSlope, lastSlope, wander } = source.time;
    const time = {
      values: values.map((it) => it * this.step),
      firstSlope: firstSlope * this.step,
      lastSlope: lastSlope * this.step,
      wander,
    };
    const waveform = { start: 0, values: new Float64Array(this.mixture.length) };
    addWaveform(waveform, { ...source, time });
    return new Float32Array(waveform.values);
  }
}
