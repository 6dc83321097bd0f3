import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { dataFolder, Random } from '@siglab/core';
import { expect, test } from 'vitest';
import { elasticPropagator, ricker } from './index.ts';
import { at, distance, dot, modelOf, norm, seaFloor, traceOf } from './surveys.test-support.ts';

const plain = { spacingMetres: 10, stepSeconds: 1e-3, frequencyHz: 15, highestVp: 3000 };
const waveletOf = (survey) => ricker(survey.frequencyHz, survey.stepSeconds, survey.steps);
const uniform = (survey) => modelOf(survey, () => [3000, 1700, 2200]);

test("Lamb's problem is met more closely on each finer grid", ({ skip }) => {
  const folder = join(dataFolder(), 'lamb');
  skip(!existsSync(folder), 'the exact traces are not in SIGLAB_DATA');
  const exact = ['Ux', 'Uz'].map((name) =>
    readFileSync(join(folder, `${name}_file_ascii`), 'utf8')
      .trim()
      .split(/\s+/)
      .map(Number),
  );
  const errors = [8, 4, 2].map((spacingMetres) => {
    const stepSeconds = 5e-4;
    const survey = {
      ...{ rows: 120 / spacingMetres, columns: 160 / spacingMetres, spacingMetres, stepSeconds },
      ...{ steps: 700, frequencyHz: 14.5, highestVp: 1500, freeSurface: true },
      ...{ sourceKind: 'force-z', components: ['vx', 'vz'] },
      shots: [{ sources: [at(48, 60)], receivers: [at(108, 20), at(110, 22)] }],
    };
    // The wavelet peaks 160 samples after the first, as in the program that these traces come with.
    const wavelet = ricker(14.5, stepSeconds, survey.steps, 160 * stepSeconds);
    const records = elasticPropagator(survey).record(
      modelOf(survey, () => [1500, 1000, 2200]),
      wavelet,
    );
    const [ours, truth] = [[], []];
    exact.forEach((axis, component) => {
      const theirs = [0, 1].flatMap((i) => axis.slice(3000 * i, 3000 * i + survey.steps));
      const own = [0, 1].flatMap((i) => [...traceOf(records, 0, component, i)]);
      const sign = Math.sign(dot(own, theirs));
      ours.push(...own.map((it) => sign * it));
      truth.push(...theirs);
    });
    const scale = dot(ours, truth) / dot(ours, ours);
    return (
      distance(
        ours.map((it) => scale * it),
        truth,
      ) / norm(truth)
    );
  });
  expect(errors[1]).toBeLessThan(errors[0] / 2);
  expect(errors[2]).toBeLessThan(errors[1] / 2);
  expect(errors[2]).toBeLessThan(0.005);
});

test.for([2, 4, 6, 8])('a source in water gives the exact pressure at order %i', (order) => {
  const [speed, density, frequencyHz] = [1500, 1000, 6];
  const shots = [{ sources: [at(33, 46.5)], receivers: [at(331.2, 178)] }];
  const survey = {
    ...{ ...plain, rows: 24, columns: 38, steps: 700, frequencyHz, highestVp: speed, order },
    ...{ sourceKind: 'explosion', components: ['pressure'], shots },
  };
  const { values } = elasticPropagator(survey).record(
    modelOf(survey, () => [speed, 0, density]),
    waveletOf(survey),
  );
  // p(t) = ρ / 2π · ∫ q′(t − (r / c) cosh u) du, for a line source that adds volume at the rate q.
  const travel = Math.hypot(331.2 - 33, 178 - 46.5) / speed;
  const slope = (time) => {
    const phase = Math.PI * frequencyHz * (time - 1.5 / frequencyHz);
    return Math.PI * frequencyHz * (4 * phase ** 3 - 6 * phase) * Math.exp(-(phase ** 2));
  };
  const exact = Array.from(values, (_, k) => {
    let integral = 0;
    for (let u = 0.005; u < 3; u += 0.01)
      integral += 0.01 * slope(k / 1000 - travel * Math.cosh(u));
    return (density / (2 * Math.PI)) * integral;
  });
  expect(distance(values, exact) / norm(exact)).toBeLessThan(order === 2 ? 0.06 : 0.003);
});

test.for([false, true])('sources and receivers can swap (free surface: %s)', (freeSurface) => {
  const points = [at(32.5, freeSurface ? 7 : 37), at(255, 183.3)];
  const components = ['pressure', 'vx', 'vz'];
  const base = { ...plain, rows: 24, columns: 30, steps: 500, freeSurface, components };
  const model = seaFloor(base, new Random(1));
  const shots = [0, 1].map((i) => ({ sources: [points[i]], receivers: [points[1 - i]] }));
  const records = ['explosion', 'force-x', 'force-z'].map((sourceKind) =>
    elasticPropagator({ ...base, shots, sourceKind }).record(model, waveletOf(base)),
  );
  for (const i of components.keys()) {
    for (const j of components.keys()) {
      const [there, back] = [traceOf(records[i], 0, j, 0), traceOf(records[j], 1, i, 0)];
      const sign = (i === 0) === (j === 0) ? 1 : -1;
      expect(
        distance(
          there,
          back.map((it) => sign * it),
        ) / norm(there),
      ).toBeLessThan(1e-4);
    }
  }
});

