import type { Table } from '../../../study.ts';
import type { RadioConfig } from '../config.ts';
import { constellations, learningCurves, mixture } from './methods.ts';

const shown = ['mixture', 'paper', 'improved'];

export const separation: Table<RadioConfig> = {
  title: 'Two QPSK signals on one carrier, fixed protocol',
  metrics: ['siSnrDb', 'ber'],
  settings: {
    signal: { modulations: ['QPSK', 'QPSK'], protocol: 'fixed' },
    frames: { testSnrDb: 20 },
  },
  rows: {
    mixture,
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
      ours: true,
      note: "Our claim, against our reconstruction of the paper's network.",
    },
  },
  figures: [constellations(1, shown), constellations(2, shown), learningCurves],
};
