/**
 * A pulse with excess bandwidth sends each frequency near its edge twice, one symbol rate apart,
 * and the phase between the two copies is the source's delay. Taking the symbols for Gaussian,
 * these pairs give a likelihood of delays, powers and carriers that is vague but costs almost
 * nothing.
 */
import { fft, powerOfTwoFrom } from '../../spectra/fft.ts';
import { type Baseband, shiftFrequency } from '../model/baseband.ts';

const groups = 64;

/** Mean products of the spectrum at f and at f − 1/period, in groups of bins from f = 0 up. */
export interface Pairs {
  readonly period: number;
  /** Independent bins in a group. */
  readonly weight: number;
  readonly upper: Float64Array;
  readonly lower: Float64Array;
  /** With time counted from the middle of the samples: [groups, 2]. */
  readonly cross: Float64Array;
}

export function pairsOf({ values }: Baseband, period: number): Pairs {
  const samples = values.length / 2;
  const tapered = values.map((value, at) => {
    const edge = (8 * Math.min((at >> 1) + 0.5, samples - (at >> 1) - 0.5)) / samples;
    return edge < 1 ? value * Math.sin((Math.PI * edge) / 2) ** 2 : value;
  });
  const length = powerOfTwoFrom(Math.max(samples, groups * period));
  const high = fft(tapered, length);
  shiftFrequency(tapered, 1 / period, -samples / 2 / period);
  const low = fft(tapered, length);
  const [upper, lower, cross] = [1, 1, 2].map((parts) => new Float64Array(parts * groups));
  for (let group = 0; group < groups; group++) {
    const [first, end] = [group, group + 1].map((it) => Math.ceil((it * length) / groups / period));
    const scale = 1 / ((end - first) * samples * (27 / 32));
    for (let at = 2 * first; at < 2 * end; at += 2) {
      upper[group] += scale * (high[at] ** 2 + high[at + 1] ** 2);
      lower[group] += scale * (low[at] ** 2 + low[at + 1] ** 2);
      cross[2 * group] += scale * (high[at] * low[at] + high[at + 1] * low[at + 1]);
      cross[2 * group + 1] += scale * (high[at + 1] * low[at] - high[at] * low[at + 1]);
    }
  }
  return { period, weight: (0.85 * samples) / period / groups, upper, lower, cross };
}

/** One source as the spectrum sees it. */
export interface Occupant {
  readonly period: number;
  readonly amplitude: number;
  readonly cyclesPerSample: number;
}

export interface Spectrum {
  readonly occupants: readonly Occupant[];
  readonly rollOff: number;
  readonly noisePower: number;
}

/** The amplitude spectrum of a source, at a frequency in cycles a sample. */
function heightOf(occupant: Occupant, rollOff: number, frequency: number): number {
  const { period, amplitude, cyclesPerSample } = occupant;
  const slope = (Math.abs(frequency - cyclesPerSample) * period - 0.5) / rollOff + 0.5;
  if (slope >= 1) return 0;
  return amplitude * Math.sqrt(period) * (slope <= 0 ? 1 : Math.cos((Math.PI * slope) / 2));
}

function densityOf({ occupants, rollOff, noisePower }: Spectrum, frequency: number): number {
  let density = noisePower;
  for (const occupant of occupants) density += heightOf(occupant, rollOff, frequency) ** 2;
  return density;
}

const frequencyOf = ({ period }: Pairs, group: number) => (group + 0.45) / groups / period;

/** Whittle's negative log-likelihood of the power spectrum alone. */
export function spectrumCost(pairs: Pairs, spectrum: Spectrum): number {
  let cost = 0;
  for (let group = 0; group < groups; group++) {
    const upper = densityOf(spectrum, frequencyOf(pairs, group));
    const lower = densityOf(spectrum, frequencyOf(pairs, group) - 1 / pairs.period);
    cost += Math.log(upper * lower) + pairs.upper[group] / upper + pairs.lower[group] / lower;
  }
  return pairs.weight * cost;
}

/**
 * Adds what the pairs say of each of `steps` delays of each source, to costs of [steps] or
 * [steps, steps]. Only sources at the pairs' own rate show in them.
 */
export function addDelayCosts(
  costs: Float64Array,
  steps: number,
  pairs: Pairs,
  spectrum: Spectrum,
) {
  const terms: number[] = [];
  for (let group = 0; group < groups; group++) {
    const high = frequencyOf(pairs, group);
    const low = high - 1 / pairs.period;
    const [one, other = 0] = spectrum.occupants.map((it) =>
      it.period === pairs.period
        ? heightOf(it, spectrum.rollOff, high) * heightOf(it, spectrum.rollOff, low)
        : 0,
    );
    if (one + other === 0) continue;
    const [upper, lower] = [densityOf(spectrum, high), densityOf(spectrum, low)];
    const scale = 1 / Math.sqrt(upper * lower);
    const [re, im] = [0, 1].map((part) => 2 * scale * pairs.cross[2 * group + part]);
    terms.push(
      one * scale,
      other * scale,
      re,
      im,
      pairs.upper[group] / upper + pairs.lower[group] / lower,
    );
  }
  const cos = Float64Array.from({ length: steps }, (_, at) => Math.cos((2 * Math.PI * at) / steps));
  const sin = Float64Array.from(
    { length: steps },
    (_, at) => -Math.sin((2 * Math.PI * at) / steps),
  );
  for (let cell = 0; cell < costs.length; cell++) {
    const first = cell % steps;
    const second = (cell / steps) | 0;
    let determinants = 1;
    let misfit = 0;
    for (let at = 0; at < terms.length; at += 5) {
      const re = terms[at] * cos[first] + terms[at + 1] * cos[second];
      const im = terms[at] * sin[first] + terms[at + 1] * sin[second];
      const determinant = 1 - re * re - im * im;
      determinants *= determinant;
      misfit +=
        (terms[at + 4] - re * terms[at + 2] - im * terms[at + 3]) / determinant - terms[at + 4];
    }
    costs[cell] += pairs.weight * (Math.log(determinants) + misfit);
  }
}
