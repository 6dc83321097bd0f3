import { Random, zeros } from '@siglab/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { beliefSize, fuse, loosen, observe, reflect } from './continuation/beliefs.ts';
import { separateByContinuation } from './continuation/index.ts';
import { fkFilter } from './fk-filter.ts';
import { rowsOf } from './gather.ts';
import { energyOf } from '../spectra/summaries.ts';
import { medianFilter } from './median-filter.ts';
import { slopesOf } from './moveout.ts';
import { runningMedians } from './running-medians.ts';

const samples = 300;
const intervalSeconds = 0.002;
const evenDepths = (count) => Array.from({ length: count }, (_, i) => 8 * i);

/** Two Ricker wavelets that cross at 2000 m/s, in closed form. */
function crossing(depthsMetres, { gainOf = () => 1, lateOf = () => 0, upSpeed = 2000 } = {}) {
  const wave = (size, start, speed) => {
    const field = zeros([depthsMetres.length, samples]);
    field.values.forEach((_, at, values) => {
      const i = Math.floor(at / samples);
      const time = (at % samples) * intervalSeconds - start - depthsMetres[i] / speed - lateOf(i);
      const phase = (Math.PI * 30 * time) ** 2;
      values[at] = size * gainOf(i) * (1 - 2 * phase) * Math.exp(-phase);
    });
    return field;
  };
  const [down, up] = [wave(1, 0.08, 2000), wave(0.2, 0.36, -upSpeed)];
  const traces = { ...down, values: down.values.map((value, at) => value + up.values[at]) };
  return { gather: { traces, intervalSeconds, depthsMetres }, up, down };
}

function snrDb({ values }, truth) {
  const sum = (term) => truth.values.reduce((total, it, at) => total + term(it, values[at]), 0);
  return 10 * Math.log10(sum((it) => it ** 2) / sum((it, estimate) => (it - estimate) ** 2));
}

const methods = [
  ['continuation', separateByContinuation, 30],
  ['the median filter', medianFilter, 20],
  ['the f-k filter', fkFilter, 10],
];

test.each(methods)('%s parts two plane waves, around a dead trace', (_, separate, leastDb) => {
  const { gather, up, down } = crossing(evenDepths(48), { gainOf: (i) => (i === 9 ? 0 : 1) });
  const fields = separate(gather);
  expect(snrDb(fields.up, up)).toBeGreaterThan(leastDb);
  expect(snrDb(fields.down, down)).toBeGreaterThan(leastDb + 8);
  expect(fields.up.values.subarray(9 * samples, 10 * samples).some(Boolean)).toBe(false);
});

test('continuation takes any spacing, scale, gains, timing and polarity', () => {
  fc.assert(
    fc.property(fc.nat(), fc.integer({ min: -20, max: 20 }), (seed, exponent) => {
      const random = Random.fromSeed(seed);
      const depths = evenDepths(32).map((depth) => depth + random.uniform(0, 6));
      depths[20] = depths[19];
      const gains = depths.map((_, i) => (i === 5 ? -1 : 1) * random.uniform(0.8, 1.2));
      const { gather, up } = crossing(depths, {
        gainOf: (i) => -(10 ** exponent) * gains[i],
        lateOf: (i) => (i === 12 ? 0.003 : 0),
      });
      expect(snrDb(separateByContinuation(gather).up, up)).toBeGreaterThan(24);
    }),
    { numRuns: 8, seed: 1 },
  );
});

test('the repeats of a level beside a boundary stand on one side of it', () => {
  const depthsMetres = evenDepths(32).flatMap((depth) => [depth, depth, depth]);
  const [incident, transmitted] = [() => 1, () => 0.8].map((gainOf) =>
    crossing(depthsMetres, { gainOf }),
  );
  // The boundary is at 124 m. The echo leaves it as the direct wave arrives.
  const echo = crossing(
    depthsMetres.map((depth) => 248 - depth),
    { gainOf: () => -0.2 },
  ).down;
  const isAbove = (at) => depthsMetres[Math.floor(at / samples)] < 124;
  const up = { ...echo, values: echo.values.map((value, at) => (isAbove(at) ? value : 0)) };
  const values = up.values.map(
    (value, at) => value + (isAbove(at) ? incident : transmitted).down.values[at],
  );
  const gather = { traces: { ...up, values }, intervalSeconds, depthsMetres };
  const rows = rowsOf(separateByContinuation(gather).up).map(energyOf);
  for (const first of [45, 48])
    expect(Math.abs(rows[first] - rows[first + 2])).toBeLessThan(0.01 * rows[0]);
});

test('continuation learns an up-going slope that does not mirror the down-going one', () => {
  const { gather, up } = crossing(evenDepths(40), { upSpeed: 1400 });
  expect(snrDb(separateByContinuation(gather).up, up)).toBeGreaterThan(25);
});

test('slopes are measured in samples a trace, unless they are given', () => {
  const { gather } = crossing(evenDepths(24));
  for (const slope of slopesOf(gather)) expect(Math.abs(slope - 2)).toBeLessThan(0.1);
  expect(slopesOf({ ...gather, velocities: [1000] })).toEqual([4]);
});

test.each(methods)('%s stays finite on gathers that hold no wave', (_, separate) => {
  const random = Random.fromSeed(2);
  const fills = [
    () => random.normal(),
    () => 1,
    (at) => +(at % 40 === 7),
    (at) => +(at % 41 === 0),
  ];
  for (const fill of fills) {
    const traces = { shape: [5, 40], values: new Float32Array(200).map((_, at) => fill(at)) };
    const { up, down } = separate({ traces, intervalSeconds, depthsMetres: evenDepths(5) });
    expect(Math.hypot(...up.values, ...down.values)).toBeLessThan(3 * Math.hypot(...traces.values));
  }
});

test('running medians are those of sorted windows', () => {
  const values = fc.array(fc.integer({ min: -5, max: 5 }), { minLength: 7, maxLength: 20 });
  fc.assert(
    fc.property(values, fc.nat(3), (column, reach) => {
      const medians = runningMedians(
        column.map((value) => Float32Array.of(value)),
        reach,
      );
      medians.forEach(([median], i) => {
        const first = Math.max(0, Math.min(i - reach, column.length - 2 * reach - 1));
        expect(median).toBe(
          Float64Array.from(column.slice(first, first + 2 * reach + 1)).sort()[reach],
        );
      });
    }),
    { seed: 3, numRuns: 25 },
  );
});

test('fusing with a belief that has made one observation is making that observation', () => {
  const reading = { values: Float64Array.of(0.3, -1.1), variances: Float64Array.of(0.4) };
  const prior = Float64Array.of(1, 2, -0.5, 0.2, 2, 1, 0.3, -0.6);
  reflect(prior, 0.2);
  const vague = loosen(new Float64Array(beliefSize), Float64Array.of(1), 1e7, 1e7);
  const fused = fuse(prior.slice(), observe(vague, reading), new Float64Array(beliefSize));
  observe(prior, reading).forEach((value, at) => expect(fused[at]).toBeCloseTo(value, 5));
});
