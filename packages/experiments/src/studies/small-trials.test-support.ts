/** The least trials that between them use every network and every kind of kernel. */
import { digits } from './digits/index.ts';
import { elastic } from './elastic/index.ts';
import { radio } from './radio/index.ts';
import { ships } from './ships/index.ts';
import { vsp } from './vsp/index.ts';

const training = { steps: 4, epochs: 1, batch: 8 };

const radioNetworks = {
  attention: { network: { channels: 16, blocks: 1, units: 1 } },
  gru: { gru: { units: 8, layers: 1, stride: 16 } },
  'conv-tasnet': { convTasNet: { bottleneck: 8, channels: 16, blocks: 1, repeats: 1 } },
  dprnn: { dprnn: { bottleneck: 8, units: 8, blocks: 1, stride: 16 } },
  unrolled: { unrolled: { stages: 1, sweeps: 1, hidden: 4 } },
};
const frames = { trainingSymbols: 8, validation: 8, test: 8 };
const fewDigits = { data: 'generated', testMixtures: 8, exemplars: { copies: 0 }, training };
const guided = { channels: [8], patch: [16, 32], training: { ...training, batch: 1 } };

export const smallTrials = [
  ...Object.entries(radioNetworks).map(([architecture, sizes]) => ({
    study: radio,
    name: architecture,
    settings: { architecture, ...sizes, frames, training },
  })),
  {
    study: vsp,
    name: 'U-Net',
    row: 'repaired',
    settings: { layered: { traces: 32, samples: 400, intervalSeconds: 0.002 }, guided },
  },
  {
    study: elastic,
    name: 'inversion and U-Net',
    settings: {
      data: 'generated',
      window: { cells: 30 },
      blurCells: 6,
      inversion: { bands: 1, iterations: 1 },
      guided,
    },
  },
  {
    study: digits,
    name: 'U-Net',
    row: 'paper',
    settings: { ...fewDigits, knowledge: { mixtures: 16 }, uNet: { extraBlocks: 0 } },
  },
  {
    study: digits,
    name: 'gated network',
    row: 'improved',
    settings: { ...fewDigits, gated: { blocks: 1 } },
  },
  {
    study: ships,
    name: 'CNN',
    settings: {
      fleet: { vessels: [8, 8], passes: 1, seconds: 4 },
      features: { highHz: 2000, segmentSeconds: 1, bins: 64 },
      calibrate: false,
      training,
    },
  },
];
