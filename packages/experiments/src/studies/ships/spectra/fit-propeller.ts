/** Fits the weights of the estimator behind `demon`, by maximum likelihood. */
import { Random } from '@siglab/core';
import type { LabelledSpectrum } from '@siglab/datasets';
import {
  bladeCounts,
  chancesOf,
  chanceOfClean,
  type Clues,
  cluesOf,
  isNearShaftRate,
  type PropellerWeights,
  usualBladeRatesHz,
} from '@siglab/dsp';
import { madeSpectrum } from './made-spectra.ts';
import { addScaled, type Loss, minimise } from './minimise.ts';

interface Lesson {
  readonly clues: Clues;
  /** [candidates, blade counts]: 1 where both agree with the labels. */
  readonly isRight: Uint8Array;
  readonly weight: number;
}

const madeCount = 160;
/** The cluttered ranking learns a little from made spectra too, or it would miss a faint, fast boat. */
const madeWeight = 0.05;
const closely = { penalty: 0.1, steps: 60 };
/** Labels that were read off real spectra are less sure. */
const loosely = { penalty: 0.3, steps: 40 };

/** Clues depend on one spectrum and on no label, so folds share them. */
const knownClues = new WeakMap<Float32Array, Clues>();
export function cluesOfReal({ amplitudes }: Pick<LabelledSpectrum, 'amplitudes'>): Clues {
  const power = Float64Array.from(amplitudes, (amplitude) => amplitude ** 2);
  const clues = knownClues.get(amplitudes) ?? cluesOf({ power, binHz: 0.1, resolutionHz: 0.1 });
  knownClues.set(amplitudes, clues);
  return clues;
}

function lessonOf(clues: Clues, { shaftHz = NaN, blades }: Partial<LabelledSpectrum>): Lesson {
  const isRight = clues.candidates.flatMap((candidate) =>
    bladeCounts.map((count) =>
      Number(isNearShaftRate(candidate.shaftHz, shaftHz) && count === (blades ?? count)),
    ),
  );
  return { clues, isRight: Uint8Array.from(isRight), weight: 1 };
}

const isLearnable = ({ isRight }: Lesson) => isRight.includes(1);

let made: { lessons: Lesson[]; ranking: Float32Array } | undefined;

/** Made spectra are the same in every fold, and so is what they teach. */
function learnMade() {
  const lessons = Array.from({ length: madeCount }, (_, at) => {
    const { spectrum, ...truth } = madeSpectrum(Random.fromSeed(0).stream('made spectra', at));
    return lessonOf(cluesOf(spectrum), truth);
  }).filter(isLearnable);
  // They say nothing of which blade rates are usual at sea.
  return { lessons, ranking: fitRanking(lessons, closely, usualBladeRatesHz.length) };
}

/** It has seen no real spectrum, and so no label. */
export const cleanRanking = () => (made ??= learnMade()).ranking;

export function fitPropeller(spectra: readonly LabelledSpectrum[]): PropellerWeights {
  made ??= learnMade();
  const real = spectra
    .filter(({ shaftHz }) => shaftHz !== undefined)
    .map((spectrum) => lessonOf(cluesOfReal(spectrum), spectrum))
    .filter(isLearnable);
  const slight = made.lessons.map((lesson) => ({ ...lesson, weight: madeWeight }));
  return {
    cluttered: fitRanking([...real, ...slight], loosely),
    clean: made.ranking,
    kind: fitKind(real, [...made.lessons, ...made.lessons.map(fainter)]),
  };
}

/** The last `ignored` clues get no weight. */
function fitRanking(lessons: readonly Lesson[], { penalty, steps }: typeof closely, ignored = 0) {
  const [{ shaftClues, bladeClues }] = lessons[0].clues.candidates;
  const loss: Loss = (ranking, gradient) => {
    let total = 0;
    for (const { clues, isRight, weight } of lessons) {
      const chances = chancesOf(clues.candidates, ranking);
      let right = 1e-30;
      for (let at = 0; at < chances.length; at++) right += chances[at] * isRight[at];
      total -= weight * Math.log(right);
      let at = 0;
      for (const candidate of clues.candidates) {
        let shaftSlope = 0;
        for (const values of candidate.bladeClues) {
          const slope = weight * chances[at] * (1 - isRight[at++] / right);
          // Most candidates have no chance at all.
          if (Math.abs(slope) > 1e-6) addScaled(gradient, slope, values, shaftClues.length);
          shaftSlope += slope;
        }
        addScaled(gradient, shaftSlope, candidate.shaftClues);
      }
    }
    gradient.fill(0, gradient.length - ignored);
    return total;
  };
  return minimise(loss, shaftClues.length + bladeClues[0].length, penalty, steps);
}

/** As a fainter ship would give if it were heard for longer: its lines as sure, but with no contrast. */
function fainter({ clues, isRight }: Lesson): Lesson {
  const kindClues = clues.kindClues.with(-1, 0);
  return { clues: { ...clues, kindClues }, isRight, weight: 0.1 };
}

/** A logistic regression that tells made spectra from real ones. */
function fitKind(cluttered: readonly Lesson[], clean: readonly Lesson[]): Float32Array {
  const loss: Loss = (weights, gradient) =>
    [...cluttered, ...clean].reduce((total, { clues, weight }, at) => {
      const error = chanceOfClean(clues, weights) - Number(at >= cluttered.length);
      addScaled(gradient, weight * error, clues.kindClues);
      return total - weight * Math.log1p(-Math.abs(error));
    }, 0);
  return minimise(loss, clean[0].clues.kindClues.length, closely.penalty, closely.steps);
}
