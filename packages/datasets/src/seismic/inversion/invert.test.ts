import { Random } from '@siglab/core';
import { beforeAll, expect, test, vi } from 'vitest';
import { dot, fieldOf, mapped, meanSquareOf, tracesOf } from '../fields.ts';
import { elasticPropagator, ricker } from '../propagator/index.ts';
import { withNoise } from '../traces.ts';
import { invertWaveforms } from './invert.ts';
import { cutoffsHz } from './observations.ts';
import { inversionSchema } from './settings.ts';

vi.setConfig({ testTimeout: 120_000, hookTimeout: 120_000 });

const [size, waterRows] = [30, 4];

/** Water over rock, with a fast lens in the middle. */
function earth(lens) {
  const property = (water, rock, change) =>
    fieldOf([size, size], (row, column) =>
      row < waterRows
        ? water
        : rock * (1 + change * Math.exp(-((row - 17) ** 2 + (column - 15) ** 2) / 30)),
    );
  return {
    vp: property(1500, 2400, lens),
    vs: property(0, 1400, lens),
    density: property(1000, 2200, 0),
  };
}

const [truth, start] = [earth(0.15), earth(0)];
const point = (xMetres, zMetres) => ({ xMetres, zMetres });
const receivers = [60, 100, 140, 180, 220, 260].flatMap((it) => [
  point(290, it),
  point(it, 290),
  point(it, 20),
]);
const survey = {
  ...{ rows: size, columns: size, spacingMetres: 10, boundaryCells: 10, highestVp: 3000 },
  ...{ stepSeconds: 1e-3, steps: 330, frequencyHz: 18, sourceKind: 'explosion' },
  components: ['vz', 'pressure'],
  shots: [point(10, 100), point(10, 250), point(150, 10)].map((it) => ({
    sources: [it],
    receivers,
  })),
};
const wavelets = ricker(18, 1e-3, 330);
const observations = { survey, wavelets };

beforeAll(() => {
  const propagator = elasticPropagator(survey, { threads: 1 });
  observations.records = propagator.record(truth, wavelets);
  propagator.dispose();
});

function iterations(settings, { state, ...changes } = {}) {
  const all = inversionSchema.parse({ bands: 2, iterations: 6, lowestHz: 10, ...settings });
  return [...invertWaveforms({ ...observations, ...changes }, start, all, { threads: 1, state })];
}

function gainDb({ model }, name) {
  const error = (it) =>
    meanSquareOf(it[name].values.map((value, at) => value - truth[name].values[at]));
  return 10 * Math.log10(error(start) / error(model));
}

test('it finds a lens, leaves the water alone, and resumes to the same bits', () => {
  const all = iterations();
  const last = all.at(-1);
  expect(Math.min(gainDb(last, 'vp'), gainDb(last, 'vs'))).toBeGreaterThan(6);
  for (const name of ['vp', 'vs']) {
    const water = (model) => model[name].values.subarray(0, waterRows * size);
    expect(water(last.model)).toEqual(water(start));
  }
  expect(iterations({}, { state: all[4].state }).at(-1).model).toEqual(last.model);
});

test('steps that are far too long stay physical, and within the stable speed', () => {
  for (const { model, misfit } of iterations({ optimiser: 'adam', stepSize: 0.5, bands: 1 })) {
    expect(misfit).toBeLessThan(Infinity);
    expect(Math.max(...model.vp.values)).toBeLessThan(1.3 * 2400 + 0.01);
    const ratios = model.vs.values.map((vs, at) => vs / model.vp.values[at]);
    expect(Math.max(...ratios)).toBeLessThan(Math.SQRT1_2 + 1e-6);
  }
});

test('a source of the wrong sign, strength, frequency and time is estimated', () => {
  const wrong = mapped(ricker(16, 1e-3, 330, 0.09), (value) => -1e4 * value);
  const last = iterations({ estimateSource: true, bands: 3 }, { wavelets: wrong }).at(-1);
  expect(gainDb(last, 'vp')).toBeGreaterThan(3);
  for (const found of tracesOf(last.wavelets)) {
    const error = found.map((value, at) => value - wavelets.values[at]);
    expect(dot(error, error) / dot(wavelets.values, wavelets.values)).toBeLessThan(0.05);
  }
});

test('noise raises the first band', () => {
  const first = (records) =>
    cutoffsHz({ ...observations, records }, inversionSchema.parse({}), 3000)[0];
  const noisy = withNoise(
    observations.records,
    { snrDb: 3, cyclesPerSample: 0.1 },
    Random.fromSeed(1),
  );
  expect(first(noisy)).toBeGreaterThan(1.5 * first(observations.records));
});
