import { getOrMake } from '@siglab/core';
import { windowedSinc } from '../../spectra/fir.ts';
import { rootRaisedCosine } from '../pulse.ts';

/** A tabulated function has this many points in each unit of time, and is linear between them. */
export const tableDensity = 32;

/**
 * A measured response has a complex tap every half symbol, this many on either side of its peak.
 */
export const tapReach = 10;
export const tapCount = 2 * tapReach + 1;

/** What one symbol looks like at the receiver: the pulse, and all that the path does to it. */
export interface Response {
  readonly rollOff: number;
  /** It is zero this many symbols from its peak. */
  readonly reach: number;
  /** From −reach to reach, and one point more: [points, 2]. */
  readonly table: Float64Array;
  /** What the data have shown, before noise was taken out: [tapCount, 2], and its precision. */
  readonly measured?: { readonly taps: Float64Array; readonly precision: number };
  /** The nats that it takes to describe how it differs from the plain pulse. */
  readonly complexity: number;
}

const plainResponses = new Map<number, Response>();

/** The root-raised-cosine pulse, with the roll-off rounded to a hundredth. */
export function plainResponse(exactRollOff: number): Response {
  const rollOff = Math.min(Math.max(Math.round(100 * exactRollOff), 5), 100) / 100;
  return getOrMake(plainResponses, rollOff, () => {
    const reach = Math.min(Math.max(Math.round(2 / rollOff), 6), 12);
    const table = new Float64Array(2 * (2 * reach * tableDensity + 2));
    for (let at = 0; at <= 2 * reach * tableDensity; at++) {
      table[2 * at] = rootRaisedCosine(at / tableDensity - reach, rollOff);
    }
    return { rollOff, reach, table, complexity: 0 };
  });
}

/**
 * The fewest whole symbols from its peak beyond which a response has at most this share of its
 * energy.
 */
export function reachFor({ reach, table }: Response, share: number): number {
  let [kept, lost] = [reach, 0];
  for (; kept > 2; kept--) {
    const outer = 2 * (reach - kept) * tableDensity;
    for (let at = outer; at < outer + 2 * tableDensity; at++) {
      lost += (table[at] ** 2 + table[table.length - 3 - at] ** 2) / tableDensity;
    }
    if (lost > share) break;
  }
  return kept;
}

/** Adds a copy of the plain pulse, `delay` symbols late and with a complex gain. */
export function withEcho(response: Response, delay: number, [re, im]: number[]): Response {
  const reach = response.reach + Math.max(Math.ceil(delay) - 1, 0);
  const table = new Float64Array(2 * (2 * reach * tableDensity + 2));
  const plain = plainResponse(response.rollOff);
  const late = Math.round((delay + reach - plain.reach) * tableDensity);
  table.set(response.table, 2 * (reach - response.reach) * tableDensity);
  for (let at = 0; at <= 2 * reach * tableDensity; at++) {
    const level = plain.table[2 * (at - late)] ?? 0;
    table[2 * at] += re * level;
    table[2 * at + 1] += im * level;
  }
  return { ...response, reach, table };
}

const interpolator = windowedSinc({ cutoff: 0.5, transition: 0.25, attenuationDb: 50 });

/** What turns samples into a continuous signal, from −reach to reach in samples. */
export const sinc = {
  reach: interpolator.reach,
  table: Float64Array.from({ length: 2 * interpolator.reach * tableDensity + 2 }, (_, at) =>
    interpolator.at(at / tableDensity - interpolator.reach),
  ),
};

/** Adds the smooth curve through some taps, [tapCount, 2]. */
export function withTaps(response: Response, taps: Float64Array): Response {
  const table = response.table.slice();
  const points = 2 * response.reach * tableDensity;
  for (let tap = 0; tap < tapCount; tap++) {
    const first = ((2 * response.reach + tap - tapReach - sinc.reach) * tableDensity) / 2;
    const last = Math.min(first + sinc.reach * tableDensity, points);
    for (let at = Math.max(first, 0); at <= last; at++) {
      const weight = sinc.table[2 * (at - first)];
      table[2 * at] += weight * taps[2 * tap];
      table[2 * at + 1] += weight * taps[2 * tap + 1];
    }
  }
  return { ...response, table };
}

/** The response every half symbol, `delay` symbols late: [tapCount, 2]. */
export function tapsOf({ reach, table }: Response, delay = 0): Float64Array {
  return new Float64Array(2 * tapCount).map((_, at) => {
    const time = ((at >> 1) - tapReach) / 2 - delay;
    return table[2 * Math.round((time + reach) * tableDensity) + (at & 1)] ?? 0;
  });
}

export function mirroredResponse(response: Response): Response {
  const flip = (values: Float64Array, last: number) =>
    values.map((_, at) => values[last - (at & ~1) + (at & 1)] ?? 0);
  const { table, measured } = response;
  if (response === plainResponses.get(response.rollOff)) return response;
  return {
    ...response,
    table: flip(table, table.length - 4),
    measured: measured && { ...measured, taps: flip(measured.taps, measured.taps.length - 2) },
  };
}
