/** Fourier transforms of a few values, written out in full. */
import type { Complex } from './complex.ts';

const smallPrimes = [2, 3, 5, 7];

/** The largest that is written out. */
export const mostInButterfly = 16;

/** The radices of a transform's passes, of which the first are any large primes, in falling order. */
export function radicesOf(length: number): number[] {
  // The last radix is a run of neighbours in every pass, so it should fill a vector.
  const radices = length % 16 === 0 ? [16] : [];
  let rest = length / (radices[0] ?? 1);
  const takeOut = (radix: number) => {
    for (; rest % radix === 0; rest /= radix) radices.unshift(radix);
  };
  [8, 4, 2].forEach(takeOut);
  for (let odd = 3; odd * odd <= rest; odd += 2) takeOut(odd);
  return rest > 1 ? [rest, ...radices] : radices;
}

/** By Cooley and Tukey's split, down to a prime. */
export function butterfly(values: Complex[]): Complex[] {
  const { length } = values;
  const prime = smallPrimes.find((factor) => length % factor === 0) ?? length;
  if (prime === length) return ofPrime(values);
  const parts = Array.from({ length: prime }, (_, i) =>
    butterfly(values.filter((_value, n) => n % prime === i)),
  );
  const joined = parts[0].map((_, k) =>
    ofPrime(parts.map((part, i) => turned(part[k], (i * k) / length))),
  );
  return values.map((_, k) => joined[k % joined.length][Math.floor(k / joined.length)]);
}

function turned(value: Complex, turns: number): Complex {
  if (turns === 0) return value;
  if (turns === 1 / 4) return value.timesMinusI();
  return value.mul({ re: Math.cos(2 * Math.PI * turns), im: -Math.sin(2 * Math.PI * turns) });
}

/** Values n and −n share their cosines and sines, and so do bins k and −k. */
function ofPrime(values: Complex[]): Complex[] {
  const [first, ...rest] = values;
  if (rest.length === 1) return [first.add(rest[0]), first.sub(rest[0])];
  const early = rest.slice(0, rest.length / 2);
  const sums = early.map((value, n) => value.add(rest[rest.length - 1 - n]));
  const gaps = early.map((value, n) => value.sub(rest[rest.length - 1 - n]));
  const total = (terms: Complex[]) => terms.reduce((a, b) => a.add(b));
  const pairs = early.map((_, k) => {
    const angle = (n: number) => (2 * Math.PI * (n + 1) * (k + 1)) / values.length;
    const even = total([first, ...sums.map((it, n) => it.scale(Math.cos(angle(n))))]);
    const odd = total(gaps.map((it, n) => it.scale(Math.sin(angle(n))))).timesMinusI();
    return [even.add(odd), even.sub(odd)];
  });
  const [rising, falling] = [0, 1].map((side) => pairs.map((pair) => pair[side]));
  return [total([first, ...sums]), ...rising, ...falling.reverse()];
}
