import type { Random } from '@siglab/core';
import type { Position } from './axis.ts';

/**
 * Halton's sequence, with each digit scrambled by a random permutation (Owen, 2017), so that every
 * stretch of it covers the unit cube evenly and no two axes move together.
 */
export function* quasiRandom(axes: number, random: Random): Generator<Position, never> {
  const scrambles = firstPrimes(axes).map((base) => {
    const digits = [...Array(base).keys()];
    return Array.from({ length: Math.ceil(32 / Math.log2(base)) }, () => random.shuffled(digits));
  });
  for (let index = 0; ; index++) yield scrambles.map((scramble) => mirrored(index, scramble));
}

/** The index's digits, permuted and reflected about the radix point. */
function mirrored(index: number, permutations: number[][]): number {
  const base = permutations[0].length;
  let [rest, unit, fraction] = [index, 1, 0];
  for (const permutation of permutations) {
    unit /= base;
    fraction += permutation[rest % base] * unit;
    rest = Math.floor(rest / base);
  }
  return fraction;
}

function firstPrimes(count: number): number[] {
  const primes: number[] = [];
  for (let number = 2; primes.length < count; number++) {
    if (primes.every((prime) => number % prime !== 0)) primes.push(number);
  }
  return primes;
}
