import { Random } from '@siglab/core';
import { describe, expect, test, vi } from 'vitest';
import { compile, tf } from '../../index.ts';
import { expectClose, randomArray, targets, withGradients } from '../oracle.test-support.ts';
import { operations } from './index.ts';

const positive = (x) => x.abs().add(0.1);
const integers = (x) => x.mul(9).floor().toInt();
const row = [[5, 37]];
const pair = [
  [5, 3, 19],
  [3, 1],
];
const image = [5, 9, 6, 19];

/** Each case: the shapes of its random inputs, a function of them, and whether it has a gradient. */
const groups = {
  elementwise: {
    ...Object.fromEntries(
      'abs neg exp expm1 square sin cos tanh sigmoid softplus erf relu elu selu'
        .split(' ')
        .map((name) => [name, [row, (x) => tf[name](x.mul(3))]]),
    ),
    ...Object.fromEntries(
      'log log1p sqrt rsqrt reciprocal'
        .split(' ')
        .map((name) => [name, [row, (x) => tf[name](positive(x))]]),
    ),
    ...Object.fromEntries(
      'floor ceil round sign step'
        .split(' ')
        .map((name) => [name, [row, (x) => tf[name](x.mul(8).floor().div(2)), false]]),
    ),
    ...Object.fromEntries(
      'add sub mul atan2 prelu'.split(' ').map((name) => [name, [pair, tf[name]]]),
    ),
    ...Object.fromEntries(
      'maximum minimum squaredDifference'
        .split(' ')
        .map((name) => [name, [[...row, ...row], tf[name]]]),
    ),
    ...Object.fromEntries(
      'equal notEqual less lessEqual greater greaterEqual bitwiseAnd'
        .split(' ')
        .map((name) => [
          name,
          [[...row, ...row], (a, b) => tf[name](integers(a), integers(b)), false],
        ]),
    ),
    ...Object.fromEntries(
      'tan asin acos atan sinh cosh atanh'
        .split(' ')
        .map((name) => [name, [row, (x) => tf[name](x.sin().mul(0.9))]]),
    ),
    batchNorm: [[image, [19], [19], [19]], (x, a, b, c) => tf.batchNorm(x, a, positive(b), c, a)],
    linspace: [row, (x) => x.mul(tf.linspace(-1, 2, 37))],
    div: [pair, (a, b) => a.div(positive(b))],
    pow: [pair, (a, b) => positive(a).pow(b).add(a.pow(3))],
    mod: [pair, (a, b) => a.mod(positive(b)), false],
    'mod of large numbers': [
      row,
      (x) => tf.stack([0.1, -3].map((by) => x.mul(1e7).mod(by))),
      false,
    ],
    'integers clipped on one side': [row, (x) => integers(x).clipByValue(0, Infinity), false],
    'integer division': [
      [...row, ...row],
      (a, b) => {
        const [x, y] = [
          integers(a),
          integers(b).mul(tf.scalar(2, 'int32')).add(tf.scalar(1, 'int32')),
        ];
        return tf.stack([x.floorDiv(y), x.mod(y), x.mod(tf.scalar(7, 'int32'))], 1);
      },
      false,
    ],
    addN: [[...row, ...row], (a, b) => tf.addN([a, b, a])],
    relu6: [row, (x) => x.mul(5).relu6()],
    leakyRelu: [row, (x) => x.leakyRelu(0.3)],
    clip: [row, (x) => x.clipByValue(-0.5, 0.7)],
    where: [[...row, ...row, ...row], (a, b, c) => tf.where(c.greater(0), a, b), [0, 1]],
    logic: [
      pair,
      (a, b) =>
        tf.where(a.greater(0).logicalAnd(a.less(1)).logicalOr(b.less(0).logicalNot()), a, b),
      false,
    ],
    'special values': [
      row,
      (x) => {
        const y = integers(x)
          .toFloat()
          .div(x.relu())
          .mul(x.relu().sign().add(x.less(-1).toFloat()));
        return tf.stack(
          [y.isNaN(), y.isInf(), y.isFinite(), y.relu().isNaN(), y.maximum(x).isNaN()],
          1,
        );
      },
      false,
    ],
  },
  reductions: {
    ...Object.fromEntries(
      ['sum', 'mean', 'max', 'min'].flatMap((name) =>
        [undefined, 0, -1, [1, 2], [1, 2, 3]].map((axis) => [
          `${name} over ${axis}`,
          [[image], (x) => tf[name](x, axis, axis === -1)],
        ]),
      ),
    ),
    'argMax and argMin': [[image], (x) => integers(x).argMax(3).add(x.argMin(-1)), false],
    'all and any': [[image], (x) => tf.stack([x.less(2).all(3), x.greater(2).any(3)], 1), false],
    cumsum: [
      [image],
      (x) =>
        x
          .cumsum(1)
          .add(x.cumsum(3, true))
          .add(x.cumsum(0, true, true)),
    ],
    softmax: [[[5, 7, 100]], (x) => x.mul(4).softmax()],
    logSoftmax: [row, (x) => x.logSoftmax()],
    logSumExp: [[image], (x) => x.logSumExp([1, 2])],
    moments: [[image], (x) => tf.moments(x, [0, 1, 2]).variance],
    norm: [[image], (x) => x.norm('euclidean', 1)],
  },
  movement: {
    reshape: [
      [image],
      (x) =>
        x.exp().reshape([5, 6, 9, 19]).tanh().reshape([-1, 19]).square().reshape([5, 2, 27, 19]),
    ],
    transpose: [[image], (x) => x.transpose([3, 0, 2, 1]).sin()],
    expandDims: [row, (x) => x.expandDims(1).clone().squeeze()],
    slice: [[image], (x) => x.slice([1, 2, 0, 3], [3, -1, 5, 11])],
    stridedSlice: [[image], (x) => tf.stridedSlice(x, [0, 8, 1, 2], [5, 0, 6, 3], [1, -3, 2, 1])],
    'stridedSlice with masks': [
      [image],
      (x) => tf.stridedSlice(x, [1, 2, 1, 2], [2, 4, 6, 3], [1, 1, 1, 1], 1, 1, 0, 0, 8),
    ],
    depthToSpace: [[[5, 3, 2, 12]], (x) => tf.depthToSpace(x, 2)],
    reverse: [[image], (x) => x.reverse([1, 3])],
    tile: [[[5, 3, 4]], (x) => x.tile([1, 2, 3])],
    broadcastTo: [[[5, 1, 4]], (x) => x.broadcastTo([5, 3, 4])],
    concat: [
      [image, [5, 9, 6, 2]],
      (a, b) => tf.concat([a.exp(), b, a.exp(), tf.concat([b.neg(), b], 3)], -1),
    ],
    stack: [[...row, ...row], (a, b) => tf.stack([a, b.square()]).mul(tf.stack([a, b], 2).sum(2))],
    unstack: [[[5, 2, 7]], (x) => tf.unstack(x, 1).reduce((a, b) => a.mul(b))],
    split: [[image], (x) => tf.split(x, [3, -1], 3)[1].mul(tf.split(x, 19, 3)[4])],
    pad: [
      [image],
      (x) =>
        x.tanh().pad(
          [
            [0, 0],
            [2, 1],
            [0, 3],
            [1, 1],
          ],
          0.5,
        ),
    ],
    mirrorPad: [
      [[5, 6, 7]],
      (x) =>
        x
          .mirrorPad(
            [
              [0, 0],
              [2, 3],
              [1, 4],
            ],
            'reflect',
          )
          .add(
            x.mirrorPad(
              [
                [0, 0],
                [4, 1],
                [5, 0],
              ],
              'symmetric',
            ),
          ),
    ],
    gather: [[[11, 19], [5]], (x, i) => x.gather(integers(i).mod(tf.scalar(11, 'int32'))), [0]],
    'gather by example': [
      [
        [5, 11, 3],
        [5, 4],
      ],
      (x, i) => tf.gather(x, integers(i).mod(tf.scalar(11, 'int32')), 1, 1),
      false,
    ],
    oneHot: [row, (x) => tf.oneHot(integers(x), 6), false],
    created: [
      row,
      (x) =>
        x
          .add(tf.range(3, 77, 2))
          .mul(tf.fill([37], 2))
          .add(tf.onesLike(x))
          .sub(tf.zerosLike(x))
          .mul(tf.tensor([1, 2, 3, 4, 5], [5, 1])),
    ],
  },
  products: {
    ...Object.fromEntries(
      [false, true].flatMap((a) =>
        [false, true].flatMap((b) =>
          [
            [13, 29, 35],
            [7, 70, 2],
          ].map(([m, k, n]) => [
            `matMul ${m}×${k}×${n} ${a} ${b}`,
            [
              [
                [5, ...(a ? [k, m] : [m, k])],
                [5, ...(b ? [n, k] : [k, n])],
              ],
              (x, y) => tf.matMul(x, y, a, b),
            ],
          ]),
        ),
      ),
    ),
    einsum: [
      [
        [5, 7, 19],
        [5, 11, 19],
      ],
      (a, b) => tf.einsum('bqd,bkd->bkq', a, b),
    ],
    'matMul of rows': [
      [
        [5, 23, 7],
        [7, 100],
      ],
      (x, w) => x.reshape([-1, 7]).matMul(w),
    ],
    'matMul with broadcasting': [
      [
        [5, 2, 3, 7],
        [2, 7, 9],
      ],
      tf.matMul,
    ],
    ...Object.fromEntries(
      [
        [image, [3, 3, 19, 24], 1, 'same'],
        [[5, 13, 10, 17], [3, 3, 17, 20], 1, 'same'],
        [image, [1, 1, 19, 1], 1, 'valid'],
        [image, [4, 3, 19, 5], [3, 2], 'same'],
        [image, [2, 1, 19, 3], 3, 'valid'],
        [[5, 33, 2, 1], [8, 3, 1, 17], [4, 1], 'same'],
      ].map(([x, w, strides, pad]) => [
        `conv2d ${w} by ${strides} ${pad}`,
        [[x, w], (a, b) => tf.conv2d(a, b, strides, pad)],
      ]),
    ),
    conv1d: [
      [
        [5, 21, 3],
        [5, 3, 9],
      ],
      (x, w) => tf.conv1d(x, w, 2, 'same'),
    ],
    conv2dTranspose: [
      [
        [5, 9, 2, 21],
        [8, 3, 1, 21],
      ],
      (x, w) => tf.conv2dTranspose(x, w, [5, 36, 2, 1], [4, 1], 'same'),
    ],
    'dilated conv2d': [
      [image, [3, 2, 19, 4]],
      (x, w) => tf.conv2d(x, w, 1, 'same', 'NHWC', [2, 3]),
      false,
    ],
    depthwise: [
      [
        [5, 21, 2, 24],
        [5, 3, 24, 1],
      ],
      (x, w) => tf.depthwiseConv2d(x, w, 1, 'same'),
    ],
    'strided depthwise with a multiplier': [
      [image, [3, 2, 19, 2]],
      (x, w) => tf.depthwiseConv2d(x, w, 2, 'same'),
    ],
    'dilated depthwise': [
      [
        [5, 21, 2, 24],
        [3, 3, 24, 1],
      ],
      (x, w) => tf.depthwiseConv2d(x, w, 1, 'same', 'NHWC', [4, 1]),
      false,
    ],
  },
  'mixed types': {
    'extremes of booleans': [
      row,
      (x) =>
        tf.stack(['max', 'min', 'argMax', 'argMin'].map((name) => x.greater(0)[name](0).toInt())),
      false,
    ],
    concat: [row, (x) => tf.concat([x, integers(x)]), false],
    einsum: [row, (x) => tf.einsum('ij,ij->i', integers(x), x), false],
  },
  pooling: {
    ...Object.fromEntries(
      ['maxPool', 'avgPool'].flatMap((name) =>
        [
          [2, 2, 'valid'],
          [2, 2, 'same'],
          [3, 2, 'same'],
          [[2, 1], [3, 1], 'valid'],
        ].map((settings) => [
          `${name} ${settings}`,
          [[image], (x) => tf[name](x.relu(), ...settings)],
        ]),
      ),
    ),
    upsample: [[image], (x) => tf.image.resizeNearestNeighbor(x, [18, 18])],
  },
};

