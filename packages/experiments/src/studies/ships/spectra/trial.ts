import type { LabelledSpectrum } from '@siglab/datasets';
import { estimatePropeller, isNearShaftRate } from '@siglab/dsp';
import { classScores, confusionMatrix } from '@siglab/losses';
import type { TrialContext } from '../../../study.ts';
import type { ShipsConfig } from '../config.ts';
import { matrixOf } from '../figures.ts';
import { bestOf } from '../probabilities.ts';
import { classifiers } from './classifiers.ts';
import type { SpectraData } from './data.ts';
import { cluesOfReal, fitPropeller } from './fit-propeller.ts';
import { harmonicSum } from './harmonic-sum.ts';
import type { SpectraSettings } from './settings.ts';

type Context = Pick<TrialContext, 'items' | 'saveArray'>;

export async function spectraTrial(
  { task, spectra }: Pick<ShipsConfig, 'task' | 'spectra'>,
  context: Context,
  data: SpectraData,
) {
  return (task === 'shaft' ? shaftTrial : classTrial)(spectra, context, data);
}

function classTrial({ classifier }: SpectraSettings, context: Context, data: SpectraData) {
  const { training, scored } = context.items;
  const names = data.classes;
  const labelOf = (place: number) => names.indexOf(data.spectra[place].label);
  // A classifier cannot ask for any other label.
  const known = new Map(training.map((place) => [place, labelOf(place)]));
  const classOf = (place: number) => known.get(place) ?? NaN;
  const classify = classifiers[classifier](data.amplitudes, {
    places: training,
    classOf,
    classes: names.length,
  });
  const confusion = confusionMatrix(
    scored.map(labelOf),
    scored.map(classify).map(bestOf),
    names.length,
  );
  context.saveArray('confusion', matrixOf(confusion), { names });
  const { accuracy, macroF1, meanRecall } = classScores(confusion);
  return { accuracy, macroF1, meanRecall };
}

function shaftTrial(settings: SpectraSettings, context: Context, { spectra }: SpectraData) {
  const [training, scored] = [context.items.training, context.items.scored].map((places) =>
    places.map((place) => spectra[place]),
  );
  const estimate = estimatorOf(settings, training);
  const answers = scored.map(({ amplitudes, shaftHz = NaN, blades }) => ({
    truth: { shaftHz, blades },
    found: estimate({ amplitudes }),
  }));
  const points = answers.flatMap(({ truth, found }) =>
    found ? [truth.shaftHz, found.shaftHz] : [],
  );
  context.saveArray('rates', { shape: [points.length / 2, 2], values: Float32Array.from(points) });
  const counted = answers.filter(({ truth }) => truth.blades !== undefined);
  return {
    withinTolerance: shareOf(
      answers,
      ({ truth, found }) => found && isNearShaftRate(found.shaftHz, truth.shaftHz),
    ),
    bladeAccuracy: shareOf(counted, ({ truth, found }) => found?.blades === truth.blades),
    answered: shareOf(answers, ({ found }) => found),
  };
}

function estimatorOf({ estimator, looks }: SpectraSettings, training: LabelledSpectrum[]) {
  if (estimator === 'harmonicSum') return harmonicSum(training);
  const weights = fitPropeller(training);
  return (spectrum: Pick<LabelledSpectrum, 'amplitudes'>) =>
    estimatePropeller(cluesOfReal(spectrum), { weights, looks });
}

const shareOf = <Item>(items: Item[], holds: (item: Item) => unknown) =>
  items.filter(holds).length / items.length;
