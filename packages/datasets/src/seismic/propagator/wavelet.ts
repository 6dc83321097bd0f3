import type { Field } from './survey.ts';

/** A Ricker wavelet with a peak of 1. The default delay lets it start from 10⁻⁸. */
export function ricker(
  frequencyHz: number,
  stepSeconds: number,
  steps: number,
  delaySeconds = 1.5 / frequencyHz,
): Field {
  const values = Float32Array.from({ length: steps }, (_, i) => {
    const phase = (Math.PI * frequencyHz * (i * stepSeconds - delaySeconds)) ** 2;
    return (1 - 2 * phase) * Math.exp(-phase);
  });
  return { shape: [steps], values };
}
