/** The methods. A row that two tables share is trained once. */
import type { Profile, Row, Settings } from '../../study.ts';
import type { ShipsConfig } from './config.ts';

type Change = Settings<ShipsConfig>;
export type ShipsRow = Row<ShipsConfig>;

/** Without stretching, the network overfits sooner. These were the best on another fleet. */
const budgets: Record<Profile, Change> = {
  quick: {
    training: { steps: 100, learningRate: 0.01, weightDecay: 0.5 },
    loss: { betas: [0.9, 1], qs: [0, 1] },
  },
  standard: {
    training: { steps: 200, learningRate: 0.01, weightDecay: 0.5 },
    loss: { betas: [0.9, 0.997, 1], qs: [0, 1] },
  },
  paper: {
    training: { steps: 2000, learningRate: 0.005, weightDecay: 0.5 },
    loss: { betas: [0, 0.9, 0.99, 0.999, 1], qs: [0, 0.25, 0.5, 0.75, 1] },
  },
};

export const features = {
  classic: { kind: 'demon', decomposition: 'none' },
  vmd: { kind: 'demon', decomposition: 'vmd' },
  fused: { kind: 'fused', decomposition: 'vmd' },
} satisfies Record<string, Change['features']>;

const plain: Change['network'] = { attention: [] };
const crossEntropy: Change['loss'] = { kind: 'crossEntropy' };

/** The paper's method with β and q fixed, but for what is changed. */
export function variant(change: Change, note?: string): ShipsRow {
  const settings: Change = {
    features: features.fused,
    withLogMel: false,
    network: { attention: ['residual', 'multiScale', 'channel'] },
    loss: { kind: 'adjustable' },
    stretch: 0,
    calibrate: false,
    ...change,
  };
  return { settings, profiles: budgets, note };
}

export function plainCnn(input: Change['features'], note: string): ShipsRow {
  return variant({ features: input, network: plain, loss: crossEntropy, embed: true }, note);
}

export const traditional = plainCnn(
  features.classic,
  'Classic DEMON, no attention, cross-entropy.',
);
export const fusedCnn = plainCnn(features.fused, "Each VMD mode's envelope and 3/2-D spectra.");
export const attentive = variant({ loss: crossEntropy }, 'All three kinds of attention.');

export const paper = variant(
  { loss: { kind: 'tuned' }, calibrate: true },
  'Our reconstruction: fused VMD features, MMATT, and ACBFL with β and q cross-validated in each training fold.',
);

/** Two candidates are enough to show that tuning leaks nothing. */
const twoCandidates = { betas: [0.9, 1], qs: [0.5] };

export const shuffled: ShipsRow = {
  settings: { ...paper.settings, split: 'vessel', shuffleLabels: true },
  profiles: {
    ...budgets,
    quick: { ...budgets.quick, loss: twoCandidates },
    standard: { ...budgets.standard, loss: twoCandidates },
  },
  note: 'The whole pipeline, tuning included. By chance, mean recall is 1 over the number of classes.',
};

export const improved: ShipsRow = {
  settings: {
    features: { kind: 'fused', decomposition: 'bands' },
    withLogMel: true,
    loss: { kind: 'logitAdjusted' },
  },
  note: 'The same network on fixed bands and the log-mel spectrum, with logit adjustment. It trains for longer, on examples of varied speed.',
};
