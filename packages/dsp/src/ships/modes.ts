/** The ways to split a band into modes. Each gives the modes' spectra over that band, lowest first. */
import { type Bins, copyBins, runOf, zeroBins } from '../spectra/bins.ts';
import { inverseRealFft, powerOfTwoFrom } from '../spectra/fft.ts';
import { type Spectrum, spectrumOf } from '../spectra/many-ffts.ts';
import { remembered } from '../spectra/remembered.ts';
import { emd } from './emd.ts';
import type { ShipFeatureSettings } from './feature-settings.ts';
import { vmdSolver } from './vmd-solver.ts';

/** A run of complex bins from a segment's spectrum. */
export interface Band extends Spectrum {
  readonly firstBin: number;
}

type Splitter = (band: Band, settings: ShipFeatureSettings) => Bins[];

/** VMD's filters are smooth, so they are found from the power in this many groups of bins. */
const groups = 1024;
const solverFor = remembered((modes) =>
  vmdSolver({ segments: 1, modes, bins: groups }, { threads: 1 }),
);

/** Frequencies count as cycles a sample at the lowest rate that holds the band. */
const byVmd: Splitter = ({ re, im, power, firstBin }, settings) => {
  const width = Math.ceil(power.length / groups);
  const pooled = new Float64Array(Math.ceil(power.length / width));
  for (let k = 0; k < power.length; k++) pooled[(k / width) | 0] += power[k];
  const binStep = 0.5 / (firstBin + power.length);
  const axis = { first: (firstBin + (width - 1) / 2) * binStep, step: width * binStep };
  const [{ gains }] = solverFor(settings.modes).solve([pooled], axis, settings);
  const modes = zeroBins(gains.length, power.length);
  modes.forEach((mode, m) => {
    for (let group = 0, k = 0; group < pooled.length; group++) {
      const gain = gains[m][group];
      for (const end = Math.min(k + width, power.length); k < end; k++) {
        mode.re[k] = gain * re[k];
        mode.im[k] = gain * im[k];
      }
    }
  });
  return modes;
};

const byEmd: Splitter = ({ re, im, firstBin }, { modes }) => {
  const length = powerOfTwoFrom(2 * (firstBin + re.length));
  const whole = new Float64Array(length + 2);
  for (let k = 0; k < re.length; k++) {
    whole[2 * (firstBin + k)] = re[k];
    whole[2 * (firstBin + k) + 1] = im[k];
  }
  const shape = { length, bins: firstBin + re.length, type: 'float64' } as const;
  const spectra = zeroBins(modes, re.length);
  emd(inverseRealFft(whole, length), modes).forEach((mode, m) =>
    copyBins(
      runOf(
        spectrumOf(shape, (samples) => samples.set(mode)),
        firstBin,
      ),
      spectra[m],
    ),
  );
  return spectra;
};

const byBands: Splitter = (band, { modes }) => {
  const edge = (k: number) => Math.round((k * band.re.length) / modes);
  return Array.from({ length: modes }, (_, k) => runOf(band, edge(k), edge(k + 1)));
};

export const splitters: Record<ShipFeatureSettings['decomposition'], Splitter> = {
  vmd: byVmd,
  emd: byEmd,
  bands: byBands,
  none: (band) => [band],
};
