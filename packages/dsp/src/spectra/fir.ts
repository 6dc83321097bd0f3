import { kaiser } from './windows.ts';

/** Frequencies are in cycles a sample. */
export interface LowPass {
  /** Where the gain is one half. */
  readonly cutoff: number;
  /** The width of the slope, which is centred on the cutoff. */
  readonly transition: number;
  /** In the stop band, from 50 up. The default is 70. */
  readonly attenuationDb?: number;
}

/** A Kaiser-windowed sinc at any time in samples. It is zero more than `reach` from its centre. */
export function windowedSinc({ cutoff, transition, attenuationDb = 70 }: LowPass) {
  // Kaiser's formulas for the length and the shape.
  const reach = Math.ceil((attenuationDb - 7.95) / (2.285 * 4 * Math.PI * transition));
  const window = kaiser(0.1102 * (attenuationDb - 8.7));
  const ideal = (time: number) =>
    time === 0 ? 2 * cutoff : Math.sin(2 * Math.PI * cutoff * time) / (Math.PI * time);
  return { reach, at: (time: number) => ideal(time) * window(time / reach) };
}

export function withUnitSum(taps: Float64Array): Float64Array {
  const total = taps.reduce((sum, tap) => sum + tap, 0);
  return taps.map((tap) => tap / total);
}
