/** Each trace's depth, and which way is down. */
import { counted } from '@siglab/core';
import { leastLevels, liveTraces, rowsOf, slopesOf, tracesFrom } from '@siglab/dsp';
import { segyMetres } from '@siglab/formats';
import { countValues, type Depths, type Group, type Headers } from './headers.ts';
import type { GatherPlan } from './survey.ts';

const elevationByte = 41;
const lengthBytes = [37, 41, 45, 49, 53, 81, 85, 181, 185];
const [votingGathers, votingTraces] = [3, 48];

export function depthsOf(headers: Headers): Depths {
  const { segy, usable, options, notes } = headers;
  const { dz, depthByte = elevationByte, unit = segy.lengthUnit } = options;
  if (dz !== undefined) {
    notes.add('Depths are from --dz, below the first trace.');
    return undefined;
  }
  if (unit !== undefined && unit !== 'metres' && unit !== 'feet') {
    throw headers.refusal(`--unit is ${unit}. Give metres or feet.`);
  }
  const values = segyMetres(segy, depthByte, unit);
  const levels = countValues(usable, values);
  if (levels < leastLevels) {
    const varying = lengthBytes.filter(
      (byte) => countValues(usable, headers.column(byte)) >= leastLevels,
    );
    throw headers.refusal(
      `The receiver depths at byte ${depthByte} take only ${counted(levels, 'value')}. ` +
        (varying.length > 0 ? `Lengths do vary at byte ${varying.join(' and ')}. ` : '') +
        'Say where the depths are with --depth-byte, or give an even spacing with --dz.',
    );
  }
  notes.add(`Depths are from byte ${depthByte}, in ${unit ?? 'metres (the file states no unit)'}.`);
  return areBelowDatum(headers) ? values.map((value) => 0 - value) : values;
}

/** As the standard has it: elevations, none of which is positive. */
function areBelowDatum(headers: Headers): boolean {
  const values = headers.column(headers.options.depthByte ?? elevationByte);
  return headers.usable.every((i) => values[i] <= 0);
}

export function inDepthOrder(
  headers: Headers,
  depths: Depths,
  group: Group,
): Omit<GatherPlan, 'name'> {
  const placed = group
    .map((i, at) => ({ i, depth: depths?.[i] ?? at * (headers.options.dz ?? 0) }))
    .filter(({ i }) => !headers.isDead(i))
    .sort((a, b) => a.depth - b.depth);
  const traces = placed.map(({ i }) => i);
  if (countValues(traces, headers.column('delayMs')) > 1) {
    throw headers.refusal(
      'The traces of a gather start at different times (bytes 109–110). Export them with one start.',
    );
  }
  return { traces, depthsMetres: placed.map(({ depth }) => depth) };
}

/** Positive numbers may be depths or elevations. The strongest wave, which goes down, tells which. */
export function facingDown(
  headers: Headers,
  gathers: GatherPlan[],
  intervalSeconds: number,
): GatherPlan[] {
  if (areBelowDatum(headers)) return gathers;
  const rows = rowsOf(headers.segy.traces);
  const votes = gathers.slice(0, votingGathers).map(({ traces, depthsMetres }) => {
    const live = liveTraces(tracesFrom(traces.map((i) => rows[i]))).slice(-votingTraces);
    if (live.length < leastLevels) return 0;
    const [, slope] = slopesOf({
      traces: tracesFrom(live.map((at) => rows[traces[at]])),
      depthsMetres: live.map((at) => depthsMetres[at]),
      intervalSeconds,
    });
    return Math.sign(slope);
  });
  if (votes.reduce((sum, vote) => sum + vote) >= 0) return gathers;
  headers.notes.add(
    'They are elevations, since the strongest wave reaches the lower numbers later. Depths are below their datum.',
  );
  return gathers.map(({ name, traces, depthsMetres }) => ({
    name,
    traces: traces.toReversed(),
    depthsMetres: depthsMetres.map((height) => 0 - height).reverse(),
  }));
}
