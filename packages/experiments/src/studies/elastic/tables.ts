import type { Claim, Row, Settings, Table } from '../../study.ts';
import type { ElasticConfig } from './config.ts';
import { inversionCurves, invertedModels, modelAndSurvey, separatedWaves } from './figures.ts';

type Rows = Record<string, Row<ElasticConfig>>;

const plainInversion = {
  optimiser: 'adam',
  bands: 0,
  balance: false,
  precondition: false,
  smoothAlong: 0,
  smoothAcross: 0,
  coupling: 0,
  totalVariation: 0,
  damping: 0,
} as const;

/** 60 steps of 0.015 did best on other windows. More steps go as far in all. */
const plainBudget = (iterations: number) => ({
  inversion: { iterations, stepSize: Math.min(0.015, 0.9 / iterations) },
});

const inversions: Rows = {
  initial: { settings: { model: 'blurred' }, note: 'The starting model: a blur of the truth.' },
  paper: {
    settings: { model: 'inverted', inversion: plainInversion },
    profiles: { quick: plainBudget(30), standard: plainBudget(300), paper: plainBudget(1000) },
    note: 'Plain RNN-FWI: Adam on the least-squares misfit of the whole band.',
  },
  improved: {
    settings: { model: 'inverted' },
    note: 'L-BFGS from the lowest band up, balanced, preconditioned and regularised along the layers.',
  },
};

const inversionTable = {
  metrics: ['vpMse', 'vpSnrDb', 'vsMse', 'vsSnrDb'],
  deterministic: true,
  baseline: 'initial',
};

function inversionClaims(on: 'vp' | 'vs', label: string): Record<string, Claim> {
  return {
    [`inversion-improves-${on}`]: {
      statement: `RNN-FWI brings ${label} closer to the truth than the blurred start.`,
      better: 'paper',
      than: 'initial',
      on: `${on}SnrDb`,
      note: 'The window, the receivers and the optimiser are our reconstruction.',
    },
    [`improved-beats-plain-${on}`]: {
      statement: `Our inversion recovers ${label} better than plain RNN-FWI.`,
      better: 'improved',
      than: 'paper',
      on: `${on}SnrDb`,
      ours: true,
    },
  };
}

const inversion: Table<ElasticConfig> = {
  ...inversionTable,
  title: 'Full-waveform inversion for Vp and Vs',
  settings: { separator: 'none' },
  rows: {
    ...inversions,
    initial: {
      ...inversions.initial,
      published: { vpMse: 135_977.581, vpSnrDb: 7.632, vsMse: 79_916.215, vsSnrDb: 7.727 },
    },
    paper: {
      ...inversions.paper,
      published: { vpMse: 78_317.453, vpSnrDb: 10.066, vsMse: 51_775.479, vsSnrDb: 9.612 },
    },
  },
  publishedIn: 'Table 2, on a window of Marmousi-II that the paper does not name.',
  claims: { ...inversionClaims('vp', 'Vp'), ...inversionClaims('vs', 'Vs') },
  figures: [
    modelAndSurvey,
    ...invertedModels('Figure 9, the initial and inverted models', Object.keys(inversions)),
    ...inversionCurves,
  ],
};

/** The same rows with the same settings, in other conditions. */
function further(title: string, settings: Settings<ElasticConfig>): Table<ElasticConfig> {
  return {
    ...inversionTable,
    title,
    settings: { ...settings, separator: 'none' },
    includedIn: ['paper'],
    rows: inversions,
    figures: invertedModels('The models', Object.keys(inversions)),
  };
}

const guidedBy = (model: ElasticConfig['model'], note: string): Row<ElasticConfig> => ({
  settings: { model, separator: 'network' },
  note,
});

const separationClaims = (wave: 'p' | 's', label: string): Record<string, Claim> => ({
  [`knowledge-helps-${wave}`]: {
    statement: `Knowledge from the inverted model separates ${label} better than none.`,
    better: 'inverted model',
    than: 'no knowledge',
    on: `${wave}SnrDb`,
    note: "The paper gives no score. The knowledge comes from our improved inversion, not the paper's.",
  },
  [`network-adds-${wave}`]: {
    statement: `The network gives a better ${label} than the knowledge that guides it.`,
    better: 'inverted model',
    than: 'knowledge alone',
    on: `${wave}SnrDb`,
    ours: true,
  },
});

const separation: Table<ElasticConfig> = {
  title: 'P and S waves of one shot, recorded in a well',
  metrics: ['pSnrDb', 'sSnrDb'],
  rows: {
    'no knowledge': {
      settings: { model: 'blurred', separator: 'network', guided: { weight: 0 } },
      note: 'The reconstruction loss alone. Its branches are scored in their better order.',
    },
    'blurred model': guidedBy('blurred', 'The network, with knowledge from the starting model.'),
    'inverted model': guidedBy('inverted', "The paper's method, with our improved inversion."),
    'true model': guidedBy(
      'true',
      'The knowledge is the answer, so this is the most that the network can keep.',
    ),
    'knowledge alone': {
      settings: { model: 'inverted', separator: 'knowledge' },
      note: 'The waves modelled in the inverted model, with no network.',
    },
    'blurred knowledge alone': {
      settings: { model: 'blurred', separator: 'knowledge' },
      note: 'The waves modelled in the starting model, with no network.',
    },
    improved: {
      settings: { model: 'inverted', separator: 'shared remainder' },
      note: 'No network: each modelled wave takes its share of what the two leave unexplained.',
    },
  },
  claims: { ...separationClaims('p', 'P'), ...separationClaims('s', 'S') },
  figures: separatedWaves,
};

export const tables = {
  inversion,
  separation,
  'top-receivers': further('Inversion with receivers along the top alone', { receivers: 'top' }),
  'window-700': further('Inversion of a second window', { window: { column: 700, row: 160 } }),
  'window-1100': further('Inversion of a third window', { window: { column: 1100, row: 160 } }),
  noise: {
    ...further('Inversion with noise 10 dB below the median trace', { snrDb: 10 }),
    deterministic: false,
  },
  'blurred-density': further('Inversion with a blurred density', { knownDensity: false }),
};
