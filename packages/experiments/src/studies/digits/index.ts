import { loadDigits } from '@siglab/datasets';
import { type Claim, defineStudy, type Figure, type Row, type Table } from '../../study.ts';
import { type DigitPair, type DigitsConfig, digitsSchema, studiedPairs } from './config.ts';
import { digitItems, withItems } from './items.ts';
import { paper } from './paper.ts';
import { digitsParts } from './parts.ts';
import { digitsTrial } from './trial.ts';

const uNetBudgets: Row<DigitsConfig>['profiles'] = {
  quick: {
    exemplars: { copies: 0 },
    training: { steps: 800, batch: 16, learningRate: 0.02 },
  },
  standard: {
    exemplars: { copies: 2 },
    training: { steps: 8000, batch: 16, learningRate: 0.02 },
  },
  paper: {
    exemplars: { copies: 3 },
    training: { steps: 20_000, batch: 32, learningRate: 0.01 },
  },
};

const rows: Record<string, Row<DigitsConfig>> = {
  half: { settings: { method: 'half' }, note: 'No separation: half the mixture for each digit.' },
  nmf: {
    settings: { method: 'nmf' },
    note: "A dictionary learnt from each digit's exemplars, used as a ratio mask.",
  },
  'no knowledge': {
    settings: { method: 'paper', knowledge: { weight: 0 } },
    profiles: uNetBudgets,
    note: 'The reconstruction loss alone. Its branches are scored in their better order.',
  },
  paper: {
    settings: { method: 'paper', knowledge: { weight: 1 } },
    profiles: uNetBudgets,
    note: 'Trains on no true source. The choice of exemplars, the loss weights and the layers are ours.',
  },
  improved: {
    settings: { method: 'improved' },
    note: 'Supervised on sums of the same exemplars, with a network of our own.',
  },
};

function separated(digit: number, branch: number): Figure {
  const methods = ['nmf', 'no knowledge', 'paper', 'improved'];
  return {
    kind: 'images',
    title: `The ${digit}s of the first test mixtures`,
    panels: [
      { label: 'mixture, halved', row: 'half', array: 'mixture' },
      { label: 'truth', row: 'half', array: `truth-${branch}` },
      ...methods.map((row) => ({ label: row, row, array: `estimate-${branch}` })),
    ],
  };
}

const learningCurves: Figure[] = [
  {
    kind: 'curves',
    title: 'Learning without the true sources',
    history: 'validationLoss',
    label: 'own validation loss',
  },
  {
    kind: 'curves',
    title: 'Learning from sums of exemplars',
    history: 'validationPsnrDb',
    label: 'validation PSNR (dB)',
  },
];

function claimsAbout(pair: string): Record<string, Claim> {
  return {
    [`knowledge-helps-${pair}`]: {
      statement: 'The knowledge term separates the digits better than reconstruction alone.',
      better: 'paper',
      than: 'no knowledge',
      on: 'psnrDb',
      note: "The paper's claim. It gives no score for digits: the metric and the exemplars are ours.",
    },
    [`supervision-helps-${pair}`]: {
      statement: "Learning from sums of the exemplars beats the paper's use of them.",
      better: 'improved',
      than: 'paper',
      ours: true,
      on: 'psnrDb',
      note: "Our claim, against our reconstruction of the paper's method. The network and the budget differ too.",
    },
  };
}

function table([first, second]: DigitPair): Table<DigitsConfig> {
  return {
    title: `Overlaid digits: ${first} and ${second}`,
    settings: { digits: [first, second] },
    rows,
    baseline: 'paper',
    claims: claimsAbout(`${first}+${second}`),
    figures: [separated(first, 1), separated(second, 2), ...learningCurves],
  };
}

export const digits = defineStudy({
  name: 'digits',
  title: 'Separation of overlaid digits, guided by exemplars',
  paper,
  config: digitsSchema,
  profiles: {
    quick: {
      seeds: 1,
      settings: {
        testMixtures: 512,
        exemplars: { copies: 4 },
        knowledge: { mixtures: 2048 },
        gated: { blocks: 2 },
        training: { steps: 1500, batch: 16, learningRate: 0.008, weightDecay: 0.1, epochs: 5 },
      },
    },
    standard: {
      seeds: 3,
      settings: {
        exemplars: { copies: 40 },
        knowledge: { mixtures: 12_000 },
        training: { steps: 20_000, batch: 16, learningRate: 0.005, weightDecay: 0.1 },
      },
    },
    paper: {
      seeds: 3,
      settings: {
        exemplars: { copies: 100 },
        uNet: { channels: [32, 64] },
        knowledge: { mixtures: 20_000 },
        gated: { channels: 64, blocks: 4 },
        training: { steps: 50_000, batch: 32, learningRate: 0.003, weightDecay: 0.1 },
      },
    },
  },
  metrics: {
    psnrDb: { label: 'PSNR (dB)', better: 'higher', leastEffect: 0.3 },
    ssim: { label: 'SSIM', better: 'higher', leastEffect: 0.005 },
  },
  data: (config) => loadDigits(config.data, config.digits),
  standIn: () => ({ exemplars: { copies: 0 }, knowledge: { mixtures: 64 } }),
  parts: digitsParts,
  items: digitItems,
  trial: (config, context, data, parts) =>
    digitsTrial(config, context, withItems(data, context.items), parts),
  tables: Object.fromEntries(studiedPairs.map((pair) => [pair.join('+'), table(pair)])),
});
