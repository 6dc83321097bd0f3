import type { Tuning } from '../capture/tuner.ts';
import { amplitudeOf, periodOf, type Source } from '../model/source.ts';
import { meanSlope } from '../model/track.ts';

/** A run of a source's symbols in the capture's own terms. */
export function channelOf(source: Source, { centre, step }: Tuning) {
  const period = periodOf(source);
  const firstSample = source.time.values[0] * step;
  const cycles = source.phase.values[0] / (2 * Math.PI) + centre * firstSample;
  return {
    /** Where the first symbol peaks, and the carrier's phase there. */
    firstSample,
    phaseRadians: 2 * Math.PI * (cycles - Math.round(cycles)),
    amplitude: amplitudeOf(source),
    samplesPerSymbol: period * step,
    carrierCyclesPerSample: centre + meanSlope(source.phase) / (2 * Math.PI * period * step),
    rollOff: source.response.rollOff,
  };
}
