import { defineStudy, type Metric } from '../../study.ts';
import { shipsSchema } from './config.ts';
import { type ShipData, shipData } from './data.ts';
import { shipsPaper } from './paper.ts';
import { shipsParts } from './parts.ts';
import { type SpectraData, spectraData } from './spectra/data.ts';
import { shaftMetrics, spectraTables } from './spectra/tables.ts';
import { spectraTrial } from './spectra/trial.ts';
import { audioTables } from './tables.ts';
import { shipsTrial } from './trial.ts';

const share = (label: string): Metric => ({ label, better: 'higher', leastEffect: 0.02 });
const training = { learningRate: 0.005, weightDecay: 0.3, epochs: 4 };

export const ships = defineStudy({
  name: 'ships',
  title: 'Recognition of ships from their radiated noise',
  paper: shipsPaper,
  config: shipsSchema,
  profiles: {
    quick: {
      seeds: 1,
      settings: { training: { ...training, steps: 300 } },
    },
    standard: {
      seeds: 3,
      settings: {
        fleet: { vessels: [120, 72, 48, 36, 24] },
        training: { ...training, steps: 800 },
      },
    },
    paper: {
      seeds: 3,
      settings: {
        fleet: { vessels: [320, 192, 128, 96, 64], passes: 3, seconds: 32 },
        network: { channels: [32, 64, 64], hidden: 128 },
        training: { ...training, steps: 8000 },
      },
    },
  },
  metrics: {
    macroF1: share('macro-F1'),
    accuracy: share('accuracy'),
    meanRecall: share('mean recall'),
    recordingMacroF1: share('macro-F1 of recordings'),
    recordingAccuracy: share('accuracy of recordings'),
    logLoss: { label: 'calibrated log loss', better: 'lower', leastEffect: 0.05 },
    ...shaftMetrics,
  },
  cachedTasks: ['features'],
  standIn: ({ fleet, features, innerFolds }) => ({
    task: 'audio' as const,
    data: 'generated',
    fleet: {
      vessels: fleet.vessels.map(() => innerFolds + 1),
      passes: 1,
      seconds: features.segmentSeconds,
    },
  }),
  data: (config): ShipData | SpectraData =>
    config.task === 'deepship' || config.task === 'shaft'
      ? spectraData(config.task)
      : shipData(config),
  metricsOfData: ({ classes }) =>
    Object.fromEntries(
      ['recall', 'recordingRecall'].flatMap((family) =>
        classes.map((name) => [`${family}.${name}`, share(name)]),
      ),
    ),
  caption: (_, { caption }) => caption,
  items: ({ segments }) => segments,
  parts: shipsParts,
  trial: (config, context, data, parts) =>
    'spectra' in data
      ? spectraTrial(config, context, data)
      : shipsTrial(config, context, data, parts),
  tables: { ...audioTables, ...spectraTables },
  tablesForRows: ['recognition'],
});
