import { BadInputError } from '@siglab/core';
import { dataSetNamed, type DigitImage, loadDigits, stateOf } from '@siglab/datasets';
import {
  closestPairSearch,
  type DigitPair,
  digitsModelFormat,
  digitsSchema,
  studiedPairs,
} from '@siglab/experiments';
import { readInputFile } from '@siglab/formats';
import { artifactNames, type RunStore } from '@siglab/tracking';

export type DigitsModel = ReturnType<typeof readModel>;

export function readModel(path: string) {
  return { path, ...digitsModelFormat.decode(readInputFile(path, 500), path) };
}

/** Takes "3+8", and also "3,8", "3 8" and "38". */
export function parsePair(text: string): DigitPair {
  const figures = /^\s*(\d)\s*[+,]?\s*(\d)\s*$/.exec(text)?.slice(1).map(Number);
  if (figures && figures[0] !== figures[1]) return [figures[0], figures[1]];
  throw new BadInputError(`--digits is "${text}". Give two different digits, such as 3+8.`);
}

export function isSamePair(pair: DigitPair, other: DigitPair): boolean {
  return pair.every((digit) => other.includes(digit));
}

/**
 * The improved models of finished runs: those of MNIST first, and then by validation score. Once
 * MNIST is there to train on, a model of generated digits no longer counts.
 */
export function storedModels(store: RunStore): { path: string; digits: DigitPair }[] {
  const models = [...store.runs()].flatMap(({ id, study, config, data, outcome }) => {
    if (study !== 'digits' || outcome?.status !== 'finished') return [];
    const settings = digitsSchema.safeParse(config).data;
    const path = store.findArtifact(id, artifactNames.model);
    if (settings?.method !== 'improved' || !path) return [];
    const score = Math.max(
      ...store.history(id).map(({ values }) => values.validation ?? -Infinity),
    );
    return [{ path, digits: settings.digits, real: Number(data.name === 'MNIST'), score }];
  });
  const hasMnist = stateOf(dataSetNamed('mnist')) === 'present';
  return models
    .filter(({ real }) => real || !hasMnist)
    .sort((a, b) => b.real - a.real || b.score - a.score);
}

/** Of the study's pairs and any others given, the one whose exemplars best add up to a mixture. */
export function likeliestPair(mixture: DigitImage, others: DigitPair[]): DigitPair {
  const pairs = [...studiedPairs, ...others].filter(
    (pair, at, all) => all.findIndex((other) => isSamePair(pair, other)) === at,
  );
  const exemplars = loadDigits('auto', pairs.flat()).splits.map((split) => split.exemplars);
  const unlikeness = pairs.map(
    (_, at) => closestPairSearch(exemplars.slice(2 * at, 2 * at + 2))(mixture).unlikeness,
  );
  return pairs[unlikeness.indexOf(Math.min(...unlikeness))];
}
