import { BadInputError, type NdArray, zeros } from '@siglab/core';
import { energyOf } from '../spectra/summaries.ts';

export type Traces = NdArray<Float32Array>;

/** One shot and one component of a vertical seismic profile. */
export interface VspGather {
  /** [traces, samples], shallowest first. A trace of zeros is dead. */
  readonly traces: Traces;
  readonly intervalSeconds: number;
  /** Never falling. They may be uneven, and may repeat. */
  readonly depthsMetres: readonly number[];
  /** The events' apparent speeds along the well, in m/s. By default they are measured. */
  readonly velocities?: readonly number[];
}

/** Each has the gather's shape. What they leave of it is noise. */
export interface Wavefields {
  readonly up: Traces;
  readonly down: Traces;
}

export function rowsOf({ shape: [count, samples], values }: Traces): Float32Array[] {
  return Array.from({ length: count }, (_, i) => values.subarray(i * samples, (i + 1) * samples));
}

export function tracesFrom(rows: readonly ArrayLike<number>[]): Traces {
  const traces = zeros([rows.length, rows[0].length]);
  rows.forEach((row, i) => traces.values.set(row, i * row.length));
  return traces;
}

/** A trace this far below the strongest, 120 dB, holds only rounding errors. */
const deadShare = 1e-12;

/** The places of the traces that hold a signal. */
export const liveTraces = (traces: Traces) => liveAmong(rowsOf(traces).map(energyOf));

function liveAmong(energies: number[]): number[] {
  const least = deadShare * energies.reduce((a, b) => Math.max(a, b), 0);
  return [...energies.keys()].filter((i) => energies[i] > least);
}

/** Separates the live traces as a gather of their own. What is dead or muted stays zero. */
export function onLiveTraces(
  gather: VspGather,
  separate: (live: VspGather, energies: number[]) => Wavefields,
): Wavefields {
  const { traces, depthsMetres } = gather;
  const rows = rowsOf(traces);
  const energies = rows.map(energyOf);
  const live = liveAmong(energies);
  const energy = energies.reduce((a, b) => a + b, 0);
  const problem = problemOfTraces(traces, energy) ?? problemOfGeometry(gather, live);
  if (problem) throw new BadInputError(problem);

  const areAllLive = live.length === rows.length;
  const { up, down } = separate(
    {
      ...gather,
      traces: areAllLive ? traces : tracesFrom(live.map((i) => rows[i])),
      depthsMetres: live.map((i) => depthsMetres[i]),
    },
    live.map((i) => energies[i]),
  );
  const muted = live.map((i) => rows[i].findIndex((value) => value !== 0));
  const spread = (field: Traces) => {
    const found = rowsOf(field).map((row, at) => row.fill(0, 0, muted[at]));
    if (areAllLive) return field;
    const all = zeros(traces.shape);
    found.forEach((row, at) => all.values.set(row, live[at] * row.length));
    return all;
  };
  return { up: spread(up), down: spread(down) };
}

export const leastLevels = 4;
const leastSamples = 32;
const mostValues = 1e8;

/** Why these traces cannot be separated, whatever their geometry. */
export function problemOfTraces(
  { shape: [count, samples], values }: Traces,
  energy = energyOf(values),
): string | undefined {
  if (count < leastLevels) {
    return `The gather has ${count === 1 ? 'a single trace' : `${count} traces`}. Waves are told apart by their slopes, so give at least ${leastLevels}.`;
  }
  if (samples < leastSamples) {
    return `The traces have ${samples} samples. Give at least ${leastSamples}, as traces × samples.`;
  }
  if (values.length > mostValues) {
    return `The gather has ${count} × ${samples} samples (limit ${mostValues}). Cut it in depth or in time.`;
  }
  if (energy === 0)
    return 'Every sample is zero, so there is nothing to separate. Check the export.';
  if (Number.isFinite(energy)) return undefined;
  const at = values.findIndex((value) => !Number.isFinite(value));
  return `Sample ${(at % samples) + 1} of trace ${Math.floor(at / samples) + 1} is ${values[at]}. Repair it, or fill the trace with zeros to mark it dead.`;
}

function problemOfGeometry(
  { traces, intervalSeconds, depthsMetres, velocities }: VspGather,
  live: number[],
) {
  const isPositive = (value: number) => value > 0 && value < Infinity;
  if (!isPositive(intervalSeconds)) {
    return `The sample interval is ${intervalSeconds} s. Give one above 0.`;
  }
  const isInOrder = (depth: number, i: number) => depth >= (depthsMetres[i - 1] ?? depth);
  if (depthsMetres.length !== traces.shape[0] || !depthsMetres.every(isInOrder)) {
    return `Give a depth for each of the ${traces.shape[0]} traces, shallowest first.`;
  }
  const levels = new Set(live.map((i) => depthsMetres[i])).size;
  if (levels < leastLevels) {
    return `Only ${levels} of the gather's depths hold a signal. Give at least ${leastLevels}.`;
  }
  if (!velocities || (velocities.length > 0 && velocities.every(isPositive))) return undefined;
  return `The velocities are [${velocities.join(', ')}]. Give one or more, in m/s and above 0.`;
}
