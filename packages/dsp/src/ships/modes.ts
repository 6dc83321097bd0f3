/** The ways to split a band into modes. Each gives the modes' spectra over that band, lowest first. */
import { inverseRealFft, powerOf, powerOfTwoFrom, realFft, scaleBins } from '../spectra/fft.ts';
import { remembered } from '../spectra/remembered.ts';
import { emd } from './emd.ts';
import type { ShipFeatureSettings } from './feature-settings.ts';
import { vmdSolver } from './vmd-solver.ts';

/** A run of complex bins from a segment's spectrum. */
export interface Band {
  readonly spectrum: Float64Array;
  readonly firstBin: number;
}

type Splitter = (band: Band, settings: ShipFeatureSettings) => Float64Array[];

/** VMD's filters are smooth, so they are found from the power in this many groups of bins. */
const groups = 1024;
const solverFor = remembered((modes) =>
  vmdSolver({ segments: 1, modes, bins: groups }, { threads: 1 }),
);

/** Frequencies count as cycles a sample at the lowest rate that holds the band. */
const byVmd: Splitter = ({ spectrum, firstBin }, settings) => {
  const power = powerOf(spectrum);
  const width = Math.ceil(power.length / groups);
  const pooled = new Float64Array(Math.ceil(power.length / width));
  for (let k = 0; k < power.length; k++) pooled[Math.floor(k / width)] += power[k];
  const binStep = 0.5 / (firstBin + power.length);
  const axis = { first: (firstBin + (width - 1) / 2) * binStep, step: width * binStep };
  const [{ gains }] = solverFor(settings.modes).solve([pooled], axis, settings);
  // The array of powers is spent, and has the right length for each mode's gains in turn.
  return gains.map((gain) => {
    for (let i = 0; i < gain.length; i++) power.fill(gain[i], i * width, (i + 1) * width);
    return scaleBins(spectrum, power, new Float64Array(spectrum.length));
  });
};

const byEmd: Splitter = ({ spectrum, firstBin }, { modes }) => {
  const end = 2 * firstBin + spectrum.length;
  const length = powerOfTwoFrom(end);
  const whole = new Float64Array(length + 2);
  whole.set(spectrum, 2 * firstBin);
  return emd(inverseRealFft(whole, length), modes).map((mode) =>
    realFft(mode).subarray(2 * firstBin, end),
  );
};

const byBands: Splitter = ({ spectrum }, { modes }) => {
  const edge = (k: number) => 2 * Math.round((k * spectrum.length) / (2 * modes));
  return Array.from({ length: modes }, (_, k) => spectrum.subarray(edge(k), edge(k + 1)));
};

export const splitters: Record<ShipFeatureSettings['decomposition'], Splitter> = {
  vmd: byVmd,
  emd: byEmd,
  bands: byBands,
  none: ({ spectrum }) => [spectrum],
};
