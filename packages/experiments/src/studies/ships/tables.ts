import type { Claim, Table } from '../../study.ts';
import type { ShipsConfig } from './config.ts';
import { confusions, deepFeatures, innerScores, segmentFigures } from './figures.ts';
import {
  attentive,
  features,
  fusedCnn,
  improved,
  paper,
  plainCnn,
  type ShipsRow,
  shuffled,
  traditional,
  variant,
} from './rows.ts';

type ShipsTable = Table<ShipsConfig>;

const scores = ['macroF1', 'accuracy', 'recordingMacroF1', 'recordingAccuracy'];
const common = { folds: 5, allowRareClasses: true, metrics: scores };
const slow = { ...common, includedIn: ['standard', 'paper'] } as const;
const methods = { 'Trad-CNN': traditional, paper, improved };

function claim(better: string, than: string, statement: string): Claim {
  const note =
    "The paper's claim, on our reconstruction of its method. Only ShipsEar can refute what it says of ShipsEar.";
  return { statement, better, than, on: 'macroF1', note };
}

function ourClaim(better: string, than: string, statement: string): Claim {
  return { statement, better, than, on: 'macroF1', ours: true };
}

const recognition: ShipsTable = {
  ...common,
  title: 'Ship recognition: the traditional CNN against the full model (Fig. 9)',
  metrics: [...scores, 'logLoss'],
  rows: methods,
  baseline: 'paper',
  claims: {
    'full-model-helps': claim('paper', 'Trad-CNN', 'The full model beats a CNN on classic DEMON.'),
    'improved-helps': ourClaim('improved', 'paper', "Our method beats the paper's."),
  },
  figures: [...segmentFigures, ...confusions('Confusion', Object.keys(methods))],
};

const recall = (unit: string, family: string): ShipsTable => ({
  ...common,
  title: `The recall of each class, by ${unit}`,
  metrics: [`${family}.*`],
  rows: methods,
  baseline: 'paper',
});

const inputRows = {
  'Trad-CNN': traditional,
  'VMD-CNN': plainCnn(features.vmd, "Each VMD mode's envelope spectrum."),
  'VMD-Fusion-CNN': fusedCnn,
};

const inputs: ShipsTable = {
  ...slow,
  title: 'Three inputs to the plain CNN (Figs. 7 and 8)',
  rows: inputRows,
  claims: {
    'vmd-helps': claim(
      'VMD-CNN',
      'Trad-CNN',
      'The modes of VMD give better features than one band.',
    ),
    'three-halves-helps': claim('VMD-Fusion-CNN', 'VMD-CNN', 'Fusing in the 3/2-D spectrum helps.'),
  },
  figures: [
    deepFeatures(Object.keys(inputRows)),
    ...confusions('Confusion (Fig. 8)', Object.keys(inputRows)),
  ],
};

const ablation: ShipsTable = {
  ...common,
  title: 'Features, attention and loss, added one at a time (Fig. 11)',
  rows: { 'Trad-CNN': traditional, '+ fused features': fusedCnn, '+ MMATT': attentive, paper },
  claims: {
    'features-help': claim(
      '+ fused features',
      'Trad-CNN',
      'The fused feature beats classic DEMON.',
    ),
    'attention-helps': claim('+ MMATT', '+ fused features', 'MMATT improves on the plain CNN.'),
    'loss-helps': claim('paper', '+ MMATT', 'ACBFL beats cross-entropy on long-tailed classes.'),
  },
};

const withOnly = (...attention: ShipsConfig['network']['attention']): ShipsRow =>
  variant({ network: { attention }, loss: { kind: 'crossEntropy' } });

const attention: ShipsTable = {
  ...slow,
  title: 'Each kind of attention alone, with fused features and cross-entropy',
  rows: {
    'no attention': { ...fusedCnn, note: undefined },
    'R-CISAM': withOnly('residual'),
    'MS-SFSAM': withOnly('none', 'multiScale'),
    'channel attention': withOnly('none', 'none', 'channel'),
    MMATT: attentive,
  },
  claims: {
    'r-cisam-helps': claim('R-CISAM', 'no attention', 'R-CISAM improves on the plain CNN.'),
    'ms-sfsam-helps': claim('MS-SFSAM', 'no attention', 'MS-SFSAM improves on the plain CNN.'),
  },
};

