import { type NdArray, sizeOf, zeros } from '@siglab/core';
import { featuresOf, type Sound } from '@siglab/datasets';
import { type ShipFeatureSettings, shipFeatureShape } from '@siglab/dsp';
import type { RecogniserSettings } from './config.ts';

/** The kinds of feature that lie side by side in the network's input. */
export function kindsOf({ features, withLogMel }: RecogniserSettings): ShipFeatureSettings[] {
  return withLogMel
    ? [features, { ...features, kind: 'logMel', decomposition: 'none' }]
    : [features];
}

/** How many numbers the input of one segment has. */
export function inputSize(settings: RecogniserSettings): number {
  return kindsOf(settings).reduce((sum, kind) => sum + sizeOf(shipFeatureShape(kind)), 0);
}

/** [segments, bins, channels]. */
export async function inputOf(sound: Sound, settings: RecogniserSettings) {
  const parts = [];
  for (const kind of kindsOf(settings)) parts.push(await featuresOf(sound, kind));
  return parts.reduce(sideBySide);
}

function sideBySide(left: NdArray<Float32Array>, right: NdArray<Float32Array>) {
  const [[segments, bins, first], second] = [left.shape, right.shape[2]];
  const joined = zeros([segments, bins, first + second]);
  for (let point = 0, to = 0; point < segments * bins; point++) {
    for (let at = 0; at < first; at++) joined.values[to++] = left.values[point * first + at];
    for (let at = 0; at < second; at++) joined.values[to++] = right.values[point * second + at];
  }
  return joined;
}
