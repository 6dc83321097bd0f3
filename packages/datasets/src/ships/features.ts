import { defaultDevice, vectorBits } from '@siglab/compute';
import { BadInputError, type NdArray, sizeOf } from '@siglab/core';
import { shipFeatures, type ShipFeatureSettings, shipFeatureShape } from '@siglab/dsp';
import { cacheEntry } from './cache.ts';
import { listen, type Sound } from './recording.ts';

/** Unlike machines may share a cache, and VMD's last bits depend on the vectors that it ran with. */
const entryFor = ({ digest }: Sound, settings: ShipFeatureSettings) =>
  cacheEntry([digest, settings, defaultDevice() === 'native' && vectorBits()]);

export function hasCachedFeatures(sound: Sound, settings: ShipFeatureSettings): boolean {
  return entryFor(sound, settings).exists();
}

/** [segments, bins, channels]. They are cached by the audio's content, which is streamed. */
export async function featuresOf(
  sound: Sound,
  settings: ShipFeatureSettings,
): Promise<NdArray<Float32Array>> {
  const entry = entryFor(sound, settings);
  const stored = entry.read();
  if (stored) {
    const values = new Float32Array(new Uint8Array(stored).buffer);
    const shape = shipFeatureShape(settings);
    return { shape: [values.length / sizeOf(shape), ...shape], values };
  }
  const features = await shipFeatures(listen(sound), settings).catch((error: unknown) => {
    if (!(error instanceof BadInputError && 'path' in sound.source)) throw error;
    throw new BadInputError(`${sound.source.path}: ${error.message}`, { cause: error });
  });
  entry.write(new Uint8Array(features.values.buffer));
  return features;
}
