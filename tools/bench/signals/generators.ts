import { Random } from '@siglab/core';
import {
  digitHands,
  fleetPasses,
  fleetSchema,
  layeredVspSchema,
  passingShip,
  penStrokeDigit,
  radioMixtures,
  radioSignalSchema,
  randomVsp,
} from '@siglab/datasets';
import { constellations } from '@siglab/dsp';
import type { Job, Jobs, Peer } from './job.ts';

const random = () => Random.fromSeed(0);

const numpy = (call: string, settings: object, tolerance: number): Peer => ({
  name: 'NumPy and SciPy',
  call: `generators.${call}`,
  settings,
  tolerance,
  isRandom: true,
});

function radio(count: number, symbols: number, changes: object): Job {
  const frames = {
    ...radioSignalSchema.parse({ protocol: 'blind', ...changes }),
    symbols,
    snrDb: 15,
  };
  const points = frames.modulations.map((name) => [...constellations[name].points]);
  return {
    work: () => [radioMixtures(frames, random(), 0, count).mixture.values],
    peer: numpy('radio', { ...frames, points, count }, 0.2),
  };
}

function ship(seconds: number, sampleRateHz: number): Job {
  const [pass] = fleetPasses(fleetSchema.parse({ vessels: [3, 3] }));
  return {
    work: () => [passingShip(pass, { seconds, sampleRateHz }, random())],
    peer: numpy('ship', { ...pass, seconds, sampleRateHz }, 0.15),
  };
}

function vsp(changes: object): Job {
  const settings = layeredVspSchema.parse({ snrDb: 20, frequencyHz: [40, 40], ...changes });
  return {
    work: (_, threads) => [randomVsp(settings, random(), { threads }).gather.traces.values],
    peer: numpy('vsp', settings, 0.5),
  };
}

function digits(count: number): Job {
  const draw = (draws: Random) =>
    Array.from({ length: count }, (_, i) => penStrokeDigit(i % 10, draws));
  return {
    work: () => draw(random()),
    peer: numpy('digits', { hands: digitHands, count }, count > 1 ? 0.05 : 0.5),
  };
}

export const generators: Jobs = {
  'radio-1x128': radio(1, 128, {}),
  'radio-200x1001': radio(200, 1001, { modulations: ['8PSK', '16QAM'], samplesPerSymbol: 5 }),
  'ship-3s': ship(3, 8001),
  'ship-61s': ship(61, 52_734),
  'vsp-24x501': vsp({ traces: 24, samples: 501 }),
  'vsp-1001x3001': vsp({ traces: 1001, samples: 3001, spacingMetres: 2 }),
  'digits-1': digits(1),
  'digits-200': digits(200),
};
