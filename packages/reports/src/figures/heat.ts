import { html, Markup } from '../html.ts';
import { along, drawChart, plotSize } from './chart.ts';
import { markLayers } from './marks.ts';
import type { PictureOf, Plotted } from './picture.ts';
import { coloured, reduced } from './raster.ts';

type Heat = PictureOf<'heat'>;

/** Odd, so that a diverging scale has a colour for zero. */
const levels = 127;
const pixelsToAPoint = 2;
/** Vega draws no image without a canvas, so a rectangle of this colour keeps the place. */
const placeholder = '#010203';

export async function drawHeat(picture: Heat): Promise<Markup[]> {
  const { panels, diverging, transposed, upward } = picture;
  const { scheme } = await import('vega');
  const colourAt: (share: number) => string = scheme(diverging ? 'redblue' : 'viridis');
  const colours = Array.from({ length: levels }, (_, at) =>
    colourAt(diverging ? 1 - at / (levels - 1) : at / (levels - 1)),
  );
  const channels = colours.map((colour) => colour.match(/\d+/g)?.map(Number) ?? []);
  const frames = panels.map((panel) => {
    const frame = frameOf(panel, picture);
    const [width, height] = [frame.width, frame.height].map((side) => pixelsToAPoint * side);
    return {
      ...frame,
      pixels: reduced(panel.array, { width, height, transposed, signed: diverging }),
    };
  });
  const common = rangeOf(
    frames.map(({ pixels }) => pixels.values),
    picture,
  );

  const charts = frames.map(async ({ x, y, width, height, pixels }, at) => {
    const range = picture.ownScales ? rangeOf([pixels.values], picture) : common;
    const legend = {
      orient: 'right',
      titleOrient: 'right',
      gradientLength: Math.max(height, 80),
      gradientThickness: 10,
      format: '.5~g',
      tickCount: 5,
    } as const;
    const scale = {
      domain: range,
      range: colours.filter((_, level) => level % 9 === 0),
      nice: false,
      zero: false,
    };
    const { source } = await drawChart({
      title: panels[at].label,
      width,
      height,
      layer: [
        {
          data: { values: [{}] },
          mark: { type: 'rect', fill: placeholder, x: 0, y: 0, x2: width, y2: height },
        },
        {
          data: { values: [{ x: x[0], y: y[0], level: range[0] }] },
          mark: { type: 'square', size: 0, opacity: 1 },
          encoding: {
            x: {
              ...along('x', picture.x, false, { domain: x, nice: false }),
              axis: { grid: false, labelOverlap: true },
            },
            y: {
              ...along('y', picture.y, false, { domain: y, nice: false, reverse: !upward }),
              axis: { grid: false, labelOverlap: true },
            },
            color: {
              field: 'level',
              type: 'quantitative',
              title: panels[at].colour ?? picture.colour,
              scale,
              legend,
            },
          },
        },
        ...markLayers(panels[at].marks, diverging ? 'black' : 'white'),
      ],
    });
    const isCoarse = pixels.shape[0] < height / 3 || pixels.shape[1] < width / 3;
    const flip = upward ? `matrix(1 0 0 -1 0 ${height})` : 'scale(1)';
    const image = html`<image
      width="${width}"
      height="${height}"
      preserveAspectRatio="none"
      transform="${flip}"
      image-rendering="${isCoarse ? 'optimizeSpeed' : 'optimizeQuality'}"
      href="${coloured(pixels, range, channels)}"
    />`;
    return new Markup(
      source.replace(new RegExp(`<path [^>]*fill="${placeholder}"[^>]*/>`), () => image.source),
    );
  });
  return Promise.all(charts);
}

/** The plot's size, and its edges in the axes' units. A sample lies in the middle of its cell. */
function frameOf({ array: { shape }, ...panel }: Plotted, { panels, transposed, toScale }: Heat) {
  const edges = (count: number, places: readonly number[] = [0, count - 1]) => {
    const [first, last] = [places[0], places[places.length - 1]];
    const half = (last - first) / (count - 1) / 2 || 0.5;
    return [first - half, last + half];
  };
  const [x, y] = [
    edges(shape[transposed ? 0 : 1], panel.x),
    edges(shape[transposed ? 1 : 0], panel.y),
  ];
  const { width, height } = plotSize(panels.length);
  if (!toScale) return { x, y, width, height: transposed ? 320 : height };
  const aspect = Math.min(10, Math.max(0.2, Math.abs((x[1] - x[0]) / (y[1] - y[0]))));
  const tall = Math.round(Math.min(height, 640 / aspect));
  return { x, y, width: Math.round(tall * aspect), height: tall };
}

function rangeOf(arrays: Float32Array[], { range, clip = 0, diverging }: Heat): number[] {
  if (range) return range;
  const ranges = arrays.map((values) => {
    let [low, high] = [Infinity, -Infinity];
    for (const value of values) {
      if (value < low) low = value;
      if (value > high) high = value;
    }
    if (!diverging) return clip ? quantilesOf(values, [clip / 2, 1 - clip / 2]) : [low, high];
    const peak = Math.max(-low, high);
    const [usual] = clip ? quantilesOf(values, [1 - clip], Math.abs) : [peak];
    // A section may be silent nearly everywhere.
    const reach = Math.max(usual, 1e-3 * peak);
    return [-reach, reach];
  });
  const ends = ranges.flat().filter(Number.isFinite);
  const [low, high] = ends.length > 0 ? [Math.min(...ends), Math.max(...ends)] : [0, 0];
  return low < high ? [low, high] : [low - 1, high + 1];
}

/** Of a sample, spread by the golden ratio so that it falls in step with no row. */
function quantilesOf(values: Float32Array, shares: number[], size = (value: number) => value) {
  const placeOf = (at: number) => Math.floor(values.length * ((at * 0.6180339887) % 1));
  const sample = Float32Array.from({ length: 20_000 }, (_, at) => size(values[placeOf(at)]));
  const sorted = sample.filter(Number.isFinite).sort();
  return shares.map((share) => sorted[Math.round(share * (sorted.length - 1))]);
}
