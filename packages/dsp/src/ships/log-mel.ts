import { meanOf } from '../spectra/averages.ts';
import { powerOf } from '../spectra/fft.ts';
import type { ShipFeatureSettings } from './feature-settings.ts';

const melOf = (hz: number) => Math.log1p(hz / 700);
const hzOf = (mel: number) => 700 * Math.expm1(mel);

/** The log of the mean power in triangular mel filters across a band's bins, less its own mean. */
export function logMel(spectrum: Float64Array, { lowHz, highHz, bins }: ShipFeatureSettings) {
  const power = powerOf(spectrum);
  const floor = 1e-10 * meanOf(power);
  const [low, high] = [melOf(lowHz), melOf(highHz)];
  const edge = (i: number) =>
    ((hzOf(low + ((high - low) * i) / (bins + 1)) - lowHz) / (highHz - lowHz)) * (power.length - 1);
  const levels = Float64Array.from({ length: bins }, (_, i) => {
    const centre = edge(i + 1);
    const [below, above] = [Math.max(centre - edge(i), 1), Math.max(edge(i + 2) - centre, 1)];
    const last = Math.min(centre + above, power.length - 1);
    let [total, weights] = [0, 0];
    for (let k = Math.max(Math.ceil(centre - below), 0); k <= last; k++) {
      const weight = 1 - (k < centre ? (centre - k) / below : (k - centre) / above);
      total += weight * power[k];
      weights += weight;
    }
    return Math.log(total / weights + floor);
  });
  const mean = meanOf(levels);
  return levels.map((level) => level - mean);
}
