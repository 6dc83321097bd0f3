import { peakOf } from '../spectra/summaries.ts';

const isModerate = (peak: number) => peak > 2 ** -30 && peak < 2 ** 34;

/** Audio at a level whose powers fit in float32. Nearly all is, which a few samples show. */
export function atModerateLevel(samples: Float32Array): Float32Array {
  if (isModerate(peakOf(samples, 1009))) return samples;
  const peak = peakOf(samples);
  return peak > 0 && !isModerate(peak) ? samples.map((sample) => sample / peak) : samples;
}
