import { findGpu } from '@siglab/compute';
import { Random } from '@siglab/core';
import { describe, expect, test } from 'vitest';
import { elasticPropagator, ricker } from './index.ts';
import { at, distance, dot, norm, seaFloor } from './surveys.test-support.ts';

const receivers = [at(0, 0), at(93, 4), at(95, 55), at(290, 230), at(141.5, 127), at(141.5, 127)];
const base = {
  ...{ rows: 24, columns: 30, spacingMetres: 10, stepSeconds: 1.5e-3, steps: 240 },
  ...{ frequencyHz: 15, highestVp: 3000, boundaryCells: 8, components: ['vx', 'vz', 'pressure'] },
  shots: [at(33, 12), at(284, 60), at(0, 230)].map((it) => ({
    sources: [it, at(150, 2)],
    receivers,
  })),
};
const random = new Random(4);
const model = seaFloor(base, random);
const wavelet = ricker(15, base.stepSeconds, base.steps, 0.07);
const noiseLike = ({ shape, values }) => ({ shape, values: values.map(() => random.normal()) });
/** Pressure is weighed down by an impedance, so that every component counts. */
const weighed = ({ shape, values }) =>
  values.map((it, i) => (Math.floor(i / (shape.at(-1) * shape.at(-2))) % 3 === 2 ? it / 3e6 : it));
const ofShot = (values) => (records, shot) =>
  values.subarray(shot * records.values.length, (shot + 1) * records.values.length);

describe.for([
  { sourceKind: 'explosion', freeSurface: true, order: 4 },
  { sourceKind: 'force-x', freeSurface: true, order: 8, dry: true, dampedBoundaries: true },
  { sourceKind: 'force-z', freeSurface: false, order: 2 },
])('$sourceKind at order $order, free surface $freeSurface', ({ dry, ...settings }) => {
  const propagator = elasticPropagator({ ...base, ...settings });
  const vs = { ...model.vs, values: model.vs.values.map((it) => it || (dry ? 800 : 0)) };
  const start = { ...model, vs };

  test('the adjoint passes the dot-product test', () => {
    const wavelets = noiseLike({ shape: [3, 2, 240], values: new Float32Array(1440) });
    const records = propagator.record(start, wavelets);
    const probe = weighed(noiseLike(records));
    const back = propagator.gradient(start, wavelets, ofShot(probe)).wavelets;
    const scale = norm(wavelets.values) * norm(back.values);
    const gap = dot(records.values, probe) - dot(wavelets.values, back.values);
    expect(Math.abs(gap) / scale).toBeLessThan(1e-6);
  });

  test('CUDA gives the records and gradients of the processor, and the same bits twice', ({
    skip,
  }) => {
    skip(!findGpu(), 'needs an NVIDIA GPU');
    const probe = ofShot(weighed(noiseLike(propagator.record(start, wavelet))));
    const resultsOf = (it) => {
      const { vp, vs, density, wavelets } = it.gradient(start, wavelet, probe);
      const { total, p } = it.recordParts(start, wavelet);
      return [weighed(total), weighed(p), ...[vp, vs, density, wavelets].map((it) => it.values)];
    };
    const onGpu = elasticPropagator({ ...base, ...settings }, { backend: 'cuda' });
    const [ours, theirs] = [resultsOf(onGpu), resultsOf(propagator)];
    expect(resultsOf(onGpu)).toEqual(ours);
    theirs.forEach((it, i) => expect(distance(ours[i], it) / norm(it)).toBeLessThan(1e-4));
    onGpu.dispose();
  });

  const regions = {
    everywhere: () => true,
    'on the edges': (row, column) => row % 23 === 0 || column % 29 === 0,
    'on the top row': (row) => row === 0,
    'in the top layer and just under it': (row) => row < 7,
  };
  test.for(Object.keys(regions))("Taylor's remainder is of second order %s", (region) => {
    const records = propagator.record(start, wavelet);
    const probe = weighed({ ...records, values: weighed(records) });
    const gradient = propagator.gradient(start, wavelet, ofShot(probe));
    for (const name of ['vp', 'vs', 'density']) {
      // Along the gradient's own signs, so that a first-order error could not hide by cancelling.
      const direction = start[name].values.map((it, i) =>
        regions[region](Math.floor(i / 30), i % 30)
          ? it * Math.sign(gradient[name].values[i]) * random.uniform()
          : 0,
      );
      const slope = dot(gradient[name].values, direction);
      const change = (size) => {
        const values = start[name].values.map((it, i) => it + size * direction[i]);
        const moved = propagator.record({ ...start, [name]: { ...start[name], values } }, wavelet);
        return dot(moved.values, probe) - dot(records.values, probe);
      };
      if (slope === 0) {
        // Water has no Vs to change, and a free surface on it bears no stress.
        expect(region === 'on the top row' && !dry && name !== 'density').toBe(true);
        continue;
      }
      const central = (change(0.004) - change(-0.004)) / 0.008;
      expect(Math.abs(central / slope - 1), name).toBeLessThan(3e-3);
      // On one side, the terms of second and third order may cancel.
      const remainder = (size) => Math.abs(change(size) - size * slope);
      const [large, small] = [0.04, 0.02].map((it) => Math.max(remainder(it), remainder(-it)));
      expect(large / small, name).toBeGreaterThan(3);
    }
  });
});

describe('other ways to the same gradient', () => {
  // One source on a node makes a kernel of a single task for one thread, and of two for two.
  const shots = [at(30, 10), at(280, 60), at(0, 230)].map((it) => ({ sources: [it], receivers }));
  const survey = { ...base, shots, sourceKind: 'explosion' };
  const energy = (records) => weighed({ ...records, values: weighed(records) });
  const gradientWith = (options) =>
    elasticPropagator(survey, options).gradient(model, wavelet, energy);
  const gap = (a, b) => distance(a.values, b.values) / norm(b.values);

  test('threads change no bit, and a small budget or a stride changes little', () => {
    const exact = gradientWith({ threads: 2 });
    expect(gradientWith({ threads: 1 })).toEqual(exact);
    const lean = gradientWith({ memoryBytes: 8e5 });
    for (const name of ['vp', 'vs', 'density', 'wavelets'])
      expect(gap(lean[name], exact[name])).toBeLessThan(1e-4);
    const quick = gradientWith({ imagingStride: 4, fixedDensity: true, illumination: true });
    for (const name of ['vp', 'vs']) expect(gap(quick[name], exact[name])).toBeLessThan(2e-3);
    expect(norm(quick.density.values)).toBe(0);
    // The brightest node is that of the source in the bottom left corner, in the stiffest rock.
    const { values } = quick.illumination;
    expect(values.indexOf(Math.max(...values))).toBe(23 * 30);
    expect(() => gradientWith({ memoryBytes: 1e5 })).toThrow(
      /budget of 0.1 MB .* at least 0.\d MB/,
    );
  });

  test('a residual of NaN is refused, and neither that nor disposal spoils the next gradient', () => {
    const propagator = elasticPropagator(survey, { threads: 1 });
    const gradient = (residualOf) => propagator.gradient(model, wavelet, residualOf, [2]);
    const first = gradient(energy);
    expect(() => gradient((it) => energy(it).with(7, NaN))).toThrow(/shot 2 holds a NaN/);
    expect(gradient(energy)).toEqual(first);
    propagator.dispose();
    expect(gradient(energy)).toEqual(first);
  });
});
