import type { NdArray } from '@siglab/core';
import { encodePng } from '@siglab/formats';
import type { Figure, RunStore } from '@siglab/tracking';
import { html, type Markup } from '../html.ts';
import type { ResultTable } from '../results.ts';
import { readPanels } from './panels.ts';

const gap = 1;

export function drawImages(
  store: RunStore,
  table: ResultTable,
  figure: Extract<Figure, { kind: 'images' }>,
): Markup[] {
  return readPanels(store, table, figure.panels).map(({ label, array }) => {
    const png = Buffer.from(encodePng(sideBySide(array))).toString('base64');
    const source = `data:image/png;base64,${png}`;
    return html`<div class="strip">${label}<img alt="${label}" src="${source}" /></div>`;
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
