import { powerOfTwoFrom } from '../../spectra/fft.ts';
import type { Modulation } from '../constellation.ts';
import { meanPower, powerSpectrum } from '../model/baseband.ts';
import { type Band, centreOfSymmetry, strongestBand, withoutLines } from './band.ts';
import { type Capture, flawsIn, type Overview, overviewOf } from './overview.ts';
import { symbolRates } from './rates.ts';
import { joined, passedNoise, tuned, type Tuning } from './tuner.ts';

/** What the user knows. Frequencies are in cycles a sample, and rates in symbols a sample. */
export interface Knowledge {
  readonly modulations?: readonly [Modulation, Modulation];
  /** One for both sources, or one each. */
  readonly symbolRates?: readonly number[];
  readonly carrier?: number;
}

export interface Survey {
  readonly tuning: Tuning;
  /** Of the band, in cycles a sample of the capture. */
  readonly width: number;
  /** In the receiver's samples. Empty if no rate was given and none shows. */
  readonly periodChoices: number[][];
  /** In one of the receiver's samples. */
  readonly noisePower: number;
}

/** A rate that is given may be out by this share. */
const rateTolerance = 0.012;
/** The close look takes so many samples for each symbol, and about so many symbols. */
const [oversampling, lookSymbols] = [4, 8192];

/**
 * Finds the carriers in two looks: at the whole capture, and closely at where they are loudest.
 * There is no result if no band stands out from the noise.
 */
export function survey(capture: Capture, knowledge: Knowledge): Survey | undefined {
  const { symbolRates: given, carrier, modulations } = knowledge;
  const rate = given && Math.max(...given);
  const overview = overviewOf(capture, rate ? rate / 64 : 0);
  const rough = strongestBand(overview.spectrum, {
    widths: rate ? [0.8 * rate, 1.6 * rate] : [0, 0.8],
    centres: carrier === undefined ? [capture.isReal ? 0 : -0.5, 0.5] : [carrier, carrier],
  });
  if (rough.height === 0) return undefined;
  const mayBeBpsk =
    (modulations?.includes('BPSK') ?? true) && Math.abs(rough.centre) < 0.06 * rough.width;
  const flaws = flawsIn(overview, rough.width, capture.isReal || mayBeBpsk);

  const step = 1 / (oversampling * (rate ?? rough.width));
  const start = loudestStart(overview, rough, capture.samples - lookSymbols * oversampling * step);
  const look = loudest(
    tuned(skipping(capture.blocks(), start), { ...flaws, centre: rough.centre, step }),
  );
  const spectrum = powerSpectrum(look, Math.min(powerOfTwoFrom(look.length / 32), 1024));
  const smooth = withoutLines(spectrum);
  const box = strongestBand(smooth, {
    widths: rate ? [0.2, 0.4] : [0.08, 0.4],
    centres: [-0.1, 0.1],
  });
  const band = { ...box, floor: floorBeside(spectrum, box, step) };
  // Given a rate, the receiver can judge each stretch for itself, unless the band is plainly empty.
  const least = rate ? (step < 0.75 ? 0 : 1.1) : 2;
  if (!(band.height > band.floor * (least + (rate ? 10 : 60) / Math.sqrt(look.length))))
    return undefined;

  // A carrier that was given, or one at zero, is kept unless the band is clearly elsewhere.
  const measured = rough.centre + centreOfSymmetry(smooth, band) / step;
  const doubt = (band.width / step) * (0.003 + 1.2 / Math.sqrt(look.length));
  const centre = Math.abs(measured - (carrier ?? 0)) < doubt ? (carrier ?? 0) : measured;

  const linesBetween = (low: number, high: number) =>
    symbolRates(look, smooth, band, [low, high]).map((it) => it / step);
  const choices = given
    ? nearGiven(
        given,
        (it) => linesBetween(it * step * (1 - rateTolerance), it * step * (1 + rateTolerance)),
        1 / (look.length * step),
      )
    : amongLines(linesBetween(0.55 * band.width, 1.35 * band.width));
  const fastest = Math.max(...(given ?? choices.flat()), 0);
  // Carriers that lie apart need more than two samples a symbol.
  const spread = band.width / step / fastest;
  const ownStep = 1 / (2 * fastest * (spread > 1.12 ? spread : 1));
  return {
    tuning: { ...flaws, centre, step: ownStep },
    width: band.width / step,
    periodChoices: choices.map((rates) => rates.map((it) => 1 / (it * ownStep))),
    noisePower: band.floor * step * passedNoise(ownStep) + 1e-7 * meanPower(look),
  };
}

