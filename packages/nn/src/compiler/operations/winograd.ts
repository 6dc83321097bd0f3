/**
 * 3 × 3 convolution by Winograd's minimal filtering, F(4 × 4, 3 × 3): 36 multiplications for 16
 * outputs, where the direct sum takes 144. Each tile of the result is Aᵀ[(G g Gᵀ) ⊙ (Bᵀ d B)]A.
 */
import { type Buffer, type Expr, sum } from '@siglab/compute';
import { type Node, node, pad, slice } from '../graph.ts';
import type { Slide } from './slides.ts';

type Matrix = readonly (readonly number[])[];

const [tile, taps] = [4, 3];
const span = tile + taps - 1;
/** Where the polynomials are evaluated, besides infinity. These keep float32's error near 1e-6. */
const points = [0, 2 / 3, -2 / 3, 3 / 2, -3 / 2];

const range = (count: number) => [...Array(count).keys()];
const transposed = (matrix: Matrix) =>
  range(matrix[0].length).map((i) => matrix.map((row) => row[i]));
const others = (point: number) => points.filter((it) => it !== point);

/** Evaluates a polynomial of so many coefficients at the points. */
function evaluation(length: number, scaleAt = (_point: number) => 1): Matrix {
  const atInfinity = range(length).map((power) => Number(power === length - 1));
  return [
    ...points.map((point) => range(length).map((power) => scaleAt(point) * point ** power)),
    atInfinity,
  ];
}

/** The coefficients of Π (x − root), lowest first. */
function withRoots(roots: readonly number[]): number[] {
  return roots.reduce(
    (product, root) => product.map((it, power) => (product[power - 1] ?? 0) - root * it),
    range(span).map((power) => Number(power === 0)),
  );
}

const A = evaluation(tile);
const G = evaluation(taps, (point) => 1 / others(point).reduce((all, it) => all * (point - it), 1));
const transposedB = [...points.map((point) => withRoots(others(point))), withRoots(points)];

/** Calls `write` with each element of M x Mᵀ, where `read` gives those of x. */
function transform(
  matrix: Matrix,
  read: (i: number, j: number) => Expr,
  write: (i: number, j: number, value: Expr) => void,
): void {
  const times = (values: Expr[]) =>
    matrix.map((row) =>
      values
        .map((value, i) => ({ value, weight: Math.fround(row[i]) }))
        .filter(({ weight }) => Math.abs(weight) > 1e-9)
        // A term that needs no multiplication starts the sum, and each later one is fused to it.
        .sort((a, b) => Number(b.weight === 1) - Number(a.weight === 1))
        .map(({ value, weight }) => value.mul(weight))
        .reduce((a, b) => a.add(b)),
    );
  const inputs = range(matrix[0].length);
  const columns = inputs.map((j) => times(inputs.map((i) => read(i, j))));
  range(matrix.length).forEach((i) =>
    times(columns.map((it) => it[i])).forEach((value, j) => write(i, j, value)),
  );
}

/** The transforms must be repaid by enough channels, and the tiles must mostly lie on the image. */
export function suitsWinograd(
  [, , groups, inputs, outputs]: readonly number[],
  slides: readonly Slide[],
): boolean {
  const suits = (it: Slide) =>
    it.taps === taps &&
    it.stride === 1 &&
    it.dilation === 1 &&
    it.before === 1 &&
    it.outputs === it.inputs &&
    it.outputs >= 10;
  return groups === 1 && Math.min(inputs, outputs) >= 16 && slides.every(suits);
}

/** [batch, height, width, channels] to [batch, tile rows, tile columns, 6, 6, channels]. */
function transformTiles(name: string, x: Node, matrix: Matrix, inset: number): Node {
  const [batch, height, width, channels] = x.shape;
  const [rows, columns] = [height, width].map((it) => Math.ceil(it / tile));
  const padded = pad(x, [
    [0, 0],
    [1, rows * tile + 1 - height],
    [1, columns * tile + 1 - width],
    [0, 0],
  ]);
  const write = (
    target: Buffer,
    [image]: Buffer[],
    [example, row, column, channel]: readonly Expr[],
  ) =>
    transform(
      matrix,
      (i, j) =>
        image.at(example, row.mul(tile).add(i + inset), column.mul(tile).add(j + inset), channel),
      (i, j, value) => target.set([example, row, column, i, j, channel], value),
    );
  const grid = [batch, rows, columns, channels];
  return node(name, grid.toSpliced(3, 0, span, span), 'float32', [padded], {
    kind: 'blocks',
    grid,
    write,
  });
}

const transformImage = (x: Node) => transformTiles('Winograd image', x, transposedB, 0);

/** Transforms the two leading axes of [rows, columns, 1, inputs, outputs]. */
function transformFilter(filter: Node, matrix: Matrix): Node {
  const grid = filter.shape.slice(2);
  return node('Winograd filter', [matrix.length, matrix.length, ...grid], 'float32', [filter], {
    kind: 'blocks',
    grid,
    write: (target, [weights], position) =>
      transform(
        matrix,
        (i, j) => weights.at(i, j, ...position),
        (i, j, value) => target.set([i, j, ...position], value),
      ),
  });
}

export function winogradCorrelation(name: string, x: Node, filter: Node): Node {
  const [tiles, weights] = [transformImage(x), transformFilter(filter, G)];
  const [[batch, rows, columns], [inputs, outputs]] = [tiles.shape, filter.shape.slice(-2)];
  const products = node(name, tiles.shape.with(5, outputs), 'float32', [tiles, weights], {
    kind: 'contract',
    element: ([data, filters], [example, row, column, i, j, output]) =>
      sum([inputs], (input) =>
        data.at(example, row, column, i, j, input).mul(filters.at(i, j, 0, input, output)),
      ),
  });
  const whole = node(
    'Winograd result',
    [batch, rows * tile, columns * tile, outputs],
    'float32',
    [products],
    {
      kind: 'blocks',
      grid: [batch, rows, columns, outputs],
      write: (target, [data], [example, row, column, output]) =>
        transform(
          transposed(A),
          (i, j) => data.at(example, row, column, i, j, output),
          (i, j, value) =>
            target.set([example, row.mul(tile).add(i), column.mul(tile).add(j), output], value),
        ),
    },
  );
  return slice(whole, [0, 0, 0, 0], x.shape.with(3, outputs));
}

/** Gᵀ[Σ (Bᵀ d B) ⊙ (A dy Aᵀ)]G, summed over all tiles. Bᵀ d B is computed again, which is quicker
 * than fetching it from the forward pass. */
export function winogradFilterGradient(name: string, x: Node, dy: Node): Node {
  const [tiles, gradients] = [transformImage(x), transformTiles('Winograd gradient', dy, A, 1)];
  const products = node(
    name,
    [span, span, 1, x.shape[3], dy.shape[3]],
    'float32',
    [tiles, gradients],
    {
      kind: 'contract',
      element: ([data, gradient], [i, j, , input, output]) =>
        sum(tiles.shape.slice(0, 3), (...at) =>
          data.at(...at, i, j, input).mul(gradient.at(...at, i, j, output)),
        ),
    },
  );
  return transformFilter(products, transposed(G));
}
