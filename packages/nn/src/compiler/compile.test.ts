import { Random } from '@siglab/core';
import { describe, expect, test, vi } from 'vitest';
import * as nn from '../index.ts';
import { expectClose, randomArray, targets } from './oracle.test-support.ts';

const { compile, tf } = nn;
const array = (...values) => ({ shape: [values.length], values: Float32Array.from(values) });
const run = (f, ...inputs) => compile((_, ...x) => ({ output: f(...x) }), {}).run(...inputs);

function objective(scope, { images, labels }) {
  let x = nn.conv2d(scope.child('stem'), images, { channels: 11, kernel: 3, bias: false });
  x = nn.batchNorm(scope.child('batch'), x).tanh();
  const wide = nn.depthwiseConv2d(scope.child('wide'), x, { kernel: 3, dilation: [2, 1] });
  x = nn.globalLayerNorm(scope.child('layer'), x.add(nn.dropout(scope.child('drop'), wide, 0.3)));
  x = nn.conv2d(scope.child('far'), x.sigmoid(), { channels: 5, kernel: 2, dilation: 2 });
  const features = tf.avgPool(x, 2, 2, 'valid').reshape([images.shape[0], -1]);
  return tf.losses.softmaxCrossEntropy(
    labels.softmax(),
    nn.dense(scope.child('head'), features, 3),
  );
}

/** The losses of 20 steps whose learning rate falls, and the state after them. */
function train(examples, options) {
  const random = Random.fromSeed(5);
  const batchAt = (step) => ({
    images: randomArray(random.stream('images', step), [examples, 7, 5, 2]),
    labels: randomArray(random.stream('labels', step), [examples, 3]),
  });
  const start = nn.startingState(nn.initialise(objective, batchAt(0), random), nn.adam());
  const step = compile(nn.trainingStep(objective, nn.adam({ epsilon: 1e-4 })), start, options);
  const losses = Array.from({ length: 20 }, (_, i) => {
    const hyper = { learningRate: 0.01 * 0.9 ** i, weightDecay: 0.1, clipNorm: 1 };
    return step.run(batchAt(i), hyper, nn.randomKey(random.stream('key', i)));
  });
  expect(step.backend).toBe(options.backend);
  return { losses, state: step.getState() };
}

// Three examples are shared out within each kernel, and nineteen one example at a time.
describe.for([3, 19])('twenty steps on batches of %i with dropout and batch norm', (examples) => {
  let stock;

  test.for(targets)('follow stock TensorFlow.js on $name', ({ options, skipReason }, { skip }) => {
    skip(skipReason !== undefined, skipReason);
    stock ??= train(examples, { backend: 'eager' });
    const result = train(examples, options);
    expectClose(result, stock, 'training', 5e-4);
    expect(train(examples, options)).toEqual(result);
  });
});

test('the number of threads changes no bit of a training run', () => {
  // Large enough that the work is really shared out.
  const [one, two, seven] = [1, 2, 7].map((threads) => train(700, { backend: 'native', threads }));
  expect([two, seven]).toEqual([one, one]);
});

describe.for(['native', 'eager'])('the state on the %s backend', (backend) => {
  test('moves all at once, so that two parts can swap', () => {
    const swap = ({ a, b }) => ({ state: { a: b, b: a.add(1) }, output: a });
    const step = compile(swap, { a: array(1, 2), b: array(10, 20) }, { backend });
    expect([step.run(), step.run(), step.run()]).toEqual([array(1, 2), array(10, 20), array(2, 3)]);
  });

  test('carries over between input shapes, and can be read and replaced', () => {
    const tally = (total, x) => ({ state: total.add(x.sum()), output: { before: total } });
    const step = compile(tally, array(0), { backend });
    for (const x of [array(1, 2), array(1, 2, 3), array(5, 5)]) step.run(x);
    expect(step.getState()).toEqual(array(19));
    step.setState(array(-1));
    expect(step.run(array(1, 2, 3))).toEqual({ before: array(-1) });
  });

  test('must keep its form', () => {
    const step = compile(
      ({ x }) => ({ state: { x: x.sum() }, output: [] }),
      { x: array(1, 2) },
      { backend },
    );
    expect(() => step.run()).toThrow('/x: float32 [2] became /x: float32 []');
  });
});

