import type { Values } from '@siglab/compute';
import { meanOf } from '../spectra/summaries.ts';
import type { ShipFeatureSettings } from './feature-settings.ts';

const melOf = (hz: number) => Math.log1p(hz / 700);
const hzOf = (mel: number) => 700 * Math.expm1(mel);

/** The log of the mean power in triangular mel filters across a band's bins, less its own mean. */
export function logMel(power: Values, { lowHz, highHz, bins }: ShipFeatureSettings) {
  const floor = 1e-10 * meanOf(power);
  const [low, high] = [melOf(lowHz), melOf(highHz)];
  const edges = Array.from({ length: bins + 2 }, (_, i) => {
    const hz = hzOf(low + ((high - low) * i) / (bins + 1));
    return ((hz - lowHz) / (highHz - lowHz)) * (power.length - 1);
  });
  const levels = new Float64Array(bins).map((_, i) =>
    Math.log(meanUnderTriangle(power, edges[i], edges[i + 1], edges[i + 2]) + floor),
  );
  const mean = meanOf(levels);
  return levels.map((level) => level - mean);
}

/** Each side is at least a bin wide. */
function meanUnderTriangle(power: Values, start: number, centre: number, end: number): number {
  const below = Math.max(centre - start, 1);
  const above = Math.max(end - centre, 1);
  const rise = 1 / below;
  const fall = -1 / above;
  const last = Math.floor(Math.min(centre + above, power.length - 1));
  let total = 0;
  let weights = 0;
  for (let k = Math.max(Math.ceil(centre - below), 0); k <= last; k++) {
    const weight = 1 + (k - centre) * (k < centre ? rise : fall);
    total += weight * power[k];
    weights += weight;
  }
  return total / weights;
}
