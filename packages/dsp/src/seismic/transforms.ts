/** Between traces and their spectra, by kernels that scale and delay each trace on the way. */
import type { Expr } from '@siglab/compute';
import { zeros } from '@siglab/core';
import { Chain, complexIn, roundedUp } from '../kernels/chain.ts';
import { phaseOf, phasor } from '../kernels/complex.ts';
import { inverseRealTransform, realTransform, roomFor } from '../kernels/fourier.ts';
import { type ChainProgram, programsOf, rowsFor, type Threads } from '../kernels/programs.ts';
import { type Bins, copyBins, zeroBins } from '../spectra/bins.ts';
import { rowsOf, type Traces } from './gather.ts';

export interface Shift {
  readonly gain: number;
  /** In samples. */
  readonly delay: number;
}

interface Shape {
  readonly rows: number;
  readonly length: number;
}

/** The buffers of a `Shift` for each row, and its e^(−iω·delay) at each bin. */
function shiftsIn(chain: Chain, bins: number) {
  const [gains, phases] = [chain.buffer([]), chain.buffer([], 'int32')];
  const counts = chain.table(bins, (k) => k, 'int32');
  const turn = (row: Expr, k: Expr) => phasor(counts.at(k).mul(phases.at(row)));
  return { gains, phases, turn };
}

function shifting<Program extends ChainProgram<'gains' | 'phases'>>(
  program: Program,
  length: number,
) {
  const shift = (slot: number, { gain, delay }: Shift) => {
    program.view('gains')[slot] = gain;
    program.view('phases')[slot] = phaseOf(-delay / length);
  };
  return { program, shift };
}

const analyserFor = programsOf('spectra of traces', ({ rows, length }: Shape) => {
  const [chain, bins] = [new Chain(rows), length / 2 + 1];
  const { gains, phases, turn } = shiftsIn(chain, bins);
  const [samples, spectra] = [chain.buffer([length]), chain.buffer([2, roundedUp(bins)])];
  const { at, set } = complexIn(spectra);
  const signal = (row: Expr, n: Expr) => samples.at(row, n).mul(gains.at(row));
  realTransform(chain, length, signal, bins, (row, k, bin) => set(row, k, bin.mul(turn(row, k))));
  const weights = chain.buffer([]);
  const power = chain.acrossRows(bins, (row, k) => at(row, k).power().mul(weights.at(row)));
  return { chain, buffers: { samples, gains, phases, spectra, weights, power } };
});

/** It also gives the power in each bin, as a weighted sum over the rows. */
export const analyser = (count: number, length: number, options: Threads) =>
  shifting(analyserFor({ rows: rowsFor(count, length), length }, options), length);

/** The first bins of traces whose length is a power of two. */
export function analyse(
  traces: Float32Array[],
  shifts: Shift[],
  { bins, threads }: { bins: number } & Threads,
): Bins[] {
  const { program, shift } = analyser(traces.length, traces[0].length, { threads });
  const field = zeroBins(traces.length, bins);
  program.pass(traces.length, {
    load(i, slot) {
      program.row('samples', slot).set(traces[i]);
      shift(slot, shifts[i]);
    },
    take: (i, slot) => copyBins(program.bins('spectra', slot), field[i]),
  });
  return field;
}

const synthesiserFor = programsOf('traces of spectra', ({ rows, length }: Shape) => {
  const [chain, bins] = [new Chain(rows), length / 2 + 1];
  const { gains, phases, turn } = shiftsIn(chain, bins);
  const [spectra, samples] = [chain.buffer([2, roundedUp(bins)]), chain.buffer([roomFor(length)])];
  const shifted = (row: Expr, k: Expr) =>
    complexIn(spectra)
      .at(row, k)
      .mul(turn(row, k))
      .scale(gains.at(row).mul(1 / length));
  inverseRealTransform(chain, length, shifted, samples);
  return { chain, buffers: { spectra, gains, phases, samples } };
});

/** The first samples of traces of `length`. Missing bins count as zero. */
export function synthesise(
  field: Bins[],
  shifts: Shift[],
  { length, samples, threads }: { length: number; samples: number } & Threads,
): Traces {
  const shape = { rows: rowsFor(field.length, length), length };
  const { program, shift } = shifting(synthesiserFor(shape, { threads }), length);
  const traces = zeros([field.length, samples]);
  const rows = rowsOf(traces);
  program.view('spectra').fill(0);
  program.pass(field.length, {
    load(i, slot) {
      copyBins(field[i], program.bins('spectra', slot));
      shift(slot, shifts[i]);
    },
    take: (i, slot) => rows[i].set(program.row('samples', slot).subarray(0, samples)),
  });
  return traces;
}