function stepOf(cases) {
  return (_state, inputs) => ({
    output: Object.fromEntries(
      Object.entries(cases).map(([name, [, f, gradients]]) => [
        name,
        withGradients(f, inputs[name], gradients),
      ]),
    ),
  });
}

function inputsOf(cases) {
  const arrays = (name, shapes) =>
    shapes.map((shape, i) => randomArray(Random.fromSeed(1).stream(name, i), shape));
  return Object.fromEntries(
    Object.entries(cases).map(([name, [shapes]]) => [name, arrays(name, shapes)]),
  );
}

const used = new Set();
const beyondTheBinding = ['bitwiseAnd', 'integers clipped on one side'];

describe.each(Object.entries(groups))('%s', (group, cases) => {
  const casesFor = ({ backend }) =>
    Object.fromEntries(
      Object.entries(cases).filter(
        ([name]) => backend !== 'tensorflow' || !beyondTheBinding.includes(name),
      ),
    );
  const results = new Map();
  const resultOn = (options) => {
    if (!results.has(options)) {
      const step = compile(stepOf(casesFor(options)), {}, options);
      results.set(options, step.run(inputsOf(cases)));
      expect(step.backend).toBe(options.backend);
    }
    return results.get(options);
  };
  const stock = { backend: 'eager' };

  test('runs on stock TensorFlow.js', () => {
    const runKernel = vi.spyOn(tf.engine(), 'runKernel');
    resultOn(stock);
    for (const [name] of runKernel.mock.calls) used.add(name);
    runKernel.mockRestore();
    expect(Object.keys(resultOn(stock))).toEqual(Object.keys(cases).sort());
  });

  // libtensorflow takes no operands of mixed types.
  test.for(targets.filter((it) => it.options.backend !== 'tensorflow' || group !== 'mixed types'))(
    'gives the same values and gradients on $name',
    ({ options, skipReason }, { skip }) => {
      skip(skipReason !== undefined, skipReason);
      for (const name of Object.keys(casesFor(options)))
        expectClose(resultOn(options)[name], resultOn(stock)[name], name);
    },
  );
});

test('the cases above reach every operation that compiles', () => {
  expect(Object.keys(operations).filter((name) => !used.has(name))).toEqual([]);
});
