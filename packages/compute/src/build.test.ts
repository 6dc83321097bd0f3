import { Random } from '@siglab/core';
import { describe, expect, test } from 'vitest';
import { matrixProduct, noise, targets, waveStencil, worstError } from './examples.test-support.ts';
import * as compute from './index.ts';

const { buffer, build, kernel, loop, maximum, minimum, select, sum, temporary, when } = compute;

describe.for(targets)('on $name', ({ options, skipReason }) => {
  const check = (name, body) =>
    test(name, ({ skip }) => {
      skip(skipReason !== undefined, skipReason);
      body();
    });
  const run = (kernels, inputs, more = {}) => {
    const program = build(kernels, { ...options, ...more });
    for (const [target, values] of inputs) program.write(target, values);
    program.run();
    return program;
  };

  check('matrix products of random sizes agree with plain loops', () => {
    const random = Random.fromSeed(3);
    const sizes = Array.from({ length: 6 }, () =>
      [40, 90, 130].map((most) => 1 + random.integer(most)),
    );
    const jobs = [...sizes, [1, 1, 1], [1, 3000, 1], [64, 64, 64]].map((size, i) => {
      const job = matrixProduct(...size, i % 3 === 2 ? 'float64' : 'float32');
      return {
        ...job,
        left: noise(job.a.storage.size, 'a'),
        right: noise(job.b.storage.size, 'b'),
      };
    });
    const program = run(
      jobs.map((it) => it.product),
      jobs.flatMap((it) => [
        [it.a, it.left],
        [it.b, it.right],
      ]),
    );
    for (const { c, reference, left, right } of jobs) {
      const tolerance = c.storage.type === 'float64' ? 1e-12 : 1e-4;
      expect(worstError(program.read(c), reference(left, right))).toBeLessThan(tolerance);
    }
  });

  check('a stencil that updates in place agrees with plain loops over 20 steps', () => {
    const { previous, current, steps, reference } = waveStencil(23, 101, 0.2);
    const [before, now] = ['before', 'now'].map((name) => noise(27 * 105, name));
    const program = build(steps, options);
    program.write(previous, before);
    program.write(current, now);
    for (let pair = 0; pair < 10; pair++) {
      program.run();
      reference(now, before);
      reference(before, now);
    }
    expect(worstError(program.read(current), now)).toBeLessThan(2e-4);
  });

  check('loops and branches sort each row, and a value read before a store stays as it was', () => {
    const rows = buffer([37, 9], 'int32');
    const bubbleSort = kernel('sort', [37], (row) =>
      loop(8, () =>
        loop(8, (i) => {
          const [left, right] = [rows.at(row, i), rows.at(row, i.add(1))];
          when(left.greater(right), () => {
            rows.set([row, i], right);
            rows.set([row, i.add(1)], left);
          });
        }),
      ),
    );
    const values = Int32Array.from(noise(37 * 9, 'rows'), (it) => it * 1000);
    const sorted = Array.from({ length: 37 }, (_, row) => [
      ...values.slice(row * 9, row * 9 + 9).sort(),
    ]);
    expect([...run([bubbleSort], [[rows, values]]).read(rows)]).toEqual(sorted.flat());
  });

  check('a recurrence runs along one axis and in vectors along another', () => {
    const x = buffer([50, 21], 'float64');
    const runningSum = kernel('running sum', [21], (j) =>
      loop(49, (i) => {
        const total = x.at(i, j).add(x.at(i.add(1), j));
        x.set([i.add(1), j], select(total.less(0), 0, total));
      }),
    );
    const expected = Float64Array.from(noise(50 * 21, 'x'));
    const program = run([runningSum], [[x, expected]]);
    for (let at = 21; at < expected.length; at++)
      expected[at] = Math.max(0, expected[at] + expected[at - 21]);
    expect(program.read(x)).toEqual(expected);
  });

  check('reads past an edge give zero, data can be an index, and reductions nest', () => {
    const [x, picks, shifted, saddle] = [
      buffer([9, 35]),
      buffer([35], 'int32'),
      buffer([35]),
      buffer([]),
    ];
    const kernels = [
      kernel('shift', [35], (j) => shifted.set([j], x.atOrZero(picks.at(j).clamp(9), j.sub(3)))),
      kernel('saddle', [], () =>
        saddle.set(
          [],
          minimum([9], (i) => maximum([35], (j) => x.at(i, j))),
        ),
      ),
    ];
    const values = noise(9 * 35, 'x');
    const chosen = Array.from({ length: 35 }, (_, j) => (j % 13) - 2);
    const program = run(kernels, [
      [x, values],
      [picks, chosen],
    ]);
    expect([...program.read(shifted)]).toEqual(
      chosen.map((row, j) => (j < 3 ? 0 : values[Math.min(8, Math.max(0, row)) * 35 + j - 3])),
    );
    const peaks = Array.from({ length: 9 }, (_, i) =>
      Math.max(...values.slice(i * 35, i * 35 + 35)),
    );
    expect(program.read(saddle)[0]).toBe(Math.min(...peaks));
  });

  check('one kernel can hold many sums, of several lengths and kinds', () => {
    const [rows, length, count] = [3, 2000, 20];
    const [x, y] = [buffer([rows, length]), buffer([rows, count])];
    const lengthOf = (k) => length - 97 * k;
    const statistics = kernel('statistics', [rows], (row) => {
      for (let k = 0; k < count; k++) {
        const reduce = k % 2 ? maximum : sum;
        y.set(
          [row, k],
          reduce([lengthOf(k)], (i) => x.at(row, i)),
        );
      }
    });
    const values = noise(rows * length, 'x');
    const expected = Array.from({ length: rows * count }, (_, at) => {
      const terms = values.subarray(Math.floor(at / count) * length).slice(0, lengthOf(at % count));
      return at % 2 ? Math.max(...terms) : terms.reduce((a, b) => a + b);
    });
    expect(worstError(run([statistics], [[x, values]]).read(y), expected)).toBeLessThan(1e-4);
  });

  check('mathematical functions are within four units in the last place, extremes included', () => {
    const ordinary = [...noise(3000, 'x')].map((it, i) => it * 10 ** ((i % 9) - 7));
    const inputs = Float32Array.from([
      ...ordinary,
      0,
      1,
      -1,
      88.7,
      89,
      -87,
      -200,
      1e30,
      3e38,
      Infinity,
      -Infinity,
      NaN,
    ]);
    const names = ['exp', 'expm1', 'log', 'log1p', 'tanh', 'sqrt', 'floor', 'sin'];
    const [x, y] = [buffer([inputs.length]), buffer([names.length, inputs.length])];
    const all = kernel('functions', x.shape, (i) =>
      names.forEach((name, row) => y.set([row, i], compute[name](x.at(i)))),
    );
    const results = run([all], [[x, inputs]]).read(y);
    const misses = names.flatMap((name, row) =>
      [...inputs].flatMap((input, i) => {
        const [actual, expected] = [
          results[row * inputs.length + i],
          Math.fround(Math[name](input)),
        ];
        const isNear =
          Number.isFinite(expected) &&
          Math.abs(actual - expected) <= 2 ** -21 * Math.abs(expected) + 2e-38;
        return isNear || Object.is(actual, expected) ? [] : [`${name}(${input}) = ${actual}`];
      }),
    );
    expect(misses).toEqual([]);
  });

  check(
    'a batch hint and the number of threads change no meaning, and threads change no bit',
    () => {
      const [examples, length, channels] = [37, 300, 50];
      const [x, means, result] = [
        buffer([examples, length, channels]),
        temporary([channels]),
        buffer([examples]),
      ];
      const [squares, centred] = [temporary(x.shape), temporary(x.shape)];
      const kernels = [
        kernel('square', x.shape, (...at) => squares.set(at, x.at(...at).mul(x.at(...at)))),
        kernel('mean', [channels], (c) =>
          means.set(
            [c],
            sum([examples, length], (b, t) => squares.at(b, t, c)).div(examples * length),
          ),
        ),
        // Reads another example, so it must wait for the whole batch.
        kernel('centre', x.shape, (b, t, c) =>
          centred.set([b, t, c], squares.at(b.neg().add(examples - 1), t, c).sub(means.at(c))),
        ),
        kernel('peak', [examples], (b) =>
          result.set(
            [b],
            maximum([length, channels], (t, c) => centred.at(b, t, c)),
          ),
        ),
      ];
      const values = noise(x.storage.size, 'x');
      const totals = new Float64Array(channels);
      values.forEach((it, i) => (totals[i % channels] += it ** 2 / (examples * length)));
      const expected = Array.from({ length: examples }, (_, b) =>
        values
          .slice((examples - 1 - b) * length * channels)
          .slice(0, length * channels)
          .reduce((most, it, i) => Math.max(most, it ** 2 - totals[i % channels]), 0),
      );
      for (const batch of [[], [x]]) {
        const [one, two, five] = [1, 2, 5].map((threads) =>
          run(kernels, [[x, values]], { batch, threads }).read(result),
        );
        expect(worstError(one, expected)).toBeLessThan(2e-5);
        expect([two, five]).toEqual([one, one]);
      }
    },
  );

  check('a value that was read before a store keeps what it read', () => {
    const count = 67;
    const [x, choices, table] = [buffer([count, 1]), buffer([count], 'int32'), buffer([4])];
    const [doubled, looked, placed] = [buffer([count]), buffer([count]), buffer([count, 4])];
    const clear = kernel('clear', [count], (i) => {
      const total = sum([1], (k) => x.at(i, k).mul(2));
      const choice = choices.at(i).clamp(4);
      x.set([i, 0], 0);
      choices.set([i], 0);
      doubled.set([i], total);
      looked.set([i], compute.log(compute.exp(table.at(choice))));
      placed.set([i, choice], 1);
    });
    const values = Array.from({ length: count }, (_, i) => i % 4);
    const program = run(
      [clear],
      [
        [x, values],
        [choices, values],
        [table, [0, 1, 2, 3]],
      ],
    );
    expect([...program.read(doubled)]).toEqual(values.map((it) => 2 * it));
    expect(worstError(program.read(looked), values)).toBeLessThan(1e-5);
    expect([...program.read(placed)]).toEqual(values.flatMap((it) => [0, 0, 0, 0].with(it, 1)));
  });

  check('the remainder of floats is exact', () => {
    const values = Float32Array.from({ length: 21 }, (_, i) => (-3) ** i);
    const [x, y] = [buffer([21]), buffer([21])];
    const program = run([kernel('wrap', [21], (i) => y.set([i], x.at(i).mod(0.1)))], [[x, values]]);
    expect(program.read(y)).toEqual(values.map((it) => it % Math.fround(0.1)));
  });

  check('no whole divisor stops the process', () => {
    const [a, b, quotients, remainders] = [0, 1, 2, 3].map(() => buffer([3], 'int32'));
    const divide = kernel('divide', [3], (i) => {
      quotients.set([i], a.at(i).div(b.at(i)));
      remainders.set([i], a.at(i).mod(b.at(i)));
    });
    const program = run(
      [divide],
      [
        [a, [7, -(2 ** 31), -7]],
        [b, [0, -1, 2]],
      ],
    );
    expect([...program.read(quotients)]).toEqual([0, -(2 ** 31), -3]);
    expect([...program.read(remainders)]).toEqual([0, 0, -1]);
  });

  check('a kernel can read over a thousand buffers', () => {
    const [terms, total] = [Array.from({ length: 1030 }, () => buffer([])), buffer([])];
    const add = kernel('add', [], () =>
      total.set(
        [],
        terms.map((it) => it.at()).reduce((a, b) => a.add(b)),
      ),
    );
    expect([
      ...run(
        [add],
        terms.map((it) => [it, [2]]),
      ).read(total),
    ]).toEqual([2060]);
  });

  check('a job that cannot fit in memory is refused with its size', () => {
    const huge = buffer([2 ** 20, 2 ** 20]);
    const fill = kernel('fill', huge.shape, (...at) => huge.set(at, 1));
    expect(() => build([fill], options)).toThrow(/needs 4096.0 GiB of memory/);
  });
});

test('a program refuses a wrong length, a window, a temporary buffer, and use after disposal', () => {
  const [x, y] = [buffer([4]), temporary([4])];
  const program = build([kernel('copy', [4], (i) => y.set([i], x.at(i)))]);
  expect(() => program.write(x, [1, 2])).toThrow('A buffer of [4] was given 2 values.');
  expect(() => program.read(x.window([1], [2]))).toThrow(/window/);
  expect(() => program.read(y)).toThrow(/temporary/);
  program.dispose();
  expect(() => program.run()).toThrow(/disposed/);
});

test.for([0, 1.1, NaN])('%d threads are refused', (threads) => {
  expect(() => build([], { threads })).toThrow(`The number of threads is ${threads}.`);
});
