import { digestOf } from '@siglab/core';
import { defineStudy } from '../../study.ts';
import { radioConfigSchema, signalName } from './config.ts';
import { paper } from './paper.ts';
import { radioParts } from './parts.ts';
import { offAirData, offAirTable } from './receivers/off-air.ts';
import { blindTables } from './tables/blind.ts';
import { fixedTables } from './tables/fixed.ts';
import { receiverTables } from './tables/receivers.ts';
import { separation } from './tables/separation.ts';
import { radioTrial } from './trial.ts';

const briskTraining = { batch: 8, learningRate: 1e-2, weightDecay: 0.05, clipNorm: 1 };

export const radio = defineStudy({
  name: 'radio',
  title: 'Separation of co-frequency radio signals',
  paper,
  config: radioConfigSchema,
  profiles: {
    quick: {
      seeds: 1,
      settings: {
        frames: { validation: 8, test: 256 },
        network: { channels: 64, kernel: 16, stride: 8, blocks: 2, units: 2 },
        training: { ...briskTraining, steps: 10_000 },
      },
    },
    standard: {
      seeds: 3,
      settings: {
        network: { channels: 128, kernel: 16, stride: 8, blocks: 2, units: 2 },
        training: { ...briskTraining, steps: 24_000, epochs: 20, patience: 20 },
      },
    },
    paper: {
      seeds: 3,
      settings: {
        frames: { trainingSymbols: 128, validation: 256 },
        training: {
          steps: 200_000,
          batch: 16,
          learningRate: 3e-4,
          schedule: 'halving',
          epochs: 100,
        },
      },
    },
  },
  metrics: {
    siSnrDb: { label: 'SI-SNR (dB)', better: 'higher', leastEffect: 0.5 },
    ber: { label: 'BER', better: 'lower', leastEffect: 0.0005, bounds: ['berLow', 'berHigh'] },
    parameters: { label: 'parameters', better: 'lower', leastEffect: 0 },
    frameMs: { label: 'processor time a frame (ms)', better: 'lower', leastEffect: 1, timed: true },
    agreement: { label: 'bits that agree', better: 'higher', leastEffect: 0.001 },
    overlap: { label: 'bits under the other source', better: 'higher', leastEffect: 0.01 },
  },
  data: ({ signal, frames, offAir }) =>
    offAir
      ? offAirData(offAir)
      : {
          name: `${signalName(signal)}, tested at ${frames.testSnrDb} dB`,
          // Where errors end a test, its budget only says how far along the same frames it may go.
          digest: digestOf({
            signal,
            frames: frames.enoughErrors ? { ...frames, test: 0 } : frames,
          }),
        },
  generated: true,
  hasFixedData: ({ offAir }) => Boolean(offAir),
  parts: radioParts,
  trial: radioTrial,
  tablesForRows: ['separation'],
  tables: {
    separation,
    ...fixedTables,
    ...blindTables,
    ...receiverTables,
    'off-air': offAirTable,
  },
});
