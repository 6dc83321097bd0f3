/**
 * Discrete Fourier transforms of any length, scaled as NumPy's are. Complex numbers are interleaved:
 * real, imaginary, real, …. Powers of two are about five times faster than other lengths.
 */
import FFT from 'fft.js';
import { remembered } from './remembered.ts';

type Transform = (spectrum: Float64Array, signal: Float64Array) => void;

export const powerOfTwoFrom = (length: number) => 2 ** Math.ceil(Math.log2(Math.max(length, 1)));

const transformOf = remembered((length): Transform => {
  if (length <= 1) return (spectrum, signal) => spectrum.set(signal);
  if (length !== powerOfTwoFrom(length)) return chirpTransform(length);
  const plan = new FFT(length);
  return (spectrum, signal) => plan.transform(spectrum, signal);
});

/** Bluestein's transform: a convolution with a chirp, done at a power of two. */
function chirpTransform(length: number): Transform {
  const padded = powerOfTwoFrom(2 * length - 1);
  const transform = transformOf(padded);
  const chirp = phasors(length, (n) => (-Math.PI * ((n * n) % (2 * length))) / length);
  const [inTime, inFrequency] = [new Float64Array(2 * padded), new Float64Array(2 * padded)];
  for (let n = 1 - length; n < length; n++) {
    const [from, to] = [2 * Math.abs(n), 2 * ((n + padded) % padded)];
    inTime[to] = chirp[from];
    inTime[to + 1] = -chirp[from + 1];
  }
  const filter = fft(inTime);
  return (spectrum, signal) => {
    inTime.fill(0, signal.length).set(signal);
    transform(inFrequency, multiplyBy(inTime, chirp));
    transform(inTime, multiplyBy(inFrequency, filter));
    spectrum.set(reversed(inTime).subarray(0, 2 * length));
    multiplyBy(spectrum, chirp);
  };
}

/** Turns a forward transform into the inverse one, in place: it reverses time and scales. */
function reversed(signal: Float64Array): Float64Array {
  const scale = 2 / signal.length;
  for (let early = 0, late = 0; early <= late; early += 2, late = signal.length - early) {
    const real = signal[early];
    const imaginary = signal[early + 1];
    const lateReal = signal[late];
    const lateImaginary = signal[late + 1];
    signal[early] = lateReal * scale;
    signal[early + 1] = lateImaginary * scale;
    signal[late] = real * scale;
    signal[late + 1] = imaginary * scale;
  }
  return signal;
}

function phasors(count: number, angleOf: (n: number) => number): Float64Array {
  const values = new Float64Array(2 * count);
  for (let n = 0; n < count; n++) {
    values[2 * n] = Math.cos(angleOf(n));
    values[2 * n + 1] = Math.sin(angleOf(n));
  }
  return values;
}

function copyOf(values: Float32Array | Float64Array, length: number): Float64Array {
  const copy = new Float64Array(length);
  copy.set(values.subarray(0, length));
  return copy;
}

/** Multiplies complex values in place, as far as the factors go. */
export function multiplyBy(values: Float64Array, factors: Float64Array): Float64Array {
  for (let i = 0; i < factors.length; i += 2) {
    const real = values[i];
    values[i] = real * factors[i] - values[i + 1] * factors[i + 1];
    values[i + 1] = real * factors[i + 1] + values[i + 1] * factors[i];
  }
  return values;
}

/** The spectrum of a complex signal, which is first cut or padded with zeros to `length` samples. */
export function fft(signal: Float32Array | Float64Array, length = signal.length / 2): Float64Array {
  const fits = signal instanceof Float64Array && signal.length === 2 * length;
  const spectrum = new Float64Array(2 * length);
  transformOf(length)(spectrum, fits ? signal : copyOf(signal, 2 * length));
  return spectrum;
}

export function inverseFft(spectrum: Float32Array | Float64Array): Float64Array {
  return reversed(fft(spectrum));
}

const twiddlesOf = remembered((length) =>
  phasors(length / 2 + 1, (k) => (-2 * Math.PI * k) / length),
);

/** Bins 0 to ⌊length / 2⌋ of a real signal, which is first cut or padded with zeros to `length`. */
export function realFft(signal: Float32Array | Float64Array, length = signal.length): Float64Array {
  if (length % 2 === 1) {
    const complex = new Float64Array(2 * length);
    signal.subarray(0, length).forEach((value, n) => (complex[2 * n] = value));
    return fft(complex).slice(0, length + 1);
  }
  // Even and odd samples go through one transform of half the length, as its two parts.
  const both = fft(signal, length / 2);
  const twiddles = twiddlesOf(length);
  const spectrum = new Float64Array(length + 2);
  for (let i = 0; i <= length && length > 0; i += 2) {
    const bin = i === length ? 0 : i;
    const mirror = i === 0 ? 0 : length - i;
    const oddReal = both[bin + 1] + both[mirror + 1];
    const oddImaginary = both[mirror] - both[bin];
    const real = twiddles[i] * oddReal - twiddles[i + 1] * oddImaginary;
    const imaginary = twiddles[i] * oddImaginary + twiddles[i + 1] * oddReal;
    spectrum[i] = (both[bin] + both[mirror] + real) / 2;
    spectrum[i + 1] = (both[bin + 1] - both[mirror + 1] + imaginary) / 2;
  }
  return spectrum;
}

/** The real signal of `length` samples whose `realFft` is given. Missing bins count as zero. */
export function inverseRealFft(
  spectrum: Float32Array | Float64Array,
  length: number,
): Float64Array {
  const bins = spectrum.length >= length + 2 ? spectrum : copyOf(spectrum, length + 2);
  if (length % 2 === 1) {
    const oneSided = copyOf(bins.subarray(0, length + 1), 2 * length);
    oneSided[0] /= 2;
    const analytic = inverseFft(oneSided);
    return Float64Array.from({ length }, (_, n) => 2 * analytic[2 * n]);
  }
  const twiddles = twiddlesOf(length);
  const both = new Float64Array(length);
  for (let i = 2; i < length; i += 2) {
    const real = bins[i] - bins[length - i];
    const imaginary = bins[i + 1] + bins[length - i + 1];
    const oddReal = twiddles[i] * real + twiddles[i + 1] * imaginary;
    const oddImaginary = twiddles[i] * imaginary - twiddles[i + 1] * real;
    both[i] = (bins[i] + bins[length - i] - oddImaginary) / 2;
    both[i + 1] = (bins[i + 1] - bins[length - i + 1] + oddReal) / 2;
  }
  both[0] = (bins[0] + bins[length]) / 2;
  both[1] = (bins[0] - bins[length]) / 2;
  return inverseFft(both);
}

/** |z|² for each complex value. */
export function powerOf(values: Float32Array | Float64Array): Float64Array {
  const power = new Float64Array(values.length / 2);
  for (let k = 0; k < power.length; k++) power[k] = values[2 * k] ** 2 + values[2 * k + 1] ** 2;
  return power;
}

/** The signal and then its reflection, so that its two ends do not meet. */
export function mirrored(signal: Float32Array | Float64Array): Float64Array {
  const both = new Float64Array(2 * signal.length);
  both.set(signal);
  both.reverse().set(signal);
  return both;
}
