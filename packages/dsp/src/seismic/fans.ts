/** Takes a gather's spectra onto an even grid, through a fan for each direction, and back. */
import { lanes, roundedUp } from '../kernels/chain.ts';
import { phaseOf } from '../kernels/complex.ts';
import { type Bins, copyBins, padBins, runOf, zeroBins } from '../spectra/bins.ts';
import { powerOfTwoFrom } from '../spectra/fft.ts';
import { fanKernelsFor, logOf } from './fan-kernels.ts';
import type { Spectra } from './spectra.ts';
import type { Shift } from './transforms.ts';

/** A mix of two flattened traces, and the time at which it arrives. */
export interface GridNode {
  /** A trace's place; or −2 for the mean of the first few, and −1 for that of the last few. */
  readonly sources: readonly [number, number];
  readonly shares: readonly [number, number];
  readonly time: number;
}

export interface Grid {
  /** For each trace, what takes its gain and its arrival time away. */
  readonly flattening: readonly Shift[];
  /** How many traces make each end's mean. */
  readonly edgeTraces: number;
  readonly nodes: readonly GridNode[];
  /** For each trace. */
  readonly nearest: readonly number[];
}

/** It passes slopes from `least` / `width` to `most` · `width`, and none past the square of that. */
export interface Fan {
  /** In samples a node. */
  readonly least: number;
  readonly most: number;
  readonly width: number;
}

/** A run takes up to this many strips of bins. */
const mostStrips = 32;

/** Both fields at each trace's nearest node. The spectra's own rows become the down-going ones. */
export function throughFans(spectra: Spectra, grid: Grid, fan: Fan) {
  const [{ rows, length }, bins] = [spectra, spectra.power.length];
  const strips = roundedUp(bins / lanes / Math.ceil(bins / lanes / mostStrips), 4);
  const program = programFor(spectra, grid, fan, strips);
  const fields = { up: zeroBins(rows.length, bins), down: rows };
  for (let first = 0; first < bins; first += strips * lanes) {
    const run = Array.from({ length: strips * lanes }, (_, k) => first + k);
    const ofRun = (row: Bins) => runOf(row, first, first + run.length);
    program.view('bins').set(run);
    program.view('logBins').set(run.map((bin) => logOf(bin / length)));
    rows.forEach((row, i) => padBins(ofRun(row), program.bins('spectra', i)));
    program.run();
    for (const wave of ['up', 'down'] as const) {
      fields[wave].forEach((row, i) => copyBins(program.bins(wave, i), ofRun(row)));
    }
  }
  return fields;
}

function programFor(spectra: Spectra, grid: Grid, { least, most, width }: Fan, strips: number) {
  const { flattening, edgeTraces, nodes, nearest } = grid;
  const shape = { traces: roundedUp(nearest.length), nodes: powerOfTwoFrom(nodes.length), strips };
  const program = fanKernelsFor(shape, spectra);
  const shareAt = (fromEnd: number) => Number(fromEnd < edgeTraces) / edgeTraces;
  const settings = [
    ['gains', flattening.map(({ gain }) => gain)],
    ['phases', flattening.map(({ delay }) => phaseOf(-delay / spectra.length))],
    ['edges', nearest.flatMap((_, i) => [shareAt(i), shareAt(nearest.length - 1 - i)])],
    ['sources', nodes.flatMap(({ sources }) => sources)],
    ['shares', nodes.flatMap(({ shares }) => shares)],
    ['nodePhases', nodes.map(({ time }) => phaseOf(-time / spectra.length))],
    ['nearest', nearest],
    ['fan', [logOf(least / width), logOf(most * width), 1 / Math.max(Math.log(width), 1e-9)]],
  ] as const;
  for (const [name, values] of settings) program.view(name).fill(0).set(values);
  return program;
}
