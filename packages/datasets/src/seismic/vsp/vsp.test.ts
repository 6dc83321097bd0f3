import { Random } from '@siglab/core';
import { expect, test } from 'vitest';
import { meanSquareOf, tracesOf } from '../fields.ts';
import { ricker } from '../propagator/wavelet.ts';
import { fourLayerSurvey, fourLayerVsp } from './four-layers.ts';
import { planeWaveFields } from './layered.ts';
import { layeredVspSchema, randomVsp } from './random-vsp.ts';

test('one boundary under a free surface gives the echoes of ray theory', () => {
  const wavelet = ricker(40, 1e-3, 500).values;
  const { up, down } = planeWaveFields({
    layers: [
      { topMetres: 0, vp: 2000, density: 2000 },
      { topMetres: 150, vp: 3000, density: 2000 },
    ],
    surfaceReflection: 1,
    wavelet,
    intervalSeconds: 1e-3,
    receivers: [
      { depthMetres: 50, gain: 1, lateSeconds: 0 },
      { depthMetres: 210, gain: 2, lateSeconds: 0.003 },
    ],
  });
  // Particle velocity is reflected by (Z₁ − Z₂) / (Z₁ + Z₂), and each round trip takes 150 ms.
  const r = -0.2;
  const echoes = (size, first) =>
    wavelet.map((_, t) =>
      [0, 1, 2, 3].reduce((sum, n) => sum + size * r ** n * (wavelet[t - first - 150 * n] ?? 0), 0),
    );
  const expected = [echoes(1, 25), echoes(2 * (1 + r), 98), echoes(r, 125), echoes(0, 0)];
  [...tracesOf(down), ...tracesOf(up)].forEach((trace, i) => {
    expect(Math.max(...trace.map((it, t) => Math.abs(it - expected[i][t])))).toBeLessThan(1e-5);
  });
});

test("the finite-difference VSP's true fields are those of ray theory", () => {
  const grid = { cells: 64, spacingMetres: 10, wellMetres: 320 };
  const survey = { ...fourLayerSurvey, ...grid, frequencyHz: 20, stepSeconds: 1e-3, steps: 480 };
  const { gather, up, down } = fourLayerVsp({ threads: 1 }, survey);
  const at = (field, depth) => tracesOf(field)[gather.depthsMetres.indexOf(depth)];
  // On this grid the boundary is at 495 m. To 300 m, its echo goes 390 m further, at 2000 m/s.
  const [z1, z2] = [2000 * 2070, 2500 * 2190];
  const size = ((z1 - z2) / (z1 + z2)) * Math.sqrt(300 / 690);
  const direct = at(down, 300);
  const echo = direct.map((_, t) => size * (direct[t - 195] ?? 0));
  const share = (trace) => meanSquareOf(trace) / meanSquareOf(echo);
  expect(share(at(up, 300).map((value, t) => value - echo[t]))).toBeLessThan(0.02);
  expect(share(direct.map((value, t) => (t > 370 ? value : 0)))).toBeLessThan(0.003);
}, 60_000);

test('a random VSP is its two fields and the stated noise, with some traces dead', () => {
  const settings = layeredVspSchema.parse({ traces: 40, samples: 256, snrDb: 10, dead: 0.2 });
  const { gather, up, down } = randomVsp(settings, Random.fromSeed(1));
  const clean = up.values.map((value, at) => value + down.values[at]);
  const noise = gather.traces.values.map((value, at) => value - clean[at]);
  expect(meanSquareOf(clean) / meanSquareOf(noise)).toBeCloseTo(10, 3);
  expect(tracesOf(gather.traces).filter((trace) => !trace.some(Boolean)).length).toBeGreaterThan(2);
});
