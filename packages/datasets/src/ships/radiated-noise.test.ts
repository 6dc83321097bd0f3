import { Random } from '@siglab/core';
import { expect, test } from 'vitest';
import { fleetPasses, fleetSchema } from './fleet.ts';
import { passingShip, seaNoise } from './radiated-noise.ts';

const clip = { seconds: 4, sampleRateHz: 8000 };

/** How deeply the power is modulated at one frequency. */
function modulationAt(hz, samples) {
  let [real, imaginary, total] = [0, 0, 0];
  samples.forEach((sample, at) => {
    const angle = (2 * Math.PI * hz * at) / clip.sampleRateHz;
    real += sample ** 2 * Math.cos(angle);
    imaginary += sample ** 2 * Math.sin(angle);
    total += sample ** 2;
  });
  return Math.hypot(real, imaginary) / total;
}

test('a near ship of each kind is modulated at its blade rate, and the sea is not', () => {
  const passes = fleetPasses(fleetSchema.parse({ vessels: [3, 3, 3, 3, 3], passes: 1 }));
  for (const pass of passes.filter((_, at) => at % 3 === 0)) {
    const near = { ...pass, closestMetres: 80, startMetres: 0, drift: 0 };
    const bladeHz = pass.shaftHz * pass.vessel.blades.length;
    const ship = passingShip(near, clip, Random.fromSeed(1));
    expect(modulationAt(bladeHz, ship)).toBeGreaterThan(0.15);
    expect(modulationAt(bladeHz + pass.shaftHz / 2, ship)).toBeLessThan(0.08);
    expect(modulationAt(bladeHz, seaNoise(clip, Random.fromSeed(1)))).toBeLessThan(0.05);
  }
});

test('a larger fleet holds the smaller one, and another seed is another fleet', () => {
  const fleet = (settings) => fleetPasses(fleetSchema.parse(settings));
  const small = fleet({ vessels: [4, 3], passes: 1 });
  expect(fleet({ vessels: [9, 5, 3], passes: 3 })).toEqual(expect.arrayContaining(small));
  expect(fleet({ vessels: [4, 3], passes: 1, seed: 1 })).not.toContainEqual(small[0]);
});
