/**
 * The iteration of variational mode decomposition (Dragomiretskiy and Zosso, 2014, Algorithm 2).
 * Every step scales each bin of the signal's spectrum f̂ by a real number, so a mode is gₖ(ω) f̂(ω)
 * and the multiplier is l(ω) f̂(ω). The kernels update those real gains, and need only |f̂|².
 */
import { buffer, build, type BuildOptions, type Expr, kernel, select, sum } from '@siglab/compute';
import type { Threads } from '../kernels/programs.ts';
import { remembered } from '../spectra/remembered.ts';

export interface VmdSettings {
  readonly modes: number;
  /**
   * A mode's filter is 1 / (1 + α (f − centre)²), with f in cycles a sample, as in the authors'
   * MATLAB code and vmdpy. The paper writes 2α there.
   */
  readonly alpha: number;
  /** The step of the dual ascent. With 0, the default, the modes need not add up to the signal. */
  readonly tau?: number;
  /** Stops once Σₖ ‖change in mode k‖² is at most this share of the signal's energy: 1e-9 by default. */
  readonly tolerance?: number;
  /** The most iterations: 500 by default. */
  readonly iterations?: number;
}

/** Modes are in rising order of their centres. */
export interface ModeFilters {
  readonly gains: ArrayLike<number>[];
  /** In cycles a sample. */
  readonly centres: number[];
  readonly iterations: number;
}

export interface VmdShape {
  readonly segments: number;
  readonly modes: number;
  readonly bins: number;
}

const iterationsBetweenChecks = 10;

function describe({ segments, modes, bins }: VmdShape) {
  const buffers = {
    parameters: buffer([3]),
    frequencies: buffer([bins]),
    power: buffer([segments, bins]),
    gains: buffer([segments, modes, bins]),
    multiplier: buffer([segments, bins]),
    change: buffer([segments, bins]),
    centres: buffer([segments, modes]),
    isDone: buffer([segments]),
    count: buffer([segments]),
  };
  const { parameters, frequencies, power, gains, multiplier, change, centres, isDone, count } =
    buffers;
  const [alpha, tau, tolerance] = [0, 1, 2].map((i) => parameters.at(i));

  const filter = kernel('filter modes', [segments, bins], (s, i) => {
    const isMoving = isDone.at(s).equal(0);
    const before = Array.from({ length: modes }, (_, k) => gains.at(s, k, i));
    const dual = multiplier.at(s, i);
    let total = before.reduce((a, b) => a.add(b));
    const steps = before.map((gain, k) => {
      const others = total.sub(gain);
      const offset = frequencies.at(i).sub(centres.at(s, k));
      const residual = others.neg().add(1).add(dual.mul(0.5));
      const next = select(isMoving, residual.div(alpha.mul(offset).mul(offset).add(1)), gain);
      gains.set([s, k, i], next);
      total = others.add(next);
      return next.sub(gain);
    });
    multiplier.set([s, i], dual.sub(tau.mul(total.sub(1))));
    change.set(
      [s, i],
      steps.map((step) => step.mul(step)).reduce((a, b) => a.add(b)),
    );
  });
  const recentre = kernel('move centres', [segments, modes], (s, k) => {
    const energy = (i: Expr) =>
      gains
        .at(s, k, i)
        .mul(gains.at(s, k, i))
        .mul(power.at(s, i));
    const moment = sum([bins], (i) => energy(i).mul(frequencies.at(i)));
    const total = sum([bins], energy);
    centres.set([s, k], select(total.greater(0), moment.div(total), centres.at(s, k)));
  });
  const judge = kernel('test convergence', [segments], (s) => {
    const moved = sum([bins], (i) => change.at(s, i).mul(power.at(s, i)));
    count.set([s], count.at(s).add(1).sub(isDone.at(s)));
    isDone.set([s], moved.lessEqual(tolerance).as('float32'));
  });
  const clear = kernel('clear', [segments, bins], (s, i) => {
    for (let k = 0; k < modes; k++) gains.set([s, k, i], 0);
    multiplier.set([s, i], 0);
  });
  return { ...buffers, passes: { iterate: [filter, recentre, judge], clear: [clear] } };
}

/** For small batches, which take less time to solve than their kernels take to plan. */
export const keptVmdSolver = remembered(({ threads, ...shape }: VmdShape & Threads) =>
  vmdSolver(shape, { threads }),
);

/** Compiled kernels that find the modes' filters for a batch of power spectra. */
export function vmdSolver(shape: VmdShape, options: BuildOptions = {}) {
  const { segments, modes, bins } = shape;
  const { passes, ...at } = describe(shape);
  const batch = [at.power, at.gains, at.multiplier, at.change, at.centres, at.isDone, at.count];
  const program = build(passes, { ...options, batch });

  /** Bin i lies at `first` + i · `step` cycles a sample. The centres start evenly from `first` to ½. */
  function solve(
    powers: readonly Float64Array[],
    { first, step }: { first: number; step: number },
    { alpha, tau = 0, tolerance = 1e-9, iterations = 500 }: VmdSettings,
  ): ModeFilters[] {
    const shares = new Float32Array(segments * bins);
    powers.forEach((power, s) => {
      const energy = power.reduce((a, b) => a + b, 0) || 1;
      for (let i = 0; i < power.length; i++) shares[s * bins + i] = power[i] / energy;
    });
    const startOf = (_: number, i: number) => first + ((0.5 - first) * (i % modes)) / modes;
    program.write(at.power, shares);
    program.write(at.parameters, [alpha, tau, tolerance]);
    program.write(
      at.frequencies,
      new Float32Array(bins).map((_, i) => first + i * step),
    );
    program.write(at.centres, new Float32Array(segments * modes).map(startOf));
    for (const flags of [at.isDone, at.count]) program.write(flags, new Float32Array(segments));
    program.run(1, 'clear');
    for (let left = iterations; left > 0; left -= iterationsBetweenChecks) {
      program.run(Math.min(left, iterationsBetweenChecks));
      if (!program.read(at.isDone).includes(0)) break;
    }

    const [gains, centres, counts] = [at.gains, at.centres, at.count].map((it) => program.read(it));
    return powers.map(({ length }, s) => {
      const rows = Array.from({ length: modes }, (_, k) => s * modes + k);
      rows.sort((a, b) => centres[a] - centres[b]);
      return {
        gains: rows.map((row) => gains.subarray(row * bins, row * bins + length)),
        centres: rows.map((row) => centres[row]),
        iterations: counts[s],
      };
    });
  }
  return { solve, dispose: program.dispose };
}
