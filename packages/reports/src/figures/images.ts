import type { NdArray } from '@siglab/core';
import { encodePng } from '@siglab/formats';
import { html, type Markup } from '../html.ts';
import { font } from './chart.ts';
import type { PictureOf } from './picture.ts';
import { addressOf } from './raster.ts';

const gap = 1;
const [width, labelHeight] = [400, 18];

export function drawImages({ panels }: PictureOf<'images'>): Markup[] {
  return panels.map(({ label, array }) => {
    const strip = sideBySide(array);
    const tall = Math.round((width * strip.shape[0]) / strip.shape[1]);
    const height = tall + labelHeight;
    return html`<svg
      xmlns="http://www.w3.org/2000/svg"
      width="${width}"
      height="${height}"
      viewBox="0 0 ${width} ${height}"
    >
      <text y="13" font-family="${font}" font-size="13">${label}</text>
      <image
        y="${labelHeight}"
        width="${width}"
        height="${tall}"
        image-rendering="optimizeSpeed"
        href="${addressOf(encodePng(strip))}"
      />
    </svg>`;
  });
}

/** [images, height, width] to one image, with a white gap between neighbours. */
function sideBySide({ shape: [count, height, width], values }: NdArray): NdArray<Float32Array> {
  const stripWidth = count * (width + gap) - gap;
  const strip = new Float32Array(height * stripWidth).fill(1);
  for (let image = 0; image < count; image++) {
    for (let y = 0; y < height; y++) {
      const from = (image * height + y) * width;
      strip.set(values.subarray(from, from + width), y * stripWidth + image * (width + gap));
    }
  }
  return { shape: [height, stripWidth], values: strip };
}
