import { getOrMake, Random, sha256 } from '@siglab/core';
import { folderOf, isAbsent } from '../data-set.ts';
import { mnist, mnistDigest, readMnist } from './mnist.ts';
import { penStrokeDigit } from './pen-strokes.ts';
import { type DigitSplits, split } from './splits.ts';

/** `auto` is MNIST where any of it is present, and otherwise generated digits. */
export const digitSources = ['auto', 'mnist', 'generated'] as const;
export type DigitSource = (typeof digitSources)[number];

export interface DigitData {
  name: string;
  digest: string;
  note?: string;
  /** One for each digit that was asked for. */
  splits: DigitSplits[];
}

export function loadDigits(source: DigitSource, digits: readonly number[]): DigitData {
  const generated = () => getOrMake(loaded, digits.join(), () => generatedDigits(digits));
  if (source === 'generated') return generated();
  if (source === 'auto' && isAbsent(mnist)) {
    const note = 'These digits are not MNIST. Run `siglab data fetch mnist` to get the real ones.';
    return { ...generated(), note };
  }
  return getOrMake(loaded, [folderOf(mnist), digits].join(), () => mnistDigits(digits));
}

/** A sweep asks for the same digits at each of its points. */
const loaded = new Map<string, DigitData>();

function mnistDigits(digits: readonly number[]): DigitData {
  const imagesOf = readMnist();
  const splits = digits.map((digit) => split(imagesOf(digit), digit));
  return { name: 'MNIST', digest: mnistDigest, splits };
}

function generatedDigits(digits: readonly number[]): DigitData {
  const images = digits.map((digit) => {
    const random = Random.fromSeed(0).stream('pen strokes', digit);
    return Array.from({ length: 1000 }, () => penStrokeDigit(digit, random));
  });
  return {
    name: 'generated pen-stroke digits',
    digest: sha256(...images.flat()),
    splits: digits.map((digit, at) => split(images[at], digit)),
  };
}
