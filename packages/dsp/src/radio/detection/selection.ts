/** The three searches differ only in which paths they keep after each symbol. */
import type { Random } from '@siglab/core';

/** Paths that are one symbol longer than the survivors. */
export interface Candidates {
  count: number;
  /** The lowest cost. */
  least: number;
  /** Each one's negative log-likelihood, in nats. */
  readonly costs: Float64Array;
  /** The bits of each one's latest symbols. */
  readonly states: Int32Array;
}

export interface Selection {
  /** The most paths that it keeps. */
  readonly width: number;
  /** A path that costs this much more than the best is never kept. */
  readonly margin: number;
  /** Writes the indices of those it keeps, the cheap ones first, and gives their number. */
  choose(candidates: Candidates, kept: Int32Array): number;
}

const bucketCount = 64;

/** The M-algorithm: the cheapest paths, and of those in one state only the cheapest. */
export function beam(width: number, { stateBits = 28, margin = 16 } = {}): Selection {
  const mask = 2 ** stateBits - 1;
  const slotBits = Math.ceil(Math.log2(4 * width));
  const slots = new Int32Array(2 ** slotBits);
  const buckets = new Int32Array(bucketCount + 1);
  let following = new Int32Array(0);
  return {
    width,
    margin,
    choose({ count, least, costs, states }, kept) {
      // Sorting into buckets by cost is exact enough, and takes linear time.
      if (following.length < count) following = new Int32Array(2 * count);
      const last = Math.min(count, bucketCount);
      const slotMask = (1 << Math.min(slotBits, 34 - Math.clz32(count))) - 1;
      for (let at = 0; at <= last; at++) buckets[at] = -1;
      for (let at = 0; at <= slotMask; at++) slots[at] = -1;
      for (let at = 0; at < count; at++) {
        const place = ((costs[at] - least) * last) / margin;
        if (!(place <= last)) continue;
        following[at] = buckets[place | 0];
        buckets[place | 0] = at;
      }
      let size = 0;
      for (let bucket = 0; bucket <= last && size < width; bucket++) {
        for (let at = buckets[bucket]; at >= 0; at = following[at]) {
          const state = states[at] & mask;
          let slot = (Math.imul(state, 0x9e3779b1) >>> 12) & slotMask;
          while (slots[slot] >= 0 && (states[kept[slots[slot]]] & mask) !== state) {
            slot = (slot + 1) & slotMask;
          }
          if (slots[slot] >= 0) {
            if (costs[at] < costs[kept[slots[slot]]]) kept[slots[slot]] = at;
          } else if (size < width) {
            slots[slot] = size;
            kept[size++] = at;
          } else if (costs[at] === least) kept[size - 1] = at;
        }
      }
      return size;
    },
  };
}

/** Viterbi's algorithm: one survivor for each state of the latest bits. */
export function trellis(stateBits: number): Selection {
  return beam(2 ** stateBits, { stateBits, margin: 40 });
}

/**
 * A particle filter with the optimal proposal: every particle offers every symbol, and systematic
 * resampling draws from all the offers. Copies of one particle are held once, with their weight.
 */
export function particles(width: number, random: Random): Selection {
  return {
    width,
    margin: 12,
    choose({ count, least, costs }, kept) {
      let total = 0;
      for (let at = 0; at < count; at++) total += costs[at] = Math.exp(least - costs[at]);
      let size = 0;
      for (let at = 0, reached = random.uniform(); at < count && size < width; at++) {
        const before = Math.floor(reached);
        reached += (costs[at] * width) / total;
        if (Math.floor(reached) === before) continue;
        costs[at] = least - Math.log(((Math.floor(reached) - before) * total) / width);
        kept[size++] = at;
      }
      return size;
    },
  };
}
