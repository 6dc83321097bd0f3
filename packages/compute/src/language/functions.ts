/**
 * Mathematical functions. In float32, those that networks call on every element are polynomials in
 * the language itself, so that they run on whole vectors. The rest come from the system's library.
 */
import type { Expr, Operand } from './expression.ts';
import { apply, bits, constant, select } from './operators.ts';

export const sqrt = (x: Expr) => apply('sqrt', x);
export const floor = (x: Expr) => apply('floor', x);
/** To the nearest whole number; halves go to the even one. */
export const round = (x: Expr) => apply('rint', x);
export const sin = (x: Expr) => apply('sin', x);
export const cos = (x: Expr) => apply('cos', x);
export const pow = (base: Operand, exponent: Operand) => apply('pow', base, exponent);
export const atan2 = (y: Operand, x: Operand) => apply('atan2', y, x);

/** Σ coefficients[k] · xᵏ, by Horner's rule. */
export function polynomial(x: Expr, coefficients: readonly number[]): Expr {
  const [first, ...rest] = coefficients;
  return rest.length === 0 ? constant(first, x.type) : polynomial(x, rest).mul(x).add(first);
}

/** ln 2 as a part that multiplies exactly in float32, and the remainder. */
const ln2High = 355 / 512;
const ln2Low = Math.LN2 - ln2High;
const inverseFactorials = [1, 1, 1 / 2, 1 / 6, 1 / 24, 1 / 120, 1 / 720, 1 / 5040];
const powerOfTwo = (exponent: Expr) => bits(exponent.add(127).shiftLeft(23));

export function exp(x: Expr): Expr {
  if (x.type !== 'float32') return apply('exp', x);
  // eˣ = 2ⁿ · eʳ with |r| ≤ ln 2 / 2. Adding 1.5 · 2²³ rounds, and leaves n in the low bits.
  const rounder = 1.5 * 2 ** 23;
  const bounded = x.max(-104).min(89);
  const shifted = bounded.mul(Math.LOG2E).add(rounder);
  const n = shifted.sub(rounder);
  const r = bounded.sub(n.mul(ln2High)).sub(n.mul(ln2Low));
  // 2ⁿ is applied in two halves, so that the result can overflow and underflow as it should.
  const exponent = bits(shifted).sub(bits(constant(rounder)));
  const half = exponent.shiftRight(1);
  return polynomial(r, inverseFactorials)
    .mul(powerOfTwo(half))
    .mul(powerOfTwo(exponent.sub(half)));
}

export function log(x: Expr): Expr {
  if (x.type !== 'float32') return apply('log', x);
  // x = 2ⁿ · m with m in [√½, √2), and ln m = 2 atanh s for s = (m − 1) / (m + 1).
  const exponent = bits(x)
    .sub(bits(constant(Math.SQRT1_2)))
    .shiftRight(23);
  const m = bits(bits(x).sub(exponent.shiftLeft(23)));
  const n = exponent.as('float32');
  const s = m.sub(1).div(m.add(1));
  const series = polynomial(s.mul(s), [2, 2 / 3, 2 / 5, 2 / 7, 2 / 9]).mul(s);
  const special = select(x.equal(0), -Infinity, select(x.less(0), NaN, x));
  const isOrdinary = x.greater(0).and(x.less(Infinity));
  return select(isOrdinary, series.add(n.mul(ln2Low)).add(n.mul(ln2High)), special);
}

/** eˣ − 1, accurate near zero. */
export function expm1(x: Expr): Expr {
  const nearZero = x.abs().less(x.type === 'float32' ? 0.35 : 0.02);
  return select(nearZero, polynomial(x, inverseFactorials.slice(1)).mul(x), exp(x).sub(1));
}

/** ln(1 + x), accurate near zero. */
export function log1p(x: Expr): Expr {
  const rounded = x.add(1);
  const corrected = log(rounded).mul(x.div(rounded.sub(1)));
  return select(rounded.equal(1).or(x.equal(Infinity)), x, corrected);
}

export function tanh(x: Expr): Expr {
  const grown = expm1(x.min(20).mul(2));
  return grown.div(grown.add(2));
}
