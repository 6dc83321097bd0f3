import { onLiveTraces, type VspGather, type Wavefields } from './gather.ts';
import { type Moveout, moveoutOf, usualSpacing } from './moveout.ts';
import { delayed, spectraOf, tracesOf } from './spectra.ts';
import { addByDirection, wavenumberCount, wavenumbersOf } from './wavenumbers.ts';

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
export function fkFilter(gather: VspGather, settings = fkDefaults): Wavefields {
  return onLiveTraces(gather, (live) => {
    const spectra = spectraOf(live.traces);
    const moveout = moveoutOf(spectra, live);
    const { step } = spectra;
    const { arrivals, statics, gains } = moveout;
    const flat = spectra.rows.map((row, i) => delayed(row, 1 / gains[i], -arrivals[i], step));
    const grid = evenGrid(live.depthsMetres, moveout, settings);
    const rows = grid.nodes.map(({ shares, time }) => {
      const row = new Float64Array(flat[0].length);
      for (const [i, share] of shares)
        for (let at = 0; at < row.length; at++) row[at] += share * flat[i][at];
      return delayed(row, 1, time, step);
    });
    const sorted = Float64Array.from(
      moveout.slownesses,
      (it) => Math.abs(it) * grid.spacing,
    ).sort();
    const slopes = [0.02, 0.98].map((share) => sorted[Math.floor(share * sorted.length)]);
    const [down, up] = fans(rows, step, (slope) => passed(slope, slopes, settings.fan));
    const atReceivers = (field: Float64Array[], sign: number) =>
      tracesOf(
        spectra,
        grid.nearest.map((node, i) => {
          const offGrid = arrivals[i] - statics[i] - grid.nodes[node].time;
          return delayed(field[node], gains[i], statics[i] + sign * offGrid, step);
        }),
      );
    return { up: atReceivers(up, -1), down: atReceivers(down, 1) };
  });
}

/** A gather with one long gap gets no more nodes than this for each trace. */
const mostNodes = 4;

/** Each node is a mix of flattened traces, and the time at which that mix arrives. */
function evenGrid(
  depths: readonly number[],
  moveout: Moveout,
  { extension, edgeTraces }: FkSettings,
) {
  const last = depths.length - 1;
  const span = depths[last] - depths[0];
  const steps = Math.min(Math.round(span / usualSpacing(depths)), mostNodes * last);
  const spacing = span / steps;
  const timeOf = (i: number) => moveout.arrivals[i] - moveout.statics[i];
  let above = 0;
  const nodes = Array.from({ length: steps + 1 + 2 * extension }, (_, node) => {
    const depth = depths[0] + (node - extension) * spacing;
    const past = Math.max(extension - node, node - extension - steps);
    if (past > 0) {
      const [end, inward] = node < extension ? [0, 1] : [last, -1];
      const count = Math.min(edgeTraces, last);
      const taper = Math.cos((Math.PI * past) / (2 * extension + 2)) ** 2;
      return {
        shares: Array.from({ length: count }, (_, i) => [end + inward * i, taper / count]),
        time: timeOf(end) + (depth - depths[end]) * moveout.slownesses[Math.min(end, last - 1)],
      };
    }
    while (above < last - 1 && depths[above + 1] <= depth) above++;
    const along = (depth - depths[above]) / (depths[above + 1] - depths[above] || 1);
    return {
      shares: [
        [above, 1 - along],
        [above + 1, along],
      ],
      time: (1 - along) * timeOf(above) + along * timeOf(above + 1),
    };
  });
  const nearest = depths.map((depth) => extension + Math.round((depth - depths[0]) / spacing));
  return { nodes, nearest, spacing };
}

function passed(slope: number, [least, most]: number[], fan: number): number {
  if (!(slope > 0)) return 0;
  const outside = Math.max(least / slope, slope / most);
  if (outside <= fan) return 1;
  return outside >= fan * fan
    ? 0
    : Math.sin((Math.PI / 2) * (Math.log(outside) / Math.log(fan))) ** 2;
}

/** `gainAt` takes the size of a slope, in samples a trace. */
function fans(rows: Float64Array[], step: number, gainAt: (slope: number) => number) {
  const [down, up] = [0, 1].map(() => rows.map((row) => new Float64Array(row.length)));
  const count = wavenumberCount(rows);
  const gains = new Float64Array(count);
  for (let bin = 1; bin < rows[0].length / 2; bin++) {
    for (let k = 1; k < count / 2; k++) {
      gains[k] = gains[count - k] = gainAt((2 * Math.PI * k) / (count * bin * step));
    }
    addByDirection({ up, down }, bin, wavenumbersOf(rows, bin, count), gains);
  }
  return [down, up];
}
