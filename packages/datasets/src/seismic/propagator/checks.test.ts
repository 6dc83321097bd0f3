import { expect, test } from 'vitest';
import { checkModel, checkSurvey, elasticPropagator, stableStepSeconds } from './index.ts';
import { at, modelOf } from './surveys.test-support.ts';

const survey = {
  ...{ rows: 20, columns: 30, spacingMetres: 10, stepSeconds: 2e-3, steps: 10 },
  ...{ frequencyHz: 15, highestVp: 4500, sourceKind: 'explosion', components: ['vz'] },
  shots: [{ sources: [at(290, 0)], receivers: [at(0, 190)] }],
};

test("a mistake is refused with the user's own numbers", () => {
  const rock = (vp, vs) =>
    modelOf(survey, (z, x) => (z === 3 && x === 7 ? [vp, vs, 2000] : [2000, 900, 2000]));
  expect(() => checkModel(rock(2500, 1000), survey)).not.toThrow();
  expect(() => checkModel(rock(4500, 1000), survey)).toThrow(
    'dt = 2 ms is unstable for Vp = 4500 m/s on a 10 m grid (limit 1.347 ms)',
  );
  expect(() => checkModel(rock(1000, 1800), survey)).toThrow(
    /x = 70 m and z = 30 m, Vs = 1800 m\/s, Vp = 1000 m\/s.*below Vp/,
  );
  expect(() => checkModel(rock(NaN, 0), survey)).toThrow(/Vp = NaN m\/s.*finite/);
  expect(() => checkModel({ vp: rock(2500, 1000).vp }, survey)).toThrow('has no vs');
  expect(() => checkSurvey({ ...survey, sourceKind: 'force' })).toThrow(
    'is "force". Use explosion',
  );
  expect(() => checkSurvey({ ...survey, components: ['vy'] })).toThrow('is "vy". Use vx, vz');
  expect(() => elasticPropagator(survey, { memoryBytes: NaN })).toThrow('memoryBytes is NaN');
  expect(() => checkSurvey(survey)).not.toThrow();
  expect(() => checkSurvey({ ...survey, columns: 29 })).toThrow(
    /source 1, at x = 290 m and z = 0 m, is outside .* x = 0 to 280 m/,
  );
});

test("the second order's limit is Courant's", () => {
  expect(stableStepSeconds(2000, 10, 2)).toBeCloseTo(10 / 2000 / Math.SQRT2, 12);
});
