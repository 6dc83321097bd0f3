import { type Baseband, meanPower, spanOf } from '../model/baseband.ts';
import {
  addDelayCosts,
  type Occupant,
  type Pairs,
  pairsOf,
  type Spectrum,
  spectrumCost,
} from './spectral-pairs.ts';

/** What is known of the carriers before any search. */
export interface Outline {
  /** Samples a symbol: one value, or one for each source. */
  readonly periods: readonly number[];
  /** Left out, it is estimated. */
  readonly rollOff?: number;
  /** How far a carrier may lie from zero, in cycles a symbol. */
  readonly offsetRange: number;
  /** In one sample. */
  readonly noisePower: number;
}

/** A guess at the channel, with the strongest source first. Only the phases are missing. */
export interface Start {
  readonly rollOff: number;
  readonly occupants: readonly (Occupant & { readonly time: number })[];
}

/** Amplitude ratios, in groups whose power spectra look alike. */
const ratioGroups = [
  [0.87, 0.96, 0.78],
  [0.62, 0.7, 0.54],
  [0.38, 0.46, 0.3],
];
/** Delays are tried in this many steps of a symbol. */
const steps = 32;
/** In cycles a symbol. A search pulls in half of this by itself. */
const offsetStep = 0.02;
/** Spectral leakage fills the gaps of a spectrum to about this share of its height. */
const leakage = 0.002;

/**
 * Weighs guesses at one source or two, whose carriers are together unless they `areOffset`. The
 * result lists them without end, the likeliest first. Each that is passed over makes those within
 * reach of it less likely, by `certainty` nats at most.
 */
export function startsFor(
  signal: Baseband,
  outline: Outline,
  sourceCount: number,
  areOffset: boolean,
) {
  const pairs = [...new Set(outline.periods)].map((period) => pairsOf(signal, period));
  const fastest = pairs.reduce((a, b) => (b.period < a.period ? b : a));
  const spectra = likelySpectra(fastest, meanPower(signal.values), outline, sourceCount, areOffset);
  const sheets = spectra.map(({ spectrum, cost, family }) => {
    const costs = new Float64Array(steps ** sourceCount).fill(cost);
    for (const it of pairs) addDelayCosts(costs, steps, it, spectrum);
    return { spectrum, family, costs, least: leastOf(costs) };
  });
  // Real pulses are never quite the model's, so even a spectrum that fits badly gets its turn.
  const best = Math.min(...sheets.map(({ least }) => least));
  for (const { costs, least } of sheets) {
    const handicap = 4 * Math.log1p((least - best) / 4) - least;
    for (let cell = 0; cell < costs.length; cell++) costs[cell] += handicap;
  }
  const { from, to } = spanOf(signal);
  const ratioOf = ({ occupants }: Spectrum) =>
    occupants[sourceCount - 1].amplitude / occupants[0].amplitude;

  return function* (reachSymbols: number, certainty: number): Generator<Start, never> {
    const left = sheets.map((it) => ({ ...it, costs: it.costs.slice(), least: leastOf(it.costs) }));
    for (let given = 0; ; given++) {
      const { spectrum, family, costs, least } = left.reduce((a, b) => (b.least < a.least ? b : a));
      const cell = Math.max(costs.indexOf(least), 0);
      const delays = [cell % steps, Math.floor(cell / steps)];
      const occupants = spectrum.occupants.map((it, source) => ({
        ...it,
        time: (from + to) / 2 + (it.period * delays[source]) / steps,
      }));
      yield { rollOff: spectrum.rollOff, occupants };
      // Many failures say more of how hard the signal is than of where its delays are.
      const amount = certainty / (1 + given / 64);
      for (const sheet of left.filter((it) => it.family === family)) {
        const apart = Math.log(ratioOf(sheet.spectrum) / ratioOf(spectrum)) / (4 * reachSymbols);
        discourage(sheet.costs, delays, reachSymbols * steps, amount * Math.exp(-(apart ** 2)));
        sheet.least = leastOf(sheet.costs);
      }
    }
  };
}

