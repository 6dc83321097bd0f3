import { describe, expect, test } from 'vitest';
import { bitErrorRate, constellations, decide, modulations } from './constellation.ts';

describe.each(modulations)('%s', (modulation) => {
  const { points, bitsPerSymbol } = constellations[modulation];
  const symbols = Int32Array.from({ length: 2 ** bitsPerSymbol }, (_, symbol) => symbol);
  const distance = (a, b) =>
    Math.hypot(points[2 * a] - points[2 * b], points[2 * a + 1] - points[2 * b + 1]);

  test('has unit mean power', () => {
    expect(points.reduce((sum, x) => sum + x * x, 0) / symbols.length).toBeCloseTo(1, 6);
  });

  test('gives nearest neighbours one differing bit', () => {
    const pairs = [...symbols].flatMap((a) => [...symbols.subarray(0, a)].map((b) => [a, b]));
    const least = Math.min(...pairs.map(([a, b]) => distance(a, b)));
    for (const [a, b] of pairs.filter(([a, b]) => distance(a, b) < 1.001 * least)) {
      expect((a ^ b).toString(2)).toMatch(/^10*$/);
    }
  });

  test('decides each disturbed point as its own symbol', () => {
    const disturbed = points.map((x) => x + 0.1);
    expect(decide(disturbed, modulation)).toEqual(symbols);
  });
});

test('the error rate counts bits, not symbols', () => {
  expect(bitErrorRate(Int32Array.of(0b1111, 0b0101), Int32Array.of(0b1000, 0b0101), '16QAM')).toBe(
    3 / 8,
  );
});