/** Lines near the given rates replace them, unless they differ by less than can be resolved. */
function nearGiven(
  given: readonly number[],
  linesNear: (rate: number) => number[],
  resolution: number,
) {
  const found = given.map((rate) =>
    linesNear(rate).map((line) => (Math.abs(line - rate) < resolution / 2 ? rate : line)),
  );
  const refined =
    given.length > 1 ? [given.map((rate, at) => found[at].at(0) ?? rate)] : amongLines(found[0]);
  return [...new Map([...refined, [...given]].map((rates) => [rates.join(), rates])).values()];
}

/** Two lines are two sources' rates, unless the weaker is only a pattern in the symbols. */
function amongLines(lines: number[]): number[][] {
  return [lines, lines.slice(0, 1)].slice(0, lines.length);
}

function loudestStart(
  { parts, partLength }: Overview,
  { centre, width }: Band,
  latest: number,
): number {
  const powers = parts.map((part) => {
    const [first, count] = [
      Math.round((centre - width / 2 + 1) * part.length),
      Math.ceil(width * part.length),
    ];
    let total = 0;
    for (let bin = first; bin < first + count; bin++) total += part[bin % part.length];
    return total;
  });
  // The first part that is nearly the loudest saves reading on, and begins a burst.
  const first = powers.findIndex((power) => power >= 0.7 * Math.max(...powers));
  return Math.max(Math.min((first - 1) * partLength, Math.floor(latest)), 0);
}

function* skipping(blocks: Iterable<Float32Array>, samples: number): Generator<Float32Array> {
  let left = 2 * samples;
  for (const block of blocks) {
    if (left < block.length) yield block.subarray(Math.max(left, 0));
    left -= block.length;
  }
}

/** The run of samples near a stream's start in which the power stays highest. */
function loudest(blocks: Iterable<Float32Array>): Float64Array {
  const most = 2 * oversampling * lookSymbols;
  const gathered: Float32Array[] = [];
  let length = 0;
  for (const block of blocks) {
    gathered.push(block);
    if ((length += block.length) >= 8 * most) break;
  }
  const values = joined(gathered, Float64Array);
  const chunk = 2 * oversampling * 64;
  const powers = Array.from({ length: Math.ceil(length / chunk) }, (_, at) =>
    meanPower(values.subarray(at * chunk, (at + 1) * chunk)),
  );
  const threshold = 0.3 * Math.max(...powers);
  let best = { first: 0, end: 0, total: -1 };
  for (let at = 0, first = 0, total = 0; at < powers.length; at++) {
    if (total <= 0) [first, total] = [at, 0];
    total += powers[at] - threshold;
    if (total > best.total) best = { first, end: at + 1, total };
  }
  return values.subarray(best.first * chunk, Math.min(best.end * chunk, best.first * chunk + most));
}

/** The median density just beyond a band, as far out as the capture and the filter reach. */
function floorBeside(spectrum: Float64Array, { centre, width }: Band, step: number): number {
  const farthest = Math.min(1.05 * width + 0.05, 0.375 * Math.min(step, 1));
  const nearest = Math.min(0.85 * width, 0.85 * farthest);
  const beside = spectrum.filter((_, bin) => {
    const frequency = bin / spectrum.length - centre;
    const apart = Math.abs(frequency - Math.round(frequency));
    return apart >= nearest && apart <= farthest;
  });
  return 1.04 * beside.sort()[beside.length >> 1];
}
