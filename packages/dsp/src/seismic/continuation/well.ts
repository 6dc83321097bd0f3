/** What the method learns about a well. Times are in samples. */
import { medianOf } from '../../spectra/summaries.ts';
import type { VspGather } from '../gather.ts';
import { gapsOf, moveoutOf, unsignedSlownesses } from '../moveout.ts';
import { energyOfBins, type Spectra } from '../spectra.ts';

/** How the rock between two receivers changes the waves. None of it depends on frequency. */
export interface Rock {
  /** D takes `delay` + `skew` to cross it, and U takes `delay` − `skew`. */
  delay: number;
  skew: number;
  /** The change in the logarithm of each wave, from top to foot. */
  downGrowth: number;
  upGrowth: number;
  /** Half the relative change of impedance at its foot. */
  contrast: number;
}

export interface Gap {
  readonly metres: number;
  readonly rock: Rock;
  /** The power of the changes in D and in U that the rock does not explain. */
  readonly slack: { down: number; up: number };
}

export interface Receiver {
  gain: number;
  lateness: number;
  /** Scales the gather's spectrum of noise. */
  noise: number;
  /** The waves' power at this depth. */
  readonly level: number;
  /** The same, but for the rise near the source, in which the up-going wave has no part. */
  readonly upLevel: number;
}

export interface Well {
  readonly receivers: Receiver[];
  readonly gaps: Gap[];
}

/** A share of the waves' power. */
export const firstSlack = 1e-3;

/** No reflector yet, and up-going waves that mirror the down-going ones. All is taken for noise. */
export function firstGuess(spectra: Spectra, gather: VspGather, damping: number): Well {
  const { arrivals, statics, gains, slownesses } = moveoutOf(spectra, gather);
  const levels = Float64Array.from(spectra.rows, (row, i) => energyOfBins(row) / gains[i] ** 2);
  const usualLevel = medianOf(levels);
  const receivers = Array.from(levels, (level, i) => {
    const upLevel = Math.min(level, usualLevel);
    return { gain: gains[i], lateness: statics[i], noise: upLevel, level, upLevel };
  });
  const delays = gapsOf(arrivals.map((arrival, i) => arrival - statics[i]));
  const lengths = gapsOf(gather.depthsMetres);
  const unsigned = unsignedSlownesses(spectra, lengths);
  const usualSlowness = medianOf(Float64Array.from(slownesses, Math.abs));
  const gaps = lengths.map((metres, i) => {
    const foot = receivers[i + 1];
    // From a far source the first wave arrives side on, but reflections still come from below.
    const up = metres * Math.max(Math.abs(slownesses[i]), 0.7 * usualSlowness, 0.8 * unsigned[i]);
    const isDownStrongest = slownesses[i] > 0.5 * unsigned[i];
    const down = isDownStrongest ? delays[i] : up;
    const rock = {
      delay: (down + up) / 2,
      skew: (down - up) / 2,
      downGrowth: Math.log(foot.level / levels[i]) / 2,
      upGrowth: damping * up,
      contrast: 0,
    };
    return { metres, rock, slack: slackAt(foot, firstSlack) };
  });
  return { receivers, gaps };
}

export function slackAt({ level, upLevel }: Receiver, share: number): Gap['slack'] {
  return { down: share * level, up: share * upLevel };
}

/** The same boundary, seen from below. */
export const reversed = (contrast: number) => -contrast / (1 + 2 * contrast);

/** A change of rock that is smaller than this says nothing about a boundary. */
const faint = 1e-3;

/**
 * The waves at a receiver are held as in the gap below it, but it may stand in the rock above. A
 * boundary inside a gap changes the rock at both of the gap's ends, which tells the side that it is on.
 */
export function contrastsToReceivers(well: Well): number[] {
  // The repeats of a level stand in the same rock.
  const gaps = well.gaps.filter(({ metres }) => metres > 0);
  let level = 0;
  return well.receivers.map((_, i) => {
    if (well.gaps[i - 1]?.metres > 0) level++;
    return contrastToLevel(gaps, level);
  });
}

function contrastToLevel(gaps: Gap[], i: number): number {
  const contrastAt = (j: number) => gaps[j - 1]?.rock.contrast ?? 0;
  const slownessOf = (gap?: Gap) => (gap ? gap.rock.delay / gap.metres : NaN);
  const slowingAt = (j: number) => {
    const slowing = Math.log(slownessOf(gaps[j]) / slownessOf(gaps[j - 1])) / 2;
    return Number.isFinite(slowing) ? slowing : 0;
  };
  const [above, below] = [i - 1, i + 1].map((j) => {
    const alike = Math.sign(contrastAt(i)) * contrastAt(j) + Math.sign(slowingAt(i)) * slowingAt(j);
    return Math.max(0, alike) ** 2 + faint ** 2;
  });
  return (reversed(contrastAt(i)) * below) / (above + below);
}
