import { expect, test } from 'vitest';
import { resample } from '../spectra/resampler.ts';
import { analyseDemon } from './demon.ts';
import { modulated, seaOf, seas, streamOf } from './sea.test-support.ts';

const rateHz = 4000;
const propellerIn = (...audio) => analyseDemon(streamOf(...audio)).propeller;

test.for([
  ['a small boat', 'white', 6, 3, { shaftHz: 30, depths: { 1: 0.2, 2: 0.1, 3: 0.4, 6: 0.2 } }],
  ['a slow tanker', 'swell', 40, 5, { shaftHz: 0.7, depths: { 1: 0.15, 2: 0.1, 5: 0.4, 10: 0.2 } }],
  ['a faint shaft line', 'coloured', 30, 4, { shaftHz: 5.3, depths: { 1: 0.05, 4: 0.5, 8: 0.2 } }],
  ['a drifting shaft', 'gusts', 30, 6, { shaftHz: 9, depths: { 1: 0.15, 6: 0.4 }, drift: 0.015 }],
  ['a faint boat', 'white', 40, 3, { shaftHz: 30, depths: { 1: 0.02, 2: 0.015, 3: 0.04 } }],
  ['seven blades', 'gusts', 20, 7, { shaftHz: 1.7, depths: { 1: 0.12, 2: 0.1, 4: 0.08, 7: 0.3 } }],
  ['a loud engine', 'hum', 20, 2, { shaftHz: 14, depths: { 1: 0.15, 2: 0.4, 4: 0.2 } }],
])('finds %s in %s noise', ([, sea, seconds, blades, ship]) => {
  const found = propellerIn(rateHz, seaOf(sea, seconds, rateHz, 1, ship));
  expect(found.shaftHz / ship.shaftHz).toBeCloseTo(1, 1.4);
  expect(found.blades).toBe(blades);
});

const ferry = { shaftHz: 4.2, depths: { 1: 0.2, 2: 0.1, 4: 0.4 } };

test('an offset, a gain, a second channel and another rate change nothing', () => {
  const ship = seaOf('coloured', 8, rateHz, 2, ferry);
  const plain = propellerIn(rateHz, ship);
  expect(plain.shaftHz).toBeCloseTo(4.2, 1);
  for (const other of [
    propellerIn(
      rateHz,
      ship.map((it) => 1e-3 * it + 0.3),
    ),
    propellerIn(
      rateHz,
      ship,
      ship.map((it) => -it),
    ),
    propellerIn(
      rateHz,
      ship.map(() => 0),
      ship,
    ),
    propellerIn(96_000, resample(ship, { fromHz: rateHz, toHz: 96_000 })),
  ]) {
    expect(other.shaftHz).toBeCloseTo(plain.shaftHz, 1);
    expect(other.blades).toBe(4);
  }
});

test('one line alone gives no blade count', () => {
  const found = propellerIn(
    rateHz,
    seaOf('white', 8, rateHz, 1, { shaftHz: 12, depths: { 1: 0.3 } }),
  );
  expect(found).toMatchObject({ shaftHz: expect.closeTo(12, 1), blades: null });
});

test('finds a ship that is heard for only a part of a recording', () => {
  const audio = seaOf('white', 400, 2000, 1);
  const faint = { shaftHz: 4.2, depths: { 1: 0.05, 4: 0.06 } };
  audio.set(modulated(audio.subarray(2000 * 205, 2000 * 295), 2000, faint), 2000 * 205);
  expect(propellerIn(2000, audio).shaftHz).toBeCloseTo(4.2, 1);
});

test('finds none in at least 95% of clips of the sea', () => {
  const clips = Object.keys(seas).flatMap((sea) =>
    [2, 5, 12, 30].map((seconds) => seaOf(sea, seconds, rateHz, 100 + seconds)),
  );
  expect(clips.filter((clip) => propellerIn(rateHz, clip)).length).toBeLessThan(
    0.05 * clips.length,
  );
});

test('refuses audio that is too short, silent or not finite', () => {
  const sea = seaOf('white', 3, rateHz, 1);
  expect(() => propellerIn(rateHz, sea.subarray(0, 6000))).toThrow('lasts 1.5 s');
  expect(() =>
    propellerIn(
      rateHz,
      sea.map(() => 0.03),
    ),
  ).toThrow('silent');
  expect(() => propellerIn(52_734, new Float32Array(110_000).fill(0.3))).toThrow('silent');
  expect(() => propellerIn(rateHz, sea.with(9000, Infinity))).toThrow('infinite');
});
