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
  const last = points.length - 1;
  const stroke: Stroke = [];
  for (let step = 0; step <= last * pieces; step++) {
    const from = Math.floor(step / pieces);
    const t = (step % pieces) / pieces;
    const [a, b] = [points[Math.max(from - 1, 0)], points[from]];
    const [c, d] = [points[Math.min(from + 1, last)], points[Math.min(from + 2, last)]];
    stroke.push([spline(a[0], b[0], c[0], d[0], t), spline(a[1], b[1], c[1], d[1], t)]);
  }
  return stroke;
}

/** From b to c. */
const spline = (a: number, b: number, c: number, d: number, t: number) =>
  b + (t / 2) * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));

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
  for (const stroke of strokes) {
    for (let end = 1; end < stroke.length; end++)
      inkLine(image, stroke[end - 1], stroke[end], radius);
  }
  return image;
}

function inkLine(image: DigitImage, from: Point, to: Point, radius: number): void {
  const first = (axis: number) =>
    Math.max(0, Math.ceil(Math.min(from[axis], to[axis]) - radius - 0.5));
  const last = (axis: number) =>
    Math.min(digitSide - 1, Math.max(from[axis], to[axis]) + radius + 0.5);
  const dx = to[0] - from[0];
  const dy = to[1] - from[1];
  for (let y = first(1), bottom = last(1); y <= bottom; y++) {
    for (let x = first(0), right = last(0); x <= right; x++) {
      if (image[y * digitSide + x] === 1) continue;
      const across = x - from[0];
      const down = y - from[1];
      const t = Math.max(0, Math.min(1, (across * dx + down * dy) / (dx * dx + dy * dy)));
      const distance = Math.sqrt((across - t * dx) ** 2 + (down - t * dy) ** 2);
      const ink = Math.round(255 * Math.min(1, radius + 0.5 - distance)) / 255;
      image[y * digitSide + x] = Math.max(image[y * digitSide + x], ink);
    }
  }
}
