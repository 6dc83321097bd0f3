import { expect, test } from 'vitest';
import { noise, worstError } from '../examples.test-support.ts';
import { buffer, build, kernel, sum, temporary } from '../index.ts';
import { classifyKernels } from './examples.ts';
import { stagesOf } from './stages.ts';

test('a large image with no batch runs in bands, with the result of plain loops on any threads', () => {
  const [rows, columns, channels] = [75, 203, 19];
  const image = buffer([rows + 1, columns, channels]);
  const [slopes, squares] = [0, 1].map(() => temporary([rows, columns, channels]));
  const [products, total] = [buffer([channels, channels]), buffer([channels])];
  const kernels = [
    kernel('slopes', slopes.shape, (z, x, c) =>
      slopes.set([z, x, c], image.at(z.add(1), x, c).sub(image.at(z, x, c))),
    ),
    kernel('products', products.shape, (a, b) =>
      products.set(
        [a, b],
        sum([rows, columns], (z, x) => slopes.at(z, x, a).mul(slopes.at(z, x, b))),
      ),
    ),
    // It reads another band's rows, and so must wait for all of them.
    kernel('squares', squares.shape, (z, x, c) =>
      squares.set([z, x, c], slopes.at(z, x, c).mul(slopes.at(z.add(1).mod(rows), x, c))),
    ),
    kernel('total', total.shape, (c) =>
      total.set(
        [c],
        sum([rows, columns], (z, x) => squares.at(z, x, c)),
      ),
    ),
  ];
  const sliced = stagesOf(classifyKernels(kernels, [])).filter((it) => it.isSliced);
  expect(sliced.map((it) => it.kernels.length)).toEqual([2, 2]);

  const values = noise(image.storage.size, 'image');
  const [one, three] = [1, 3].map((threads) => {
    const program = build(kernels, { threads });
    program.write(image, values);
    program.run(2);
    return [program.read(products), program.read(total)];
  });
  expect(three).toEqual(one);

  const [line, size] = [columns * channels, slopes.storage.size];
  const slope = (i) => values[(i % size) + line] - values[i % size];
  const expected = [new Float64Array(channels ** 2), new Float64Array(channels)];
  for (let i = 0; i < size; i++) {
    const a = i % channels;
    for (let b = 0; b < channels; b++) expected[0][a * channels + b] += slope(i) * slope(i - a + b);
    expected[1][a] += slope(i) * slope(i + line);
  }
  one.forEach((it, i) => expect(worstError(it, expected[i]) / (rows * columns)).toBeLessThan(1e-5));
});
