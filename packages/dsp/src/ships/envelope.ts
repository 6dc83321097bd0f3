import { inverseFft, inverseRealFft, powerOfTwoFrom, realFft } from '../spectra/fft.ts';

/**
 * The Hilbert envelope of a run of complex bins, as `length` samples over the same time. Only the
 * lower half of their band is kept, so that the envelope can be squared without aliasing.
 */
export function envelopeOf(spectrum: Float64Array, length: number): Float64Array {
  // Where the band lies makes no difference to the envelope, so it is taken down to zero frequency.
  const coarse = new Float64Array(powerOfTwoFrom(2 * length));
  const shifted = new Float64Array(
    2 * Math.max(powerOfTwoFrom(spectrum.length / 2), coarse.length),
  );
  shifted.set(spectrum);
  const analytic = inverseFft(shifted);
  const shift = Math.log2(analytic.length / coarse.length);
  for (let i = 0; i < analytic.length; i += 2) {
    coarse[i >> shift] += Math.sqrt(analytic[i] ** 2 + analytic[i + 1] ** 2);
  }
  return inverseRealFft(realFft(coarse).subarray(0, 2 * Math.floor(length / 4) + 2), length);
}
