import { remembered } from './remembered.ts';

const hannOf = remembered((length) =>
  Float64Array.from({ length }, (_, n) => Math.sin((Math.PI * n) / length) ** 2),
);

/** The periodic Hann window, whose copies sum to one when they overlap by half. */
export function hann(length: number): Float64Array {
  return hannOf(length).slice();
}

/** The modified Bessel function I₀, by its series. */
function bessel(x: number): number {
  let total = 1;
  for (let k = 1, term = 1; term > 1e-12 * total; k++) {
    term *= (x / (2 * k)) ** 2;
    total += term;
  }
  return total;
}

/** Kaiser's window as a function of position, from −1 to 1. It is zero outside. */
export function kaiser(beta: number): (position: number) => number {
  const peak = bessel(beta);
  return (position) =>
    Math.abs(position) > 1 ? 0 : bessel(beta * Math.sqrt(1 - position ** 2)) / peak;
}
