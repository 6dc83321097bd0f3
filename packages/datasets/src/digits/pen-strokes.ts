import type { Random } from '@siglab/core';
import { type DigitImage, digitPixels, digitSide } from './image.ts';

type Point = readonly [x: number, y: number];
type Stroke = Point[];

/**
 * The ways to write each digit. A pair of figures is a point on a 10 × 10 grid, x rightward and y
 * downward. The pen curves through the points, turns sharply at a comma and lifts at a slash.
 */
export const digitHands = [
  ['50 22 15 28 49 77 84 71 50', '60 31 14 17 49 77 84 72 41'],
  ['50 55 59', '50 54 49', '50 55 59', '32 41 50, 55 59', '32 50, 55 59 / 39 79'],
  ['22 40 71 73 56 19, 58 89', '21 50 72 66 39 18 36 68 89', '22 50 72 55 29, 49 88'],
  ['21 50 72 63 44, 75 77 59 28', '20 70, 44, 75 77 49 18', '30 60 72 44, 65 77 58 29 17'],
  ['20 23 15, 45 85 / 70 65 69', '60 33 16, 56 86 / 60 65 69', '20 13 35 64 / 70 65 59'],
  ['80 30, 24, 54 76 68 49 18', '31 24, 44 66 58 39 18 / 31 60 90'],
  ['60 32 26 38 59 77 65 46 38', '50 23 27 49 78 76 55 27'],
  ['10 40 80, 64 49', '13 11, 41 70, 65 59', '10 80, 64 39 / 35 85', '11 40 71, 74 59'],
  ['71 50 21 33 66 68 49 28 36 63 71', '60 31 33 55 68 49 27 45 72 81'],
  ['71 50 22 24 44 72, 75 69', '71 40 22 34 54 71, 65 49', '72 50 21 23 44 72, 76 68 49 28'],
];

/** As in MNIST, a digit fills a box of this many pixels, and its centre of mass is the image's. */
const boxPixels = 20;

/** A digit as a pen might write it, with its own hand, wobble, slant and line width. */
export function penStrokeDigit(digit: number, random: Random): DigitImage {
  const hand = digitHands[digit][random.integer(digitHands[digit].length)];
  const [width, slant, tilt] = [
    random.uniform(0.7, 1.2),
    random.uniform(-0.45, 0.2),
    random.uniform(-0.15, 0.15),
  ];
  const place = (figures: string): Point => {
    const [x, y] = [...figures].map((figure) => Number(figure) + 0.35 * random.normal());
    return [width * x + slant * y, y + tilt * x];
  };
  const strokes = hand.split(' / ').flatMap((line) => {
    const pieces = line.split(', ').map((piece) => piece.split(' ').map(place));
    return pieces.map((piece, at) => curve([...(at ? pieces[at - 1].slice(-1) : []), ...piece]));
  });
  const radius = random.uniform(0.8, 1.7);
  return inked(framed(strokes, boxPixels - 2 * radius), radius);
}

/** Short straight pieces along the Catmull-Rom spline through the points. */
function curve(points: Point[]): Stroke {
  const pieces = 5;
  return Array.from({ length: (points.length - 1) * pieces + 1 }, (_, step) => {
    const [from, t] = [Math.floor(step / pieces), (step % pieces) / pieces];
    const along = (axis: number) => {
      const [a, b, c, d] = [-1, 0, 1, 2].map(
        (offset) => points[Math.max(0, Math.min(points.length - 1, from + offset))][axis],
      );
      return b + (t / 2) * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
    };
    return [along(0), along(1)];
  });
}

function framed(strokes: Stroke[], extent: number): Stroke[] {
  const points = strokes.flat();
  const axes = [0, 1].map((axis) => points.map((point) => point[axis]));
  const scale = extent / Math.max(...axes.map((axis) => Math.max(...axis) - Math.min(...axis)));
  const [meanX, meanY] = axes.map((axis) => axis.reduce((sum, x) => sum + x) / axis.length);
  const centre = (digitSide - 1) / 2;
  return strokes.map((stroke) =>
    stroke.map(([x, y]) => [centre + scale * (x - meanX), centre + scale * (y - meanY)]),
  );
}

/** Full ink within `radius` of the path, fading over one pixel, in 256 levels. */
function inked(strokes: Stroke[], radius: number): DigitImage {
  const image = new Float32Array(digitPixels);
  const first = (a: number, b: number) => Math.max(0, Math.ceil(Math.min(a, b) - radius - 0.5));
  const last = (a: number, b: number) => Math.min(digitSide - 1, Math.max(a, b) + radius + 0.5);
  for (const stroke of strokes) {
    for (let end = 1; end < stroke.length; end++) {
      const [[x0, y0], [x1, y1]] = [stroke[end - 1], stroke[end]];
      const [dx, dy] = [x1 - x0, y1 - y0];
      for (let y = first(y0, y1); y <= last(y0, y1); y++) {
        for (let x = first(x0, x1); x <= last(x0, x1); x++) {
          const projection = ((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy);
          const t = Math.max(0, Math.min(1, projection));
          const distance = Math.sqrt((x - x0 - t * dx) ** 2 + (y - y0 - t * dy) ** 2);
          const ink = Math.round(255 * Math.min(1, radius + 0.5 - distance)) / 255;
          image[y * digitSide + x] = Math.max(image[y * digitSide + x], ink);
        }
      }
    }
  }
  return image;
}
