/** The ways to split a band into modes. Each gives the modes' spectra over that band, lowest first. */
import type { Values } from '@siglab/compute';
import { type Bins, runOf, zeroBins } from '../spectra/bins.ts';
import { inverseRealFft, powerOfTwoFrom } from '../spectra/fft.ts';
import { type Spectrum, spectrumOf } from '../spectra/many-ffts.ts';
import { emd } from './emd.ts';
import type { ShipFeatureSettings } from './feature-settings.ts';
import { keptVmdSolver } from './vmd-solver.ts';

/** A run of complex bins from a segment's spectrum. */
export interface Band extends Spectrum {
  readonly firstBin: number;
}

/** Each mode lasts until the next is asked for. */
type Splitter = (band: Band, settings: ShipFeatureSettings) => Iterable<Bins>;

/** VMD's filters are smooth, so they are found from the power in this many groups of bins. */
const groups = 1024;

/** Frequencies count as cycles a sample at the lowest rate that holds the band. */
function* byVmd(band: Band, settings: ShipFeatureSettings) {
  const { power, firstBin } = band;
  const width = Math.ceil(power.length / groups);
  const binStep = 0.5 / (firstBin + power.length);
  const axis = { first: (firstBin + (width - 1) / 2) * binStep, step: width * binStep };
  const solver = keptVmdSolver({ segments: 1, modes: settings.modes, bins: groups, threads: 1 });
  const [{ gains }] = solver.solve([pooled(power, width)], axis, settings);
  const [mode] = zeroBins(1, power.length);
  for (const gain of gains) yield scaled(band, gain, width, mode);
}

function pooled(power: Values, width: number): Float64Array {
  const totals = new Float64Array(Math.ceil(power.length / width));
  for (let group = 0, k = 0; group < totals.length; group++) {
    let total = 0;
    for (const end = Math.min(k + width, power.length); k < end; k++) total += power[k];
    totals[group] = total;
  }
  return totals;
}

function scaled({ re, im }: Bins, gains: ArrayLike<number>, width: number, into: Bins): Bins {
  for (let group = 0, k = 0; group < gains.length; group++) {
    const gain = gains[group];
    for (const end = Math.min(k + width, re.length); k < end; k++) {
      into.re[k] = gain * re[k];
      into.im[k] = gain * im[k];
    }
  }
  return into;
}

function* byEmd({ re, im, firstBin }: Band, { modes }: ShipFeatureSettings) {
  const end = firstBin + re.length;
  const length = powerOfTwoFrom(2 * end);
  const whole = new Float64Array(length + 2);
  for (let k = 0; k < re.length; k++) {
    whole[2 * (firstBin + k)] = re[k];
    whole[2 * (firstBin + k) + 1] = im[k];
  }
  for (const mode of emd(inverseRealFft(whole, length), modes)) {
    yield runOf(spectrumOf(mode, end, 'float64'), firstBin);
  }
}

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
