import type { Threads } from '../kernels/programs.ts';
import { type Grid, type GridNode, throughFans } from './fans.ts';
import { onLiveTraces, type VspGather, type Wavefields } from './gather.ts';
import { type Moveout, moveoutOf, usualSpacing } from './moveout.ts';
import { spectraOf, tracesOf } from './spectra.ts';

export interface FkSettings {
  /** Traces that are added past each end, along the first arrivals, and tapered. */
  readonly extension: number;
  /** How many of the last traces are averaged to make them. */
  readonly edgeTraces: number;
  /** A fan passes the slownesses within this factor of the gather's, and slopes off to its square. */
  readonly fan: number;
}

export const fkDefaults: FkSettings = { extension: 170, edgeTraces: 8, fan: 2 };

/**
 * The classical f-k filter: a fan for each sign of slope. The traces are first corrected for gain
 * and timing, and laid on an even grid of depths along their arrivals, which also fills dead ones.
 */
export function fkFilter(gather: VspGather, settings = fkDefaults, options?: Threads): Wavefields {
  return onLiveTraces(gather, (live, energies) => {
    const spectra = spectraOf(live.traces, options, energies);
    const moveout = moveoutOf(spectra, live);
    const { arrivals, statics, gains, slownesses } = moveout;
    const grid = evenGrid(live.depthsMetres, moveout, settings);
    const slopes = Float64Array.from(slownesses, (it) => Math.abs(it) * grid.spacing).sort();
    const [least, most] = [0.02, 0.98].map((share) => slopes[Math.floor(share * slopes.length)]);
    const { up, down } = throughFans(spectra, grid, { least, most, width: settings.fan });
    const toReceivers = (sign: number) =>
      grid.nearest.map((node, i) => {
        const offGrid = arrivals[i] - statics[i] - grid.nodes[node].time;
        return { gain: gains[i], delay: statics[i] + sign * offGrid };
      });
    return {
      up: tracesOf(spectra, up, toReceivers(-1)),
      down: tracesOf(spectra, down, toReceivers(1)),
    };
  });
}

/** A gather with one long gap gets no more nodes than this for each trace. */
const mostNodes = 4;

function evenGrid(
  depths: readonly number[],
  moveout: Moveout,
  { extension, edgeTraces }: FkSettings,
): Grid & { spacing: number } {
  const last = depths.length - 1;
  const span = depths[last] - depths[0];
  const steps = Math.min(Math.round(span / usualSpacing(depths)), mostNodes * last);
  const spacing = span / steps;
  const timeOf = (i: number) => moveout.arrivals[i] - moveout.statics[i];
  let above = 0;
  const nodes = Array.from({ length: steps + 1 + 2 * extension }, (_, node): GridNode => {
    const depth = depths[0] + (node - extension) * spacing;
    const past = Math.max(extension - node, node - extension - steps);
    if (past > 0) {
      const [end, mean] = node < extension ? [0, -2] : [last, -1];
      const taper = Math.cos((Math.PI * past) / (2 * extension + 2)) ** 2;
      return {
        sources: [mean, mean],
        shares: [taper, 0],
        time: timeOf(end) + (depth - depths[end]) * moveout.slownesses[Math.min(end, last - 1)],
      };
    }
    while (above < last - 1 && depths[above + 1] <= depth) above++;
    const along = (depth - depths[above]) / (depths[above + 1] - depths[above] || 1);
    return {
      sources: [above, above + 1],
      shares: [1 - along, along],
      time: (1 - along) * timeOf(above) + along * timeOf(above + 1),
    };
  });
  const nearest = depths.map((depth) => extension + Math.round((depth - depths[0]) / spacing));
  const flattening = moveout.gains.map((gain, i) => ({
    gain: 1 / gain,
    delay: -moveout.arrivals[i],
  }));
  return { flattening, edgeTraces: Math.min(edgeTraces, last), nodes, nearest, spacing };
}
