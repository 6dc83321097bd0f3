/**
 * Fourier transforms of any length as links of a chain. What goes in is computed in the first pass,
 * and what comes out is read from the last. None is scaled.
 */
import { type Buffer, constant, type Expr, sum, table } from '@siglab/compute';
import { fft, powerOfTwoFrom } from '../spectra/fft.ts';
import { butterfly, mostInButterfly, radicesOf } from './butterflies.ts';
import { type Chain, complexIn, indexOf, roundedUp, type Rows } from './chain.ts';
import { Complex } from './complex.ts';

/**
 * Stockham's transform of (row, n), or at a power of two of each column of (row, n, column). It needs
 * no reordering, and only its last pass moves values between the lanes of vectors.
 */
export function transform(
  chain: Chain,
  length: number,
  signal: Rows<Complex>,
  columns = 1,
): Rows<Complex> {
  const radices = radicesOf(length);
  if (!isQuick(radices)) return chirpTransform(chain, length, signal);
  let [bins, held] = [1, signal];
  for (const radix of radices) {
    const left = length / (bins * radix);
    const after = complexIn(chain.temporary([2, length * columns]));
    const at = (row: Expr, place: Expr, column = indexOf(0)) =>
      after.at(row, place.mul(columns).add(column));
    const set = (row: Expr, place: Expr, column: Expr, value: Complex) =>
      after.set(row, place.mul(columns).add(column), value);
    const addPass = radix > mostInButterfly ? bySums : byButterflies;
    addPass(chain, { bins, radix, left, columns, before: held, set });
    [bins, held] = [bins * radix, at];
  }
  return held;
}

/** Place k · `radix` · `left` + n comes in with bin k of every (`radix` · `left`)th sample from n on. */
interface Pass {
  readonly bins: number;
  readonly radix: number;
  readonly left: number;
  readonly columns: number;
  readonly before: Rows<Complex>;
  readonly set: (row: Expr, place: Expr, column: Expr, value: Complex) => void;
}

function byButterflies(chain: Chain, { bins, radix, left, columns, before, set }: Pass): void {
  const twiddles = Array.from({ length: radix - 1 }, (_, i) =>
    chain.phasors(bins, (k) => (-(i + 1) * k) / (bins * radix)),
  );
  chain.each(`radix ${radix}`, [bins, left, columns], (row, k, n, column) => {
    const placeOf = (run: Expr) => run.mul(left).add(n);
    const values = Array.from({ length: radix }, (_, i) => {
      const value = before(row, placeOf(k.mul(radix).add(i)), column);
      return i > 0 && bins > 1 ? value.mul(twiddles[i - 1](k)) : value;
    });
    butterfly(values).forEach((value, j) => set(row, placeOf(k.add(j * bins)), column, value));
  });
}

/** A product with a matrix, which holds the twiddles too. */
function bySums(chain: Chain, { bins, radix, left, before, set }: Pass): void {
  const size = bins * radix;
  const matrix = chain.phasors(
    size * radix,
    (at) => (-Math.floor(at / radix) * (at % radix)) / size,
  );
  const values = bins > 1 ? before : stored(chain, radix * left, radix * left, before);
  chain.each(`radix ${radix}`, [bins, radix, left], (row, k, j, n) => {
    const bin = j.mul(bins).add(k);
    const term = (i: Expr) =>
      values(row, k.mul(radix).add(i).mul(left).add(n)).mul(matrix(bin.mul(radix).add(i)));
    const total = new Complex(
      sum([radix], (i) => term(i).re),
      sum([radix], (i) => term(i).im),
    );
    set(row, bin.mul(left).add(n), indexOf(0), total);
  });
}

/** Whether these passes take less time than a chirp's, with matrices that are small. */
function isQuick(radices: number[]): boolean {
  const large = radices.filter((radix) => radix > mostInButterfly);
  return large.length <= 2 && large.reduce((a, b) => a + b, 0) <= 128;
}

/** Computes `count` values once, and follows them with zeros up to `length`. */
function stored(chain: Chain, count: number, length: number, values: Rows<Complex>): Rows<Complex> {
  const re = chain.padded(count, length, (row, n) => values(row, n).re);
  const im = chain.padded(count, length, (row, n) => values(row, n).im);
  return (row, n) => new Complex(re(row, n), im(row, n));
}

const swapped =
  (rows: Rows<Complex>): Rows<Complex> =>
  (...position) => {
    const { re, im } = rows(...position);
    return new Complex(im, re);
  };

