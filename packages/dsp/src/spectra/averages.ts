/** Spectra averaged over Hann-windowed frames that overlap by half or more and cover the signal. */
import { powerOf, realFft } from './fft.ts';
import { hann } from './windows.ts';

export interface Framing {
  readonly frameLength: number;
  /** Frames are padded with zeros to this length: `frameLength` by default. */
  readonly fftLength?: number;
}

export function meanOf(values: Float32Array | Float64Array): number {
  let total = 0;
  for (let n = 0; n < values.length; n++) total += values[n];
  return total / values.length;
}

export function medianOf(values: ArrayLike<number>): number {
  return new Float64Array(values).sort()[values.length >> 1];
}

function framesOf(signal: Float32Array | Float64Array, length: number) {
  const hops = Math.ceil((2 * (signal.length - length)) / length);
  return Array.from({ length: hops + 1 }, (_, i) => {
    const start = Math.round((i * (signal.length - length)) / Math.max(hops, 1));
    return signal.subarray(start, start + length);
  });
}

/** The spectrum of a frame less its mean. */
export function frameSpectrum(
  frame: Float32Array | Float64Array,
  window: Float64Array,
  fftLength = frame.length,
): Float64Array {
  const mean = meanOf(frame);
  const tapered = new Float64Array(fftLength);
  for (let n = 0; n < frame.length; n++) tapered[n] = (frame[n] - mean) * window[n];
  return realFft(tapered);
}

/** Welch's power spectrum. A sinusoid of amplitude A peaks at A² / 4. */
export function powerSpectrum(
  signal: Float32Array | Float64Array,
  { frameLength, fftLength = frameLength }: Framing,
): Float64Array {
  const [window, frames] = [hann(frameLength), framesOf(signal, frameLength)];
  const scale = 4 / (frames.length * frameLength ** 2);
  const total = new Float64Array((fftLength >> 1) + 1);
  for (const frame of frames) {
    const power = powerOf(frameSpectrum(frame, window, fftLength));
    for (let k = 0; k < total.length; k++) total[k] += scale * power[k];
  }
  return total;
}

/**
 * The size of the 3/2-D spectrum: the transform of c₃(τ, τ) = E[x(t) x²(t + τ)], which is the
 * cross-spectrum of x and x². Frames are averaged with their phases, so only lines that are locked to
 * the sum or difference of two others survive. It is not the bispectrum's diagonal, X(f)² X*(2f).
 */
export function threeHalvesSpectrum(
  signal: Float32Array | Float64Array,
  { frameLength, fftLength = frameLength }: Framing,
): Float64Array {
  const [window, frames] = [hann(frameLength), framesOf(signal, frameLength)];
  const scale = 4 / (frames.length * frameLength ** 2);
  const total = new Float64Array(2 * (fftLength >> 1) + 2);
  const squares = new Float64Array(frameLength);
  for (const frame of frames) {
    const mean = meanOf(frame);
    for (let n = 0; n < frameLength; n++) squares[n] = (frame[n] - mean) ** 2;
    const x = frameSpectrum(frame, window, fftLength);
    const y = frameSpectrum(squares, window, fftLength);
    for (let i = 0; i < total.length; i += 2) {
      total[i] += scale * (x[i] * y[i] + x[i + 1] * y[i + 1]);
      total[i + 1] += scale * (x[i] * y[i + 1] - x[i + 1] * y[i]);
    }
  }
  return powerOf(total).map(Math.sqrt);
}