test('the boundaries reflect less than −50 dB, even at their edge and in the corners', () => {
  const record = (margin) => {
    const inside = (x, z) => at(x + 10 * margin, z + 10 * margin);
    const receivers = [0, 300, 590].flatMap((x) => [0, 250, 590].map((z) => inside(x, z)));
    const survey = {
      ...{ ...plain, rows: 60 + 2 * margin, columns: 60 + 2 * margin, steps: 800 },
      ...{ sourceKind: 'force-z', components: ['vx', 'vz'] },
      shots: [inside(200, 300), inside(50, 0)].map((it) => ({ sources: [it], receivers })),
    };
    return elasticPropagator(survey).record(uniform(survey), waveletOf(survey));
  };
  // Nothing comes back from the wider grid's boundaries in time.
  const [bounded, open] = [record(0), record(120)];
  const both = (records, ...[shot, receiver]) =>
    [0, 1].flatMap((component) => [...traceOf(records, shot, component, receiver)]);
  for (let i = 0; i < 18; i++) {
    const [ours, truth] = [bounded, open].map((it) => both(it, i % 2, i >> 1));
    expect(20 * Math.log10(distance(ours, truth) / norm(truth))).toBeLessThan(-50);
  }
});

/** The curl and the divergence by the fourth-order staggered differences, away from the source. */
function curlAndDivergence(vx, vz, side) {
  const slope = (values, i, step) =>
    (9 / 8) * (values[i + step] - values[i]) - (values[i + 2 * step] - values[i - step]) / 24;
  const places = [...vx.keys()].filter((i) => {
    const [z, x] = [Math.floor(i / side), i % side].map((it) => Math.abs(it - side / 2));
    return Math.max(z, x) < side / 2 - 3 && Math.max(z, x) > 5;
  });
  return [
    norm(places.map((i) => slope(vx, i, side) - slope(vz, i, 1))),
    norm(places.map((i) => slope(vx, i - 1, 1) + slope(vz, i - side, side))),
  ];
}

test('in a uniform medium P has no curl and S no divergence, and an explosion makes no S', () => {
  const shots = [{ sources: [at(403, 396)], receivers: [at(600, 520)] }];
  const survey = { ...plain, rows: 80, columns: 80, steps: 400, components: ['vx', 'vz'], shots };
  const [model, wavelet] = [uniform(survey), waveletOf(survey)];
  const force = elasticPropagator({ ...survey, sourceKind: 'force-z' });
  const [field] = force.snapshots(model, wavelet, 0, [190]);
  const p = [field('vxP').values, field('vzP').values];
  const s = ['vx', 'vz'].map((name, axis) => field(name).values.map((it, i) => it - p[axis][i]));
  const [[curlP, divergenceP], [curlS, divergenceS]] = [p, s].map((it) =>
    curlAndDivergence(...it, 80),
  );
  expect(curlP / divergenceP).toBeLessThan(1e-4);
  expect(divergenceS / curlS).toBeLessThan(1e-4);
  expect(curlS).toBeGreaterThan(divergenceP);

  const parts = elasticPropagator({ ...survey, sourceKind: 'explosion' }).recordParts(
    model,
    wavelet,
  );
  expect(norm(parts.s.values) / norm(parts.total.values)).toBeLessThan(1e-3);
});

test('water carries no S wave, and the sea floor falls quiet', () => {
  const shots = [{ sources: [at(150, 25)], receivers: [at(60, 10), at(250, 95), at(200, 150)] }];
  const survey = {
    ...{ ...plain, rows: 24, columns: 30, steps: 12_000, freeSurface: true, shots },
    ...{ sourceKind: 'explosion', components: ['vz'] },
  };
  const model = modelOf(survey, (row) => (row < 10 ? [1500, 0, 1000] : [2600, 1400, 2100]));
  const { total, s } = elasticPropagator(survey).recordParts(model, waveletOf(survey));
  const early = (records, receiver) => norm(traceOf(records, 0, 0, receiver).subarray(0, 1000));
  expect(early(s, 0) / early(total, 0)).toBeLessThan(1e-3);
  expect(early(s, 2) / early(total, 2)).toBeGreaterThan(0.1);
  for (const receiver of [0, 1, 2]) {
    const trace = traceOf(total, 0, 0, receiver);
    expect(norm(trace.subarray(-2000)) / norm(trace)).toBeLessThan(1e-3);
  }
});

test('a soft layer under a free surface dies away, and undamped is refused as it runs away', () => {
  const survey = {
    ...{ ...plain, rows: 30, columns: 50, stepSeconds: 1.5e-3, steps: 6000, frequencyHz: 5 },
    ...{ freeSurface: true, sourceKind: 'force-z', components: ['vz'] },
    shots: [{ sources: [at(200, 10)], receivers: [at(300, 0)] }],
  };
  const model = modelOf(survey, (row) => (row < 5 ? [1600, 500, 1700] : [3000, 1700, 2300]));
  const record = (dampedBoundaries) =>
    elasticPropagator({ ...survey, dampedBoundaries }).record(model, waveletOf(survey)).values;
  expect(() => record(false)).toThrow(/grew without bound.*set dampedBoundaries/);
  const trace = record(undefined);
  expect(norm(trace.subarray(-2000)) / norm(trace)).toBeLessThan(1e-3);
});