const controls: ShipsTable = {
  ...slow,
  title: 'VMD swapped for other front ends, with the network and the loss held fixed',
  rows: {
    VMD: variant({}, 'The fused feature, MMATT, and ACBFL with β and q fixed.'),
    Hilbert: variant({ features: features.classic }, 'Classic DEMON.'),
    'Hilbert, fused': variant(
      { features: { kind: 'fused', decomposition: 'none' } },
      'Classic DEMON and its 3/2-D spectrum.',
    ),
    EMD: variant({ features: { kind: 'fused', decomposition: 'emd' } }),
    'fixed bands': variant({ features: { kind: 'fused', decomposition: 'bands' } }),
    'log-mel': variant({ features: { kind: 'logMel', decomposition: 'none' } }),
  },
  claims: {
    'vmd-beats-hilbert': claim(
      'VMD',
      'Hilbert',
      'The fused VMD feature beats the Hilbert envelope.',
    ),
    'vmd-beats-emd': claim('VMD', 'EMD', 'VMD gives better features than EMD.'),
  },
};

const losses: ShipsTable = {
  ...common,
  title: 'Losses for long-tailed classes, with fused features and MMATT',
  caption:
    'The exponentially weighted and trigonometric losses are left out, since their definitions could not be had.',
  rows: {
    'cross-entropy': { ...attentive, note: undefined },
    focal: variant({ loss: { kind: 'focal' } }),
    'class-balanced focal': variant({ loss: { kind: 'balancedFocal' } }),
    'logit adjustment': variant({ loss: { kind: 'logitAdjusted' } }),
    paper,
  },
  claims: {
    'acbfl-beats-focal': claim('paper', 'focal', 'ACBFL beats focal loss.'),
  },
};

const fixed = (beta: number, q: number) => variant({ loss: { kind: 'adjustable', beta, q } });

const tuning: ShipsTable = {
  ...common,
  title: 'Tuned against fixed β and q (Fig. 12)',
  rows: {
    'β = 0.999, q = 0.5': fixed(0.999, 0.5),
    'β = 0.9, q = 1': fixed(0.9, 1),
    'β = 1, q = 0': fixed(1, 0),
    'β = 1, q = 1': fixed(1, 1),
    paper,
  },
  claims: {
    'tuning-helps': claim('paper', 'β = 0.999, q = 0.5', 'Tuning β and q beats fixing them.'),
  },
  figures: [innerScores],
};

const splits: ShipsTable = {
  ...common,
  title: 'How much a leaking split inflates the score',
  metrics: ['macroF1', 'accuracy', 'meanRecall'],
  rows: {
    'by vessel': variant({ split: 'vessel' }, "The paper's method, with β and q fixed."),
    'by recording': variant({ split: 'recording' }, 'Leaks: a vessel is on both sides.'),
    'by segment': variant({ split: 'segment' }, 'Leaks: a recording is on both sides.'),
    'shuffled labels': shuffled,
    'shuffled labels, by segment': variant(
      { split: 'segment', shuffleLabels: true },
      'Leaks: all that it scores above chance comes from remembering recordings.',
    ),
  },
  claims: {
    'segments-inflate': ourClaim(
      'by segment',
      'by vessel',
      'A split by segment inflates the score.',
    ),
  },
};

const deepShipAudio: ShipsTable = {
  ...slow,
  title: "The pipeline on DeepShip's public sample of audio",
  caption: 'So few clips show that the pipeline runs on real audio. They cannot rank the methods.',
  settings: { task: 'deepshipAudio' },
  profiles: { standard: { seeds: 1 } },
  rows: methods,
  baseline: 'paper',
  figures: confusions('Confusion', Object.keys(methods)),
};

export const audioTables = {
  recognition,
  recall: recall('segment', 'recall'),
  'recording-recall': recall('recording', 'recordingRecall'),
  features: inputs,
  ablation,
  attention,
  controls,
  losses,
  tuning,
  splits,
  'deepship-audio': deepShipAudio,
};