/** `length` times the inverse. */
export function inverseTransform(
  chain: Chain,
  length: number,
  spectrum: Rows<Complex>,
  columns = 1,
): Rows<Complex> {
  return swapped(transform(chain, length, swapped(spectrum), columns));
}

/** Bluestein's transform: a convolution with a chirp, done at a power of two. */
function chirpTransform(chain: Chain, length: number, signal: Rows<Complex>): Rows<Complex> {
  const size = powerOfTwoFrom(2 * length - 1);
  const turnsAt = (n: number) => ((n * n) % (2 * length)) / (2 * length);
  const chirp = chain.phasors(length, (n) => -turnsAt(n));
  const taps = new Float64Array(2 * size);
  for (let n = 1 - length; n < length; n++) {
    taps[2 * ((n + size) % size)] = Math.cos(2 * Math.PI * turnsAt(n)) / size;
    taps[2 * ((n + size) % size) + 1] = Math.sin(2 * Math.PI * turnsAt(n)) / size;
  }
  const filter = table(fft(taps), chain.type).reshape([size, 2]);
  const chirped = stored(chain, length, size, (row, n) => signal(row, n).mul(chirp(n)));
  const spectrum = transform(chain, size, chirped);
  const convolved = inverseTransform(chain, size, (row, k) =>
    spectrum(row, k).mul({ re: filter.at(k, 0), im: filter.at(k, 1) }),
  );
  return (row, k) => convolved(row, k).mul(chirp(k));
}

/** Puts bins 0 to `bins` − 1 of a real signal where `put` says. They go up to ⌊length / 2⌋. */
export function realTransform(
  chain: Chain,
  length: number,
  signal: Rows<Expr>,
  bins: number,
  put: (row: Expr, k: Expr, value: Complex) => void,
): void {
  if (length % 2 === 1) {
    const zero = constant(0, chain.type);
    const spectrum = transform(chain, length, (row, n) => new Complex(signal(row, n), zero));
    return chain.each('bins', [bins], (row, k) => put(row, k, spectrum(row, k)));
  }
  // Even and odd samples go through one transform of half the length, as its two parts.
  const half = length / 2;
  const both = transform(
    chain,
    half,
    (row, n) => new Complex(signal(row, n.mul(2)), signal(row, n.mul(2).add(1))),
  );
  const twiddles = chain.phasors(bins, (k) => -k / length);
  const part = (row: Expr, k: Expr, place: Expr, mirrorPlace: Expr) => {
    const [value, mirror] = [both(row, place), both(row, mirrorPlace).conjugate()];
    const odd = value.sub(mirror).timesMinusI().mul(twiddles(k));
    put(row, k, value.add(mirror).add(odd).scale(0.5));
  };
  const inner = Math.min(bins, half) - 1;
  if (inner > 0) {
    chain.each('bins', [inner], (row, k) => part(row, k.add(1), k.add(1), k.neg().add(half - 1)));
  }
  chain.each('end bins', [], (row) => {
    for (const k of bins > half ? [0, half] : [0]) part(row, indexOf(k), indexOf(0), indexOf(0));
  });
}

/** The room that `inverseRealTransform` needs in a row. */
export const roomFor = (length: number) => roundedUp(length + 1);

/**
 * `length` times the real signal with bins 0 to ⌊length / 2⌋, into [rows, `roomFor(length)`]. It goes
 * by way of Hartley's transform, which is real and is its own inverse.
 */
export function inverseRealTransform(
  chain: Chain,
  length: number,
  spectrum: Rows<Complex>,
  signal: Buffer,
): void {
  const unfold = (into: Buffer) => (row: Expr, k: Expr, value: Complex) => {
    const isOwnMirror = k.value === 0 || k.value === length / 2;
    if (isOwnMirror) return into.set([row, k], value.re);
    into.set([row, k], value.re.sub(value.im));
    into.set([row, k.neg().add(length)], value.re.add(value.im));
  };
  const hartley = chain.temporary([roomFor(length)]);
  const put = (row: Expr, k: Expr) => unfold(hartley)(row, k, spectrum(row, k));
  chain.each('unfold', [Math.ceil(length / 2)], put);
  chain.each('unfold the ends', [], (row) => {
    for (const k of length % 2 === 1 ? [0] : [0, length / 2]) put(row, indexOf(k));
  });
  const bins = Math.floor(length / 2) + 1;
  realTransform(chain, length, (row, n) => hartley.at(row, n), bins, unfold(signal));
}
