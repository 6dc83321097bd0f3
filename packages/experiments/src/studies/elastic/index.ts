import { loadEarth } from '@siglab/datasets';
import { defineStudy } from '../../study.ts';
import { elasticSchema } from './config.ts';
import { paper } from './paper.ts';
import { tables } from './tables.ts';
import { elasticTrial } from './trial.ts';

const paperChannels = [32, 64, 128, 256];

/** Each step learns from the whole gather. */
const guided = (channels: number[], steps: number) => ({
  channels,
  patch: [300, 480] satisfies [number, number],
  training: { steps, batch: 1 },
});

export const elastic = defineStudy({
  name: 'elastic',
  title: 'Full-waveform inversion, and separation of P and S waves guided by its model',
  paper,
  config: elasticSchema,
  profiles: {
    quick: {
      seeds: 1,
      settings: { inversion: { bands: 7, iterations: 10 }, guided: guided([8, 16, 32, 32], 600) },
    },
    standard: {
      seeds: 3,
      settings: { inversion: { iterations: 30 }, guided: guided(paperChannels, 1500) },
    },
    paper: {
      seeds: 3,
      settings: { inversion: { iterations: 100 }, guided: guided(paperChannels, 10_000) },
    },
  },
  metrics: {
    vpMse: { label: 'Vp MSE (m²/s²)', better: 'lower' },
    vpSnrDb: { label: 'Vp SNR (dB)', better: 'higher', leastEffect: 0.3 },
    vsMse: { label: 'Vs MSE (m²/s²)', better: 'lower' },
    vsSnrDb: { label: 'Vs SNR (dB)', better: 'higher', leastEffect: 0.3 },
    pSnrDb: { label: 'P SNR (dB)', better: 'higher', leastEffect: 0.5 },
    sSnrDb: { label: 'S SNR (dB)', better: 'higher', leastEffect: 0.5 },
  },
  data: ({ data, window: { row, column, cells } }) =>
    loadEarth(data, { firstRow: row, firstColumn: column, rows: cells, columns: cells }),
  standIn: () => ({ model: 'blurred' as const }),
  trial: elasticTrial,
  tables,
});
