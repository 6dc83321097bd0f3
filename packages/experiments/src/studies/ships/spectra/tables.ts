import { demonLooks } from '@siglab/dsp';
import type { Metric, Table } from '../../../study.ts';
import type { ShipsConfig } from '../config.ts';
import { panels } from '../figures.ts';
import type { SpectraSettings } from './settings.ts';

export const shaftMetrics = {
  withinTolerance: { label: 'shaft rate within 0.1 Hz or 3%', better: 'higher', leastEffect: 0.02 },
  bladeAccuracy: { label: 'blade count right', better: 'higher', leastEffect: 0.02 },
  answered: { label: 'answered', better: 'higher', leastEffect: 0.02 },
} satisfies Record<string, Metric>;

const row = (spectra: Partial<SpectraSettings>, note: string) => ({ settings: { spectra }, note });
const slow = { includedIn: ['standard', 'paper'] } as const;
/** Nothing in these tables is random but the folds, which no seed moves. */
const repeats = { seeds: 1, folds: 5 };

const deepship: Table<ShipsConfig> = {
  ...repeats,
  title: 'Four classes of ship from their real DEMON spectra',
  caption:
    'The baselines choose their settings on folds of their training recordings. In our two, all of those settings vote.',
  settings: { task: 'deepship' },
  metrics: ['accuracy', 'macroF1'],
  rows: {
    'largest class': row({ classifier: 'largestClass' }, 'The same answer for every recording.'),
    'logistic regression': {
      ...row({ classifier: 'logisticRegression' }, 'On the log spectrum less its median.'),
      ...slow,
    },
    'RBF SVM': row({ classifier: 'svm' }, 'On the log spectrum less its median.'),
    'shape alone': {
      ...row(
        { classifier: 'shapeViews' },
        'That SVM on many views of the continuum, the lines and their comb.',
      ),
      ...slow,
    },
    improved: row(
      { classifier: 'allViews' },
      "Those views, and the spectrum's levels and roughness. These also reflect the range and the recording's length, so they may not carry over to another site.",
    ),
  },
  baseline: 'RBF SVM',
  claims: {
    'views-help': {
      statement: 'Several views of a real spectrum tell its class better than the spectrum itself.',
      better: 'improved',
      than: 'RBF SVM',
      on: 'macroF1',
      ours: true,
    },
  },
  figures: [
    {
      kind: 'confusion',
      title: 'Confusion of recordings, over all folds',
      panels: panels('confusion', ['RBF SVM', 'improved']),
    },
  ],
};

const shaft: Table<ShipsConfig> = {
  ...repeats,
  title: 'Shaft rate and blade count from real DEMON spectra',
  caption: "The labels are those of the data set's authors. No answer counts as a miss.",
  settings: { task: 'shaft' },
  metrics: Object.keys(shaftMetrics),
  rows: {
    'harmonic sum': row(
      { estimator: 'harmonicSum' },
      'Harmonics above a running median. Their number, weights and scale are chosen on the training folds. It always gives the commonest blade count.',
    ),
    improved: row(
      { estimator: 'demon' },
      'The estimator of `siglab demon`, with its weights fitted to the training folds.',
    ),
    'after a search of bands': {
      ...row(
        { estimator: 'demon', looks: demonLooks },
        'The same, asking for the evidence that `siglab demon` needs once it has picked a band of the audio.',
      ),
      ...slow,
    },
  },
  claims: {
    'ranked-combs-help': {
      statement: 'Ranked combs find the shaft rate more often than a harmonic sum.',
      better: 'improved',
      than: 'harmonic sum',
      on: 'withinTolerance',
      ours: true,
    },
  },
  figures: [
    {
      kind: 'scatter',
      title: 'Shaft rates in the first fold',
      x: 'labelled (Hz)',
      y: 'estimated (Hz)',
      panels: panels('rates', ['harmonic sum', 'improved']),
    },
  ],
};

export const spectraTables = { deepship, shaft };
