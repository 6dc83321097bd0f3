/** Each learns from some of the spectra, and makes every choice on those alone. */
import { Random } from '@siglab/core';
import { splitIntoFolds } from '@siglab/datasets';
import { classScores, confusionMatrix } from '@siglab/losses';
import { bestOf } from '../probabilities.ts';
import { addScaled, type Loss, minimise } from './minimise.ts';
import { type Examples, fitSvms } from './svm.ts';
import { logSpectrumOf, recordingViewsOf, shapeViewsOf } from './views.ts';

type Spectra = readonly Float32Array[];
/** Gives each class a score. */
type Classifier = (place: number) => number[];
/** Gives a classifier for each of its settings. */
type Learner = (examples: Examples) => Classifier[];

const innerFolds = 4;

function tuned(learn: Learner, examples: Examples): Classifier {
  const { places, classOf, classes } = examples;
  const random = Random.fromSeed(0).stream('inner folds');
  const folds = splitIntoFolds(places, { folds: innerFolds, classOf }, random);
  const truths = folds.flatMap(({ test }) => test.map(classOf));
  const fitted = folds.map(({ train }) => learn({ ...examples, places: train }));
  const scores = fitted[0].map((_, choice) => {
    const answers = folds.flatMap(({ test }, fold) => test.map(fitted[fold][choice]).map(bestOf));
    return classScores(confusionMatrix(truths, answers, classes)).macroF1;
  });
  return learn(examples)[bestOf(scores)];
}

/** All settings vote. On so few recordings, that is steadier than choosing one. */
function pooled(learn: Learner, examples: Examples): Classifier {
  const all = learn(examples);
  return (place) =>
    all.map((one) => one(place)).reduce((sum, votes) => sum.map((it, kind) => it + votes[kind]));
}

function countsOf({ places, classOf, classes }: Examples): number[] {
  return Array.from(
    { length: classes },
    (_, kind) => places.filter((it) => classOf(it) === kind).length,
  );
}

function largestClass(_: Spectra, examples: Examples): Classifier {
  const counts = countsOf(examples);
  return () => counts;
}

function logisticRegression(spectra: Spectra, examples: Examples): Classifier {
  const { classOf, classes } = examples;
  const inputs = spectra.map((spectrum) => Float64Array.of(...logSpectrumOf(spectrum), 3));
  const [{ length }] = inputs;
  const scoresOf = (weights: Float32Array, input: Float64Array) =>
    Array.from({ length: classes }, (_, kind) => {
      let score = 0;
      for (let i = 0; i < length; i++) score += weights[kind * length + i] * input[i];
      return score;
    });
  return tuned((some) => {
    const shares = countsOf(some).map((count) => some.places.length / classes / count);
    const loss: Loss = (weights, gradient) =>
      some.places.reduce((total, place) => {
        const [scores, truth] = [scoresOf(weights, inputs[place]), classOf(place)];
        const most = Math.max(...scores);
        const scale = most + Math.log(scores.reduce((sum, it) => sum + Math.exp(it - most), 0));
        scores.forEach((score, kind) => {
          const error = Math.exp(score - scale) - Number(kind === truth);
          addScaled(gradient, shares[truth] * error, inputs[place], kind * length);
        });
        return total + shares[truth] * (scale - scores[truth]);
      }, 0);
    return [1, 10].map((penalty) => {
      const weights = minimise(loss, classes * length, penalty, 20);
      return (place) => scoresOf(weights, inputs[place]);
    });
  }, examples);
}

/** [spectra, spectra] */
function squaredDistances(points: Float64Array[]): Float32Array {
  const distances = new Float32Array(points.length ** 2);
  points.forEach((a, i) => {
    for (let j = 0; j < i; j++) {
      const b = points[j];
      let total = 0;
      for (let k = 0; k < a.length; k++) total += (a[k] - b[k]) * (a[k] - b[k]);
      distances[i * points.length + j] = distances[j * points.length + i] = total;
    }
  });
  return distances;
}

/** An RBF machine in which each view counts alike: its mean distance in the training set is one. */
function svmOn(viewsOf: (spectrum: Float32Array) => Float64Array[], settle: typeof tuned) {
  const known = new WeakMap<Spectra, Float32Array[]>();
  const distancesOf = (spectra: Spectra) => {
    const views = spectra.map(viewsOf);
    return views[0].map((_, view) => squaredDistances(views.map((all) => all[view])));
  };
  return (spectra: Spectra, examples: Examples): Classifier => {
    const [{ length }, { places }] = [spectra, examples];
    const views = known.get(spectra) ?? distancesOf(spectra);
    known.set(spectra, views);
    const joint = new Float32Array(length ** 2);
    for (const distances of views) {
      let total = 0;
      for (const a of places) for (const b of places) total += distances[a * length + b];
      const scale = places.length ** 2 / total / views.length;
      for (let at = 0; at < joint.length; at++) joint[at] += scale * distances[at];
    }
    const kernels = [1, 2, 4].map((gamma) => joint.map((it) => Math.exp(-gamma * it)));
    return settle(
      (some) =>
        kernels.flatMap((kernel) => fitSvms((a, b) => kernel[a * length + b], some, [1, 3, 10])),
      examples,
    );
  };
}

export const classifiers = {
  largestClass,
  logisticRegression,
  svm: svmOn((spectrum) => [logSpectrumOf(spectrum)], tuned),
  shapeViews: svmOn(shapeViewsOf, pooled),
  allViews: svmOn((spectrum) => [...shapeViewsOf(spectrum), ...recordingViewsOf(spectrum)], pooled),
};
