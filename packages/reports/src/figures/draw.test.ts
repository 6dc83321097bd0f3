import { decodePng } from '@siglab/formats';
import { expect, test } from 'vitest';
import { drawPng } from './draw.ts';
import { drawHeat } from './heat.ts';
import { drawLines } from './lines.ts';

const heat = (array, options = {}) => ({
  kind: 'heat',
  title: '',
  panels: [{ label: '', array }],
  ...{ x: 'x', y: 'y', colour: 'c', diverging: true, ...options },
});

/** Where the strongly red pixels left of the colour bar lie, as shares of the picture. */
async function redSpotIn(picture) {
  const { width, height, rgba } = decodePng(Buffer.from(await drawPng(picture)), 'picture');
  const spot = { x: 0, y: 0, count: 0 };
  for (let at = 0; at < width * height; at++) {
    if (at % width > 0.8 * width || rgba[4 * at] - rgba[4 * at + 1] < 60) continue;
    [spot.x, spot.y] = [spot.x + (at % width) / width, spot.y + at / width / height];
    spot.count++;
  }
  return [
    spot.x / spot.count > 0.5 ? 'right' : 'left',
    spot.y / spot.count > 0.5 ? 'bottom' : 'top',
  ];
}

test.each([
  [{}, ['right', 'top']],
  [{ upward: true }, ['right', 'bottom']],
  [{ transposed: true }, ['left', 'bottom']],
])('a heat map with %o has its first row where it says', async (options, place) => {
  const array = { shape: [2, 2], values: Float32Array.of(0, 1, NaN, 0) };
  expect(await redSpotIn(heat(array, options))).toEqual(place);
});

test('a large section stays small, and keeps a lone spike at full colour', async () => {
  const values = new Float32Array(1000 * 4000);
  values[123_456] = -7;
  const [{ source }] = await drawHeat(heat({ shape: [1000, 4000], values }, { transposed: true }));
  expect(source.length).toBeLessThan(30_000);
  const { rgba } = decodePng(Buffer.from(/base64,([^"]*)/.exec(source)[1], 'base64'), 'raster');
  expect(rgba.filter((red, at) => at % 4 === 0 && red < 40)).toHaveLength(1);
  expect(source).toMatch(/>−[56]</);
});

test('a long line keeps its peak, at its place on the axis', async () => {
  const values = new Float32Array(100_001);
  values[25_000] = 1;
  const panels = [{ label: '', array: { shape: [values.length], values }, x: [0, 40] }];
  const [{ source }] = await drawLines({ panels, x: 'Hz', y: 'level' });
  const points = /mark-line[^>]*><path[^>]* d="M([^"]*)"/.exec(source)[1].split('L');
  expect(points.length).toBeLessThan(1003);
  expect(points).toContain(`${440 / 4},0`);
});

test("a PNG's text is drawn with no font of the system's", async () => {
  const array = { shape: [1, 1], values: Float32Array.of(0) };
  const [a, b] = await Promise.all(
    ['Vp ↑', 'Vs ↓'].map((title) => drawPng({ ...heat(array), title })),
  );
  expect(Buffer.compare(a, b)).not.toBe(0);
});
