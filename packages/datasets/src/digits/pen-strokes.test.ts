import { Random } from '@siglab/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { penStrokeDigit } from './pen-strokes.ts';

test('a digit is framed as in MNIST', () => {
  const property = fc.property(fc.nat(9), fc.nat(), (digit, seed) => {
    const image = penStrokeDigit(digit, Random.fromSeed(seed));
    expect([Math.min(...image), Math.max(...image)]).toEqual([0, 1]);
    const inked = [...image.keys()].filter((at) => image[at] > 0.5);
    const axes = [inked.map((at) => at % 28), inked.map((at) => Math.floor(at / 28))];
    const extent = Math.max(...axes.map((axis) => Math.max(...axis) - Math.min(...axis) + 1));
    expect(Math.abs(extent - 20)).toBeLessThanOrEqual(2);
    for (const axis of axes) {
      expect(Math.abs(axis.reduce((sum, x) => sum + x) / axis.length - 13.5)).toBeLessThan(2.5);
    }
  });
  fc.assert(property, { seed: 1 });
});

test('a digit looks most like others of its kind', () => {
  const random = Random.fromSeed(1);
  const draw = (length) =>
    Array.from({ length }, (_, at) => ({ digit: at % 10, image: penStrokeDigit(at % 10, random) }));
  const known = draw(500);
  const recognised = draw(50).filter(({ digit, image }) => {
    const distances = known.map((other) =>
      image.reduce((sum, x, at) => sum + (x - other.image[at]) ** 2, 0),
    );
    return known[distances.indexOf(Math.min(...distances))].digit === digit;
  });
  expect(recognised.length).toBeGreaterThanOrEqual(42);
});
