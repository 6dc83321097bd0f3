import { digestOf } from '@siglab/core';
import { defineStudy, type Figure } from '../../study.ts';
import { radioConfigSchema, signalName } from './config.ts';
import { radioParts } from './parts.ts';
import { radioTrial } from './trial.ts';

const constellations = (source: number): Figure => ({
  kind: 'scatter',
  title: `Source ${source} at the receiver, before and after separation`,
  x: 'in-phase',
  y: 'quadrature',
  panels: ['mixture', 'paper', 'improved'].map((row) => ({
    label: row,
    row,
    array: `constellation-${source}`,
  })),
});

const briskTraining = { batch: 8, learningRate: 1e-2, weightDecay: 0.05, clipNorm: 1 };

export const radio = defineStudy({
  name: 'radio',
  title: 'Separation of co-frequency radio signals',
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
    parameters: { label: 'parameters', better: 'lower' },
    bitErrors: { label: 'bit errors', better: 'lower' },
    frames: { label: 'frames', better: 'higher' },
  },
  data: ({ signal, frames }) => ({
    name: `${signalName(signal)}, tested at ${frames.testSnrDb} dB`,
    digest: digestOf({ signal, frames }),
  }),
  generated: true,
  parts: radioParts,
  trial: radioTrial,
  tables: {
    separation: {
      title: 'Two QPSK signals on one carrier',
      metrics: ['siSnrDb', 'ber'],
      settings: {
        signal: { modulations: ['QPSK', 'QPSK'], protocol: 'fixed' },
        frames: { testSnrDb: 20 },
      },
      rows: {
        mixture: {
          settings: { method: 'mixture' },
          note: 'No separation: the matched filter alone.',
        },
        paper: {
          settings: { method: 'network', network: { unit: 'paper' }, loss: 'split' },
          note: 'Our reading of the published network and loss. The sizes and the training are ours.',
        },
        improved: {
          settings: { method: 'network', network: { unit: 'improved' }, loss: 'split' },
          note: 'One PReLU more in each unit, and nothing else changed.',
        },
      },
      baseline: 'paper',
      claims: {
        'network-separates': {
          statement: 'The attention network separates two signals on one carrier.',
          better: 'paper',
          than: 'mixture',
          on: 'siSnrDb',
          note: "The paper's claim, on our reconstruction of its network and its signals.",
        },
        'symbols-recovered': {
          statement: 'After separation, a matched filter recovers the symbols with fewer errors.',
          better: 'paper',
          than: 'mixture',
          on: 'ber',
          note: "The paper's aim, on our reconstruction. The receiver is given the channel.",
        },
        'prelu-helps': {
          statement: 'A PReLU in each unit improves on the published unit.',
          better: 'improved',
          than: 'paper',
          on: 'siSnrDb',
          note: "Our claim, against our reconstruction of the paper's network.",
        },
      },
      figures: [
        constellations(1),
        constellations(2),
        {
          kind: 'curves',
          title: 'Learning curves',
          history: 'validation',
          label: 'validation SI-SNR (dB)',
        },
      ],
    },
  },
});
