import { loadDigits } from '@siglab/datasets';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { enlarge, frameOf, shrink } from './frame.ts';

const [fours, sevens] = loadDigits('generated', [4, 7]).splits.map(({ test }) => test);
const sumOf = (at) => fours[at].map((ink, pixel) => ink + sevens[at][pixel]);

/** The image, enlarged by a whole factor and set in margins. */
function placed(image, { zoom, left = 0, top = 0, right = 0, bottom = 0 }) {
  const [width, height] = [left + 28 * zoom + right, top + 28 * zoom + bottom];
  const values = new Float32Array(width * height);
  for (let y = 0; y < 28 * zoom; y++) {
    for (let x = 0; x < 28 * zoom; x++) {
      values[(top + y) * width + left + x] =
        image[Math.floor(y / zoom) * 28 + Math.floor(x / zoom)];
    }
  }
  return { width, height, values, darkOnLight: false };
}

test.each([1, 3, 10])('an enlargement by %i is undone exactly', (zoom) => {
  const ink = placed(sumOf(0), { zoom });
  shrink(ink, frameOf(ink)).forEach((level, at) => expect(level).toBeCloseTo(sumOf(0)[at], 5));
});

test('digits anywhere on a page are found, and put back where they were', () => {
  const margin = fc.nat(100);
  const zoom = fc.integer({ min: 1, max: 4 });
  const layouts = fc.record({ zoom, left: margin, top: margin, right: margin, bottom: margin });
  const property = fc.property(fc.nat(99), layouts, (at, layout) => {
    const ink = placed(sumOf(at), layout);
    const frame = frameOf(ink);
    const mixture = shrink(ink, frame);
    const mass = (image) => image.reduce((sum, level) => sum + level);
    expect(Math.abs(frame.side / (28 * layout.zoom) - 1)).toBeLessThan(0.25);
    expect((mass(mixture) * (frame.side / 28) ** 2) / mass(ink.values)).toBeCloseTo(1, 1.7);

    const four = placed(fours[at], layout);
    const { values } = enlarge(shrink(four, frame), mixture, ink, frame);
    const error = values.map((level, pixel) => Math.abs(level - four.values[pixel]));
    expect(mass(error) / mass(four.values)).toBeLessThan(0.3);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test('a speck is not taken for digits', () => {
  const speck = placed(new Float32Array(784).with(100, 1), { zoom: 2 });
  expect(() => frameOf(speck, 'a.png')).toThrow('a.png spans 2 × 2 pixels');
});

test("a plot's dark box in a white margin is not taken for ink", () => {
  const box = sumOf(0).map((ink) => 1 - ink / 2);
  const plot = placed(box, { zoom: 4, left: 9, top: 9, right: 9, bottom: 9 });
  expect(() => frameOf(plot, 'a.png')).toThrow('a.png shows a box inside a margin');
});
