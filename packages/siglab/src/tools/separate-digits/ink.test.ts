import { Random } from '@siglab/core';
import { loadDigits } from '@siglab/datasets';
import { expect, test } from 'vitest';
import { inkOf } from './ink.ts';

const [three, eight] = loadDigits('generated', [3, 8]).splits.map(({ test }) => test[0]);
const sum = three.map((ink, at) => ink + eight[at]);
const clipped = sum.map((ink) => Math.min(1, ink));
const noise = Random.fromSeed(1);
const grey = (level) => [level, level, level, 1];

function picture(image, paint, peak = 255) {
  const rgba = [...image].flatMap((ink) => paint(ink).map((level) => Math.round(peak * level)));
  return { width: 28, height: 28, rgba, peak };
}

test.each([
  ['white on black', false, (ink) => grey(ink)],
  ['black on white', true, (ink) => grey(1 - ink)],
  ['faint', false, (ink) => grey(0.4 * ink)],
  ['blue on cream', true, (ink) => [1 - ink, 0.95 - 0.8 * ink, 0.8, 1]],
  ['black on nothing', true, (ink) => [0, 0, 0, ink]],
  ['white on nothing', false, (ink) => [1, 1, 1, ink]],
  ['grainy', true, (ink) => grey(0.9 - 0.8 * ink + noise.uniform(-0.004, 0.004))],
])('%s gives the same ink, clipped or rescaled', (_, darkOnLight, paint) => {
  for (const [overlay, truth, scale] of [
    ['flattened', clipped, 1],
    ['rescaled', sum, 0.5],
  ]) {
    const ink = inkOf(
      picture(truth, (level) => paint(scale * level)),
      'a.png',
    );
    expect(ink).toMatchObject({ overlay, darkOnLight });
    expect(Math.max(...truth.map((level, at) => Math.abs(level - ink.values[at])))).toBeLessThan(
      0.06,
    );
  }
});

test('a raw sum in a 16-bit file keeps its precision', () => {
  const { values } = inkOf(
    picture(sum, (ink) => grey(ink / 257), 65535),
    'a.png',
  );
  sum.forEach((ink, at) => expect(Math.abs(values[at] - ink)).toBeLessThan(0.025));
});

test.each([
  ['black', () => grey(0)],
  ['white', () => grey(1)],
  ['transparent', (ink) => [ink / 2, 0, 0, 0]],
  ['grainy', () => grey(0.9 + 0.01 * noise.normal())],
])('a blank %s picture gets a message', (_, paint) => {
  expect(() => inkOf(picture(sum, paint), 'a.png')).toThrow('a.png is blank');
});
