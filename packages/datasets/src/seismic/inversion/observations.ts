import { BadInputError } from '@siglab/core';
import { medianOf } from '@siglab/dsp';
import { entriesOf, meanSquareOf, tracesOf } from '../fields.ts';
import type { ElasticSurvey, Field, Shot } from '../propagator/survey.ts';
import { lowPassed, resampled, samplingAt } from '../traces.ts';
import type { InversionSettings } from './settings.ts';

/** All that an inversion knows besides its starting model. */
export interface Observations {
  /** Its step is that of the records and wavelets, and need not be stable. */
  readonly survey: Omit<ElasticSurvey, 'highestVp'>;
  /** [steps], or [shots, sources, steps]. */
  readonly wavelets: Field;
  /** [shots, components, receivers, steps]. */
  readonly records: Field;
}

/** A steeper filter delays the waves more, and so loses more of a short record. */
const filterOrder = 4;
/** The record must hold this many periods of the lowest cutoff. */
const leastPeriods = 1.3;
/** The lowest cutoff is at least this share of the wavelet's peak frequency. */
const lowestShare = 0.1;
const sampledTraces = 199;

export function checkRecords({ survey, records }: Observations): void {
  const { shots, components, steps } = survey;
  const shape = [shots.length, components.length, shots[0].receivers.length, steps];
  if (records.shape.join() === shape.join()) return;
  throw new BadInputError(
    `The records are [${records.shape.join(', ')}]. Give [${shape.join(', ')}]: shots, components, receivers and steps.`,
  );
}

/** From each receiver to the nearest source. */
export function distancesIn({ sources, receivers }: Shot): number[] {
  return receivers.map(({ xMetres, zMetres }) =>
    Math.min(...sources.map((it) => Math.hypot(it.xMetres - xMetres, it.zMetres - zMetres))),
  );
}

/** The cutoffs of the frequency continuation, evenly spaced in octaves. */
export function cutoffsHz(observed: Observations, settings: InversionSettings, highestVp: number) {
  if (settings.bands === 0) return [Infinity];
  const highest =
    settings.highestHz ?? Math.max(1.5 * observed.survey.frequencyHz, settings.lowestHz ?? 0);
  const lowest = settings.lowestHz ?? lowestClearHz(observed, highestVp, highest);
  return Array.from({ length: settings.bands }, (_, band) =>
    settings.bands === 1 ? highest : lowest * (highest / lowest) ** (band / (settings.bands - 1)),
  );
}

/**
 * The lowest cutoff under which the median trace has twice the power of the noise. The noise is
 * what was recorded before any wave could have arrived.
 */
function lowestClearHz({ survey, records }: Observations, highestVp: number, highestHz: number) {
  const { stepSeconds, steps, shots } = survey;
  // One component is enough, and keeps units apart.
  const gathers = entriesOf(records).map((shot) => tracesOf(entriesOf(shot)[shot.shape[0] - 1]));
  const silences = gathers.flatMap((traces, shot) =>
    distancesIn(shots[shot]).map((metres, at) =>
      traces[at].subarray(0, metres / highestVp / stepSeconds),
    ),
  );
  const some = (traces: Float32Array[]) =>
    traces.filter((_, at) => at % Math.ceil(traces.length / sampledTraces) === 0);
  const noise = Float32Array.from(some(silences).flatMap((trace) => [...trace]));
  const live = some(gathers.flat().filter((trace) => trace.some(Boolean)));
  const power = (values: Float32Array, hz: number) =>
    meanSquareOf(
      lowPassed({ shape: [values.length], values }, hz * stepSeconds, filterOrder).values,
    );
  const lowestHz = Math.max(leastPeriods / (steps * stepSeconds), lowestShare * survey.frequencyHz);
  for (let hz = lowestHz; hz < highestHz; hz *= 1.1) {
    const recorded = medianOf(live.map((trace) => power(trace, hz)));
    if (recorded > 2 * power(noise, hz)) return hz;
  }
  return highestHz;
}

/** The same observations, as a low-passed source would have given them at another step. */
export function inBand(
  observed: Observations,
  cutoffHz: number,
  stepSeconds: number,
): Observations {
  const from = observed.survey.stepSeconds;
  const sampling = samplingAt(stepSeconds, observed.survey);
  const convert = (traces: Field) =>
    resampled(lowPassed(traces, cutoffHz * from, filterOrder), from, sampling);
  return {
    survey: { ...observed.survey, ...sampling },
    wavelets: convert(observed.wavelets),
    records: convert(observed.records),
  };
}
