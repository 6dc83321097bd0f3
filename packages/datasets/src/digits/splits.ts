import { Random } from '@siglab/core';
import type { DigitImage } from './image.ts';

/** The images of one digit, in four groups that share none. */
export interface DigitSplits<Image = DigitImage> {
  /** The knowledge: clean examples, which every method may learn from. */
  exemplars: Image[];
  /** Seen only as sums, by the methods that learn without the true sources. */
  training: Image[];
  validation: Image[];
  test: Image[];
}

export const exemplarsPerDigit = 500;

/**
 * Takes the exemplars, then divides the rest 2 : 1 : 2. No trial's seed enters, so an image that
 * one run is tested on can never have helped to tune another.
 */
export function split<Image>(images: readonly Image[], digit: number): DigitSplits<Image> {
  const rest = Random.fromSeed(0).stream('digit splits', digit).shuffled(images);
  const exemplars = rest.splice(0, exemplarsPerDigit);
  const fifth = Math.floor(rest.length / 5);
  return {
    exemplars,
    training: rest.splice(0, 2 * fifth),
    validation: rest.splice(0, fifth),
    test: rest,
  };
}
