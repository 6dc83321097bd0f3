import { Framer, medianOf, powerSpectrum, type ShipFeatureSettings } from '@siglab/dsp';
import { listen, type Sound } from './recording.ts';

const mostSeconds = 30;
const frameSeconds = 0.25;
/** Below the louder bands. Real recordings reach about 25 dB, and resampled ones 50 dB or more. */
const emptyDb = 45;

/**
 * The lowest third of an octave in the band that the sound has nothing in, judged by its start.
 * A sample rate cannot tell, since audio is often converted up from a lower one.
 */
export function emptyBandOf(
  sound: Sound,
  { lowHz, highHz }: Pick<ShipFeatureSettings, 'lowHz' | 'highHz'>,
): [lowHz: number, highHz: number] | undefined {
  const { power, binHz } = openingSpectrum(sound);
  const count = Math.ceil(3 * Math.log2(highHz / lowHz));
  const edge = (at: number) => Math.round(lowHz * (highHz / lowHz) ** (at / count));
  const levels = Array.from({ length: count }, (_, at) =>
    medianOf(power.subarray(edge(at) / binHz, edge(at + 1) / binHz + 1)),
  );
  const upperQuartile = levels.toSorted((a, b) => b - a)[count >> 2];
  const empty = levels.findIndex((level) => level < upperQuartile * 10 ** (-emptyDb / 10));
  return empty < 0 ? undefined : [edge(empty), edge(empty + 1)];
}

function openingSpectrum(sound: Sound) {
  const { sampleRateHz, blocks } = listen(sound);
  const frameLength = 2 ** Math.ceil(Math.log2(frameSeconds * sampleRateHz));
  const [framer, binHz] = [new Framer(frameLength), sampleRateHz / frameLength];
  const power = new Float64Array(frameLength / 2 + 1);
  let frames = 0;
  for (const block of blocks) {
    for (const frame of framer.push(block)) {
      const spectrum = powerSpectrum(frame, { frameLength });
      spectrum.forEach((value, at) => (power[at] += value));
      if (spectrum.some(Boolean)) frames++;
    }
    if (frames / binHz >= mostSeconds) break;
  }
  return { power, binHz };
}
