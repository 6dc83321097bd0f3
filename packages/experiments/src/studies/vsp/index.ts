import { digestOf } from '@siglab/core';
import { fourLayerSurvey } from '@siglab/datasets';
import { type Claim, defineStudy, type Row, type Settings, type Table } from '../../study.ts';
import { type VspConfig, vspSchema } from './config.ts';
import { paperFigures, upGoingFields } from './figures.ts';
import { paper } from './paper.ts';
import { vspTrial } from './trial.ts';

type Tuning = Settings<VspConfig>;

/** A user may override a row's tuning, but not its method. */
const tuned = (settings: Tuning) => ({ quick: settings, standard: settings, paper: settings });

const filters = ([fan, edgeTraces]: number[], [downReach, upReach]: number[]): Tuning => ({
  fk: { fan, edgeTraces },
  median: { downReach, upReach },
});

/** The classical filters get their best settings for each table. `improved` has one set for all. */
function rowsWith({ fk, median }: Tuning, repairedWeight = 0.5): Record<string, Row<VspConfig>> {
  return {
    'no knowledge': {
      settings: { method: 'network', guided: { weight: 0 } },
      note: 'The reconstruction loss alone. Its branches are scored in their better order.',
    },
    paper: {
      settings: { method: 'network', penalty: 'product' },
      profiles: tuned({ guided: { weight: 1000 } }),
      note: 'Eq. 14 as printed. Either branch makes it zero by falling silent, which scores 0 dB at best.',
    },
    repaired: {
      settings: { method: 'network', penalty: 'sum' },
      profiles: tuned({ guided: { weight: repairedWeight } }),
      note: 'The sum of the two Sobel terms, in L1.',
    },
    'f-k': {
      settings: { method: 'f-k' },
      profiles: tuned({ fk }),
      note: 'Fans, with corrected gains and timing and extrapolated edges. Tuned for this table on other models.',
    },
    median: {
      settings: { method: 'median' },
      profiles: tuned({ median }),
      note: 'Along the first arrivals and then their mirror image. Tuned for this table on other models.',
    },
    improved: {
      settings: { method: 'improved' },
      note: 'A Kalman smoother along the well, which learns the rock and the receivers from the gather.',
    },
  };
}

function claimsAbout(table: string): Record<string, Claim> {
  const claim = (better: string, than: string, statement: string) =>
    ({ statement, better, than, on: 'upSnrDb', ours: true }) satisfies Claim;
  return {
    [`knowledge-helps-${table}`]: {
      ...claim(
        'paper',
        'no knowledge',
        'Knowledge of the slopes separates the up-going field better than none.',
      ),
      ours: false,
      note: "The paper's claim, on our reconstruction. Only a score above 0 dB is better than silence.",
    },
    [`repair-helps-${table}`]: claim(
      'repaired',
      'paper',
      'The repaired loss beats the printed one.',
    ),
    [`beats-f-k-${table}`]: claim('improved', 'f-k', 'The improved method beats the f-k filter.'),
    [`beats-median-${table}`]: claim(
      'improved',
      'median',
      'The improved method beats the median filter.',
    ),
  };
}

function layered(id: string, title: string, settings: Tuning['layered'], tuning: Tuning) {
  const table: Table<VspConfig> = {
    title: `Up- and down-going waves: ${title}`,
    caption:
      'Each seed is a new random model. Judge by the up-going field: the other holds nearly all the energy.',
    settings: { data: 'layered', layered: settings },
    rows: rowsWith(tuning),
    baseline: 'median',
    claims: claimsAbout(id),
    figures: [upGoingFields(0.08)],
  };
  return { [id]: table };
}

const tables: Record<string, Table<VspConfig>> = {
  ...layered('clean', 'thick beds, with all multiples', {}, filters([4, 8], [30, 5])),
  ...layered('thin', 'beds of 8 to 40 m', { bedMetres: [8, 40] }, filters([4, 8], [30, 5])),
  ...layered(
    'noisy',
    'noise as strong as the up-going field',
    { snrDb: 18 },
    filters([1.15, 12], [20, 18]),
  ),
  ...layered(
    'gains',
    'uneven gains, and dead and mistimed traces',
    { gainError: 0.05, dead: 0.02, mistimed: 0.05 },
    filters([1.8, 8], [20, 5]),
  ),
  'four-layers': {
    title: "Up- and down-going waves: the paper's finite-difference VSP",
    caption: "One gather, so a seed changes only the networks' training.",
    settings: { data: 'finite-difference', decimation: 4 },
    profiles: {
      quick: { seeds: 1, settings: { guided: { training: { steps: 500 } } } },
      standard: { seeds: 3, settings: { guided: { training: { steps: 1200 } } } },
      paper: { seeds: 3 },
    },
    rows: rowsWith(filters([1.15, 1], [10, 5]), 0.2),
    baseline: 'median',
    claims: claimsAbout('four-layers'),
    figures: paperFigures,
  },
};

/** Windows of whole traces are all alike, as batch normalisation needs. */
const network = (channels: number[], steps: number): Tuning => ({
  guided: {
    channels,
    patch: [12, 8192],
    training: { steps, batch: 2, learningRate: 0.02, epochs: 5 },
  },
});

export const vsp = defineStudy({
  name: 'vsp',
  title: 'Up- and down-going waves in a vertical seismic profile',
  paper,
  config: vspSchema,
  profiles: {
    quick: { seeds: 3, settings: network([8, 16], 200) },
    standard: { seeds: 8, settings: network([8, 16], 500) },
    paper: { seeds: 16, settings: network([32, 64], 10_000) },
  },
  metrics: {
    upSnrDb: { label: 'up-going SNR (dB)', better: 'higher', leastEffect: 0.5 },
    downSnrDb: { label: 'down-going SNR (dB)', better: 'higher', leastEffect: 0.5 },
  },
  data: ({ data, layered }) =>
    data === 'layered'
      ? { name: 'generated layered VSPs, with exact fields', digest: digestOf(layered) }
      : {
          name: 'a generated four-layer VSP, by finite differences',
          digest: digestOf(fourLayerSurvey),
        },
  generated: true,
  hasFixedData: ({ data }) => data === 'finite-difference',
  trial: vspTrial,
  tables,
});