function leastOf(costs: Float64Array): number {
  let least = Infinity;
  for (let cell = 0; cell < costs.length; cell++) if (costs[cell] < least) least = costs[cell];
  return least;
}

/** Raises the costs around some delays, by `amount` at their own cell. */
function discourage(costs: Float64Array, [first, second]: number[], reach: number, amount: number) {
  const [across, down] = [first, second].map((centre) =>
    Float64Array.from({ length: steps }, (_, at) => {
      const apart = Math.abs(at - centre);
      return Math.exp(-((Math.min(apart, steps - apart) / reach) ** 2));
    }),
  );
  for (let cell = 0; cell < costs.length; cell++) {
    costs[cell] += amount * across[cell % steps] * down[(cell / steps) | 0];
  }
}

/** Spectra of one `family` have the same rates and the same gap between their carriers. */
function likelySpectra(
  pairs: Pairs,
  power: number,
  outline: Outline,
  sourceCount: number,
  areOffset: boolean,
) {
  const { periods, offsetRange } = outline;
  const signalPower = Math.max(power - outline.noisePower, 0.05 * power);
  const noisePower = outline.noisePower + leakage * pairs.period * signalPower;
  const reach = sourceCount > 1 && areOffset ? Math.round((2 * offsetRange) / offsetStep) : 0;
  const gaps = Array.from({ length: 2 * reach + 1 }, (_, at) => (at - reach) * offsetStep);
  const orders =
    periods[0] === periods.at(-1) ? [[periods[0], periods[0]]] : [periods, periods.toReversed()];

  const fitted = orders.flatMap((order) =>
    gaps.flatMap((gap) =>
      (sourceCount > 1 ? ratioGroups : [[0]]).flatMap((ratios) => {
        const spectrumAt = (centre: number, rollOff: number, ratio = ratios[0]): Spectrum => ({
          rollOff,
          noisePower,
          occupants: [1, ratio].slice(0, sourceCount).map((share, source) => ({
            period: order[source],
            amplitude: share * Math.sqrt(signalPower / (1 + ratio ** 2)),
            cyclesPerSample: (centre + (source - 0.5) * gap) / pairs.period,
          })),
        });
        const { centre, rollOff } = bestShape(
          (...it) => spectrumCost(pairs, spectrumAt(...it)),
          outline,
          areOffset ? 0 : 6,
        );
        return ratios.map((ratio) => {
          const spectrum = spectrumAt(centre, rollOff, ratio);
          const cost = spectrumCost(pairs, spectrum) + 10 * Math.abs(gap);
          return { spectrum, cost, gap, family: `${order[0]} ${gap}` };
        });
      }),
    ),
  );
  return fitted.sort((a, b) => a.cost - b.cost).filter(({ gap }, rank) => gap === 0 || rank < 60);
}

/**
 * A pattern search for the centre and the roll-off, in which a centre off zero costs `offCentre`.
 */
function bestShape(
  costOf: (centre: number, rollOff: number) => number,
  outline: Outline,
  offCentre: number,
) {
  let best = { centre: 0, rollOff: outline.rollOff ?? 0.35, cost: Infinity };
  const attempt = (centre: number, rollOff: number) => {
    if (Math.abs(centre) > outline.offsetRange || rollOff < 0.1 || rollOff > 1) return false;
    const cost = costOf(centre, rollOff) + (Math.abs(centre) < 1e-9 ? 0 : offCentre);
    if (cost >= best.cost) return false;
    best = { centre, rollOff, cost };
    return true;
  };
  attempt(best.centre, best.rollOff);
  for (const step of [0.04, -0.04, 0.015, -0.015, 0.005, -0.005]) {
    while (attempt(best.centre + step, best.rollOff));
    while (outline.rollOff === undefined && attempt(best.centre, best.rollOff + 3 * step));
  }
  return best;
}