test('steps that differ only in a constant or an attribute do not share a cached plan', () => {
  const [low, high] = [tf.tensor1d([1, 2]), tf.tensor1d([3, 4])];
  const functions = [
    (x) => x.mul(2),
    (x) => x.mul(3),
    (x) => x.mul(low),
    (x) => x.mul(high),
    (x) => x.leakyRelu(0.5),
    (x) => x.leakyRelu(0.25),
    (x) => x.sub(low),
    (x) => low.sub(x),
    (x) => x.clipByValue(-Infinity, 0),
    (x) => x.clipByValue(0, Infinity),
  ];
  const results = functions.map((f) => [...run(f, array(-4, 4)).values]);
  expect(results).toEqual([
    [-8, 8],
    [-12, 12],
    [-4, 8],
    [-12, 16],
    [-2, 4],
    [-1, 4],
    [-5, 2],
    [5, -2],
    [-4, 0],
    [0, 4],
  ]);
});

test('calls that differ only in which argument is which, or in its form, are not merged', () => {
  const pairs = (x) => [
    [x.sum([]), x.sum()],
    [tf.batchNorm(x, [0], [1], x, undefined, 0), tf.batchNorm(x, [0], [1], undefined, x, 0)],
    [tf.split(x, 2), tf.split(x, [2])],
  ];
  expect(run(pairs, array(3, 4))).toEqual(nn.toArrays(pairs(tf.tensor1d([3, 4]))));
});

test('a tensor from outside is read once, however often the step uses it', () => {
  const outside = tf.tensor1d([1, 2]);
  const read = vi.spyOn(tf.engine(), 'readSync');
  expect(run((x) => x.add(outside).mul(outside).sub(outside), array(3, 4))).toEqual(array(3, 10));
  expect(read.mock.calls.filter(([id]) => id === outside.dataId)).toHaveLength(1);
  read.mockRestore();
});

test('a tensor that was computed in an earlier trace is refused', () => {
  let kept;
  const scaled = (x) => x.mul((kept ??= tf.keep(tf.tensor1d([1, 2]).square())));
  expect(run(scaled, array(3, 4))).toEqual(array(3, 16));
  expect(() => run(scaled, array(3))).toThrow('computed in an earlier trace');
});

test('a trace inside a step leaves the step whole', () => {
  const nesting = (x) => {
    const doubled = x.mul(2);
    nn.withoutComputing(() => tf.ones([2]).square());
    return doubled.add(x);
  };
  expect(run(nesting, array(3, 4))).toEqual(array(9, 12));
});

test('shapes that do not broadcast are refused, even where the memory is there', () => {
  expect(() => run((x) => x.slice(0, 2).add(x), array(1, 2, 3))).toThrow('could not be broadcast');
});

test('doubles go in as floats, and not as integers', () => {
  const doubles = { shape: [2], values: Float64Array.of(0.25, 1.5) };
  expect(run((x) => x.mul(2), doubles)).toEqual(array(0.5, 3));
});

test('a recurrence of thousands of elementwise steps compiles', () => {
  const counted = (x) => Array.from({ length: 5000 }).reduce((total) => total.add(x), x);
  expect(run(counted, array(1, 2))).toEqual(array(5001, 10002));
});

test('a step with an operation that does not compile still runs, and the warning names it', () => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  const step = compile((_, x) => ({ output: x.cumprod() }), {});
  expect([step.run(array(1, 2, 3)), step.backend]).toEqual([array(1, 2, 6), 'eager']);
  expect(warn.mock.calls).toEqual([[expect.stringContaining('Cumprod')]]);
  warn.mockRestore();
});

test.for([
  ['reading a value', (x) => (x.dataSync()[0] > 0 ? x : x.neg()), "cannot read a tensor's value"],
  ['stock dropout', (x) => tf.dropout(x, 0.5), 'cannot draw from Math.random'],
  ['a variable', (x) => x.mul(tf.variable(tf.scalar(2))), 'cannot use a tf.Variable'],
])(
  '%s, which a trace would freeze, is an error that leaves TensorFlow.js usable',
  ([, f, message]) => {
    expect(() => run(f, array(1, 2))).toThrow(message);
    expect(tf.add(1, 2).arraySync()).toBe(3);
  },
);

test('a step leaves no tensor behind', () => {
  const before = tf.engine().state.numTensors;
  for (const backend of ['native', 'eager']) {
    const step = compile((total, x) => ({ state: total.add(x), output: x.square() }), array(0), {
      backend,
    });
    for (let i = 0; i < 3; i++) step.run(array(i));
    step.dispose();
  }
  expect(tf.engine().state.numTensors).toBe(before);
});
