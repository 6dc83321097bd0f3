const isModerate = (peak: number) => peak > 2 ** -30 && peak < 2 ** 34;

function peakOf(samples: Float32Array, stride: number): number {
  let peak = 0;
  for (let n = 0; n < samples.length; n += stride) peak = Math.max(peak, Math.abs(samples[n]));
  return peak;
}

/** Audio at a level whose powers fit in float32. Nearly all is, which a few samples show. */
export function atModerateLevel(samples: Float32Array): Float32Array {
  if (isModerate(peakOf(samples, 1009))) return samples;
  const peak = peakOf(samples, 1);
  return peak > 0 && !isModerate(peak) ? samples.map((sample) => sample / peak) : samples;
}
