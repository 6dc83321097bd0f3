import { distinct } from '@siglab/core';
import type { Markup } from '../html.ts';
import { along, byName, dashes, drawChart, palette, plotSize } from './chart.ts';
import { markLayers } from './marks.ts';
import type { PictureOf, Plotted } from './picture.ts';

const mostBins = 500;

export function drawLines(picture: PictureOf<'lines'>): Promise<Markup[]> {
  const { panels, logX, logY, range, together, downward } = picture;
  const groups = together ? [panels] : panels.map((panel) => [panel]);
  const charts = groups.map((group) => {
    const values = group
      .flatMap((panel) => pointsOf(panel, group.length > 1))
      .map((point) => ({
        ...point,
        value: (logY && point.value <= 0) || !Number.isFinite(point.value) ? null : point.value,
      }))
      .filter(({ place }) => !logX || place > 0);
    const names = distinct(values.map(({ name }) => name));
    const place = along('place', picture.x, logX, { nice: false, reverse: downward });
    const value = along('value', picture.y, logY, range && { domain: range });
    const marks = group.flatMap(({ marks = [] }) => marks);
    const { width, height } = plotSize(groups.length);
    return drawChart({
      title: together ? '' : group[0].label,
      ...(downward ? { width: 220, height: 300 } : { width, height }),
      layer: [
        {
          data: { values },
          mark: {
            type: 'line',
            strokeWidth: 1.3,
            clip: true,
            invalid: 'break-paths-filter-domains',
          },
          encoding: {
            ...(downward ? { x: value, y: place } : { x: place, y: value }),
            order: { field: 'place' },
            color: byName(names, palette),
            strokeDash: byName(names, dashes),
          },
        },
        ...markLayers(downward ? marks.map((mark) => ({ ...mark, x: mark.y, y: mark.x })) : marks),
      ],
    });
  });
  return Promise.all(panels.length > 0 ? charts : []);
}

function pointsOf({ label, array: { shape, values }, x, names }: Plotted, isOneOfSeveral: boolean) {
  const length = shape[shape.length - 1];
  const [first, last] = x ?? [0, length - 1];
  const placeOf = (at: number) =>
    x?.length === length ? x[at] : first + ((last - first) * at) / Math.max(1, length - 1);
  return Array.from({ length: shape.length > 1 ? shape[0] : 1 }, (_, line) => {
    const own = names?.[line] ?? (shape.length > 1 && shape[0] > 1 ? `${line + 1}` : '');
    const name = [isOneOfSeveral && label, own].filter(Boolean).join(', ');
    const samples = values.subarray(line * length, (line + 1) * length);
    return extremesIn(samples).map((at) => ({ name, place: placeOf(at), value: samples[at] }));
  }).flat();
}

/** Where a long line is lowest and highest in each of its stretches, so that no peak is lost. */
function extremesIn(samples: ArrayLike<number>): number[] {
  const size = Math.ceil(samples.length / mostBins);
  const kept = new Set([0, samples.length - 1]);
  for (let start = 0; start < samples.length; start += size) {
    let [low, high] = [start, start];
    for (let at = start; at < Math.min(samples.length, start + size); at++) {
      if (!(samples[at] >= samples[low]) && !Number.isNaN(samples[at])) low = at;
      if (!(samples[at] <= samples[high]) && !Number.isNaN(samples[at])) high = at;
    }
    kept.add(low).add(high);
  }
  return [...kept];
}
