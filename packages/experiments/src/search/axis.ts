import type { Dimension, Point, Range, SearchSpace } from './space.ts';

/** A dimension laid on the interval from 0 to 1. Each discrete value has a stretch of it. */
export interface Axis {
  key: string;
  /** How many values there are: infinitely many in a range of real numbers. */
  size: number;
  /** False for choices, whose neighbours need not be alike. */
  isOrdered: boolean;
  valueAt(position: number): unknown;
  /** The one position that stands for all those with the same value. */
  snap(position: number): number;
}

/** A place on each axis. */
export type Position = number[];

/** Sorted by key, so that the order of the user's flags does not change what is drawn. */
export function axesOf(space: SearchSpace): Axis[] {
  return Object.keys(space)
    .sort()
    .map((key) => ({ key, ...lay(space[key]) }));
}

export function pointAt(axes: Axis[], position: Position): Point {
  return Object.fromEntries(axes.map((axis, at) => [axis.key, axis.valueAt(position[at])]));
}

function lay(dimension: Dimension): Omit<Axis, 'key'> {
  if ('choices' in dimension) {
    const size = dimension.choices.length;
    const indexAt = (position: number) => Math.min(Math.floor(position * size), size - 1);
    return {
      size,
      isOrdered: false,
      valueAt: (position) => dimension.choices[indexAt(position)],
      snap: (position) => (indexAt(position) + 0.5) / size,
    };
  }
  const { low, high, log, integer } = dimension;
  const margin = integer ? 0.5 : 0;
  const warp = log ? Math.log : (value: number) => value;
  const [start, stop] = [warp(low - margin), warp(high + margin)];
  const valueAt = (position: number) =>
    tidy(dimension, between(low - margin, high + margin, position, log));
  return {
    size: integer ? high - low + 1 : Infinity,
    isOrdered: true,
    valueAt,
    snap: (position) => (warp(valueAt(position)) - start) / (stop - start),
  };
}

export function between(low: number, high: number, share: number, log: boolean): number {
  if (log) return Math.exp(between(Math.log(low), Math.log(high), share, false));
  return low + share * (high - low);
}

/** Rounds to about a ten-thousandth of the range, so that a value is short enough to retype. */
export function tidy({ low, high, log, integer }: Range, value: number): number {
  const span = log ? value * Math.min(Math.log(high / low), 1) : high - low;
  const exponent = (number: number) => Math.floor(Math.log10(Math.abs(number)));
  const digits = 5 + exponent(value) - exponent(span);
  const short = digits > 0 ? Number(value.toPrecision(digits)) : 0;
  // Adding zero turns −0 into 0, as JSON would.
  return Math.min(Math.max(integer ? Math.round(value) + 0 : short, low), high);
}
