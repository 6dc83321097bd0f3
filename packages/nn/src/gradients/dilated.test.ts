import fc from 'fast-check';
import { expect, test } from 'vitest';
import { tf } from '../index.ts';

/** Exact but for rounding, since the function is linear in each argument. */
function finiteDifferences(f, at) {
  const values = at.dataSync();
  const moved = (i, by) => f(tf.tensor(values.with(i, values[i] + by), at.shape)).arraySync();
  return values.map((_, i) => (moved(i, 1) - moved(i, -1)) / 2);
}

const upTo = (max) => fc.integer({ min: 1, max });
const cases = fc.record({
  kernel: fc.tuple(upTo(3), upTo(2)),
  dilation: fc.tuple(upTo(3), upTo(3)),
  channels: fc.tuple(upTo(2), upTo(2)),
  pad: fc.constantFrom('same', 'valid', 1, [
    [0, 0],
    [3, 0],
    [0, 4],
    [0, 0],
  ]),
});

test.each(['conv2d', 'depthwiseConv2d'])('%s matches finite differences', (name) => {
  const agrees = ({ kernel, dilation, channels, pad }) => {
    const x = tf.randomNormal([2, 7, 4, channels[0]], 0, 1, 'float32', 1);
    const filter = tf.randomNormal([...kernel, ...channels], 0, 1, 'float32', 2);
    const convolve = (x, filter) => tf[name](x, filter, 1, pad, 'NHWC', dilation);
    const probe = tf.randomNormal(convolve(x, filter).shape, 0, 1, 'float32', 3);
    const loss = (x, filter) => convolve(x, filter).mul(probe).sum();
    const [dx, dFilter] = tf.grads(loss)([x, filter]);
    tf.test_util.expectArraysClose(
      dx.dataSync(),
      finiteDifferences((x) => loss(x, filter), x),
    );
    tf.test_util.expectArraysClose(
      dFilter.dataSync(),
      finiteDifferences((f) => loss(x, f), filter),
    );
    expect(dFilter.shape).toEqual(filter.shape);
  };
  fc.assert(
    fc.property(cases, (given) => tf.tidy(() => agrees(given))),
    { seed: 1, numRuns: 25 },
  );
});
