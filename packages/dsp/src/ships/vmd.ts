import type { BuildOptions } from '@siglab/compute';
import { BadInputError } from '@siglab/core';
import { inverseRealFft, mirrored, powerOf, powerOfTwoFrom, realFft } from '../spectra/fft.ts';
import { keptVmdSolver, type VmdSettings, vmdSolver } from './vmd-solver.ts';

export interface Decomposition {
  /** Each as long as the signal, in rising order of their centres. */
  readonly modes: Float32Array[];
  /** In cycles a sample. */
  readonly centres: number[];
  readonly iterations: number;
}

const mostKeptGains = 1 << 19;

/** Variational mode decomposition of signals of one length, each by itself. */
export function vmd(
  signals: readonly (Float32Array | Float64Array)[],
  settings: VmdSettings,
  options: Pick<BuildOptions, 'device' | 'threads'> = {},
): Decomposition[] {
  if (signals.length === 0) return [];
  checkVmd(signals, settings);
  const [{ length }] = signals;
  const spectra = signals.map((signal) => realFft(mirrored(signal)).subarray(0, 2 * length));
  // Lengths share their compiled kernels, in eight steps an octave.
  const grain = Math.max(powerOfTwoFrom(length) / 16, 256);
  const bins = grain * Math.ceil(length / grain);
  const shape = { segments: signals.length, modes: settings.modes, bins };
  const isKept = !options.device && shape.segments * shape.modes * bins <= mostKeptGains;
  const solver = isKept
    ? keptVmdSolver({ ...shape, threads: options.threads })
    : vmdSolver(shape, options);
  try {
    const filters = solver.solve(spectra.map(powerOf), { first: 0, step: 0.5 / length }, settings);
    const filtered = new Float64Array(2 * length + 2);
    return filters.map(({ gains, ...rest }, s) => ({
      ...rest,
      modes: gains.map((gain) => {
        const mode = inverseRealFft(scaleBins(spectra[s], gain, filtered), 2 * length);
        return new Float32Array(mode.subarray(0, length));
      }),
    }));
  } finally {
    if (!isKept) solver.dispose();
  }
}

/** Each complex bin times its real gain, written to the start of `into`. */
function scaleBins(spectrum: Float64Array, gains: ArrayLike<number>, into: Float64Array) {
  for (let k = 0; k < gains.length; k++) {
    into[2 * k] = gains[k] * spectrum[2 * k];
    into[2 * k + 1] = gains[k] * spectrum[2 * k + 1];
  }
  return into;
}

function checkVmd(signals: readonly (Float32Array | Float64Array)[], settings: VmdSettings): void {
  const { modes, alpha, tau = 0, tolerance = 0, iterations = 1 } = settings;
  const [{ length }] = signals;
  const rules: [boolean, string][] = [
    [Number.isInteger(modes) && modes >= 1 && modes <= 32, `1 to 32 modes, not ${modes}`],
    [alpha > 0 && alpha < Infinity, `an alpha above 0, not ${alpha}`],
    [tau >= 0 && tau < 4, `a tau from 0 to below 4, not ${tau}`],
    [tolerance >= 0, `a tolerance from 0, not ${tolerance}`],
    [Number.isInteger(iterations) && iterations >= 1, `1 or more iterations, not ${iterations}`],
    [length >= 2, `at least 2 samples, not ${length}`],
    [signals.every((it) => it.length === length), 'signals of one length in each call'],
    [signals.every((it) => it.every(Number.isFinite)), 'finite samples, with no NaN'],
  ];
  const broken = rules.find(([holds]) => !holds);
  if (broken) throw new BadInputError(`VMD needs ${broken[1]}.`);
}
