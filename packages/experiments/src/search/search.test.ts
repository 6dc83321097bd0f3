import { summarise } from '@siglab/statistics';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { planSearch, runSearch, searchSchema } from './search.ts';

async function run(options, lossOf) {
  const rounds = [];
  const rungs = await runSearch(searchSchema.parse(options), async (round) => {
    rounds.push(round);
    return round.map(({ point, budget }) => lossOf(point, budget));
  });
  return { rounds, rungs, points: rounds.flat().map(({ point }) => point) };
}

const space = { x: '-1..1', rate: '1e-5..1:log', depth: '1..9:int', kind: 'a,b,c' };
const bowl = ({ x, rate, depth, kind }) =>
  (x - 0.3) ** 2 +
  (Math.log10(rate) + 3) ** 2 / 9 +
  (depth - 7) ** 2 / 30 +
  (kind === 'b' ? 0 : 0.3);

test('proposals depend only on the seed and on earlier rounds', async () => {
  const { rounds } = await run({ space, points: 22 }, bowl);
  expect(rounds.map(({ length }) => length)).toEqual([4, 4, 4, 4, 4, 2]);

  const reordered = Object.fromEntries(Object.entries(space).reverse());
  const longer = await run({ space: reordered, points: 40 }, bowl);
  expect(longer.rounds.flat().slice(0, 22)).toEqual(rounds.flat());

  let calls = 0;
  const upset = await run({ space, points: 22 }, (point) => (++calls > 12 ? -1 : 1) * bowl(point));
  expect(upset.rounds.slice(0, 4)).toEqual(rounds.slice(0, 4));
  expect(upset.rounds[4]).not.toEqual(rounds[4]);
  expect((await run({ space, points: 22, seed: 1 }, bowl)).rounds[0]).not.toEqual(rounds[0]);
});

test('TPE gets far closer than quasi-random points', async () => {
  const meanBest = async (method) => {
    const searches = [0, 1, 2, 3, 4].map((seed) => run({ space, method, points: 60, seed }, bowl));
    return summarise((await Promise.all(searches)).map(({ rungs }) => rungs[0][0].loss)).mean;
  };
  expect(await meanBest('tpe')).toBeLessThan((await meanBest('quasi-random')) / 3);
});

test('failures rank last, and TPE learns to avoid them', async () => {
  const lossOf = ({ x }) => (x > 0 ? [NaN, Infinity, -Infinity][Math.floor(3 * x)] : 1);
  const { rungs, points } = await run({ space: { x: '-1..0.9', y: '0..1' }, points: 48 }, lossOf);
  const losses = rungs[0].map(({ loss }) => loss);
  expect(losses.lastIndexOf(1) + 1).toBe(losses.findIndex((loss) => loss !== 1));
  expect(points.slice(8).filter(({ x }) => x > 0).length).toBeLessThan(8);
});

test('quasi-random points cover each scale evenly', async () => {
  const options = {
    space: { a: '1e-8..1:log', b: '1..9:int' },
    method: 'quasi-random',
    points: 72,
  };
  const { points, rounds } = await run(options, () => 0);
  expect(rounds).toHaveLength(1);
  expect(new Set(points.map(({ a, b }) => `${Math.floor(Math.log10(a))} ${b}`)).size).toBe(72);
});

test('points are distinct, inside the space, and as many as planned', async () => {
  const dimension = fc.constantFrom(
    ...[
      '7,8',
      '3',
      '-2..1:int',
      '1..5:int:log',
      '-1e-9..1e-9',
      '0.99..0.9999:log',
      '1e-90..1e15:log',
    ],
  );
  const options = fc.record({
    space: fc.dictionary(fc.constantFrom('a', 'b', 'c'), dimension, { minKeys: 1 }),
    method: fc.constantFrom('tpe', 'quasi-random'),
    points: fc.integer({ min: 1, max: 40 }),
    roundSize: fc.integer({ min: 1, max: 9 }),
    seed: fc.nat(),
  });
  const property = fc.asyncProperty(options, async (options) => {
    const search = searchSchema.parse(options);
    const { points } = await run(options, ({ a }) => a);
    expect(points).toHaveLength(planSearch(search)[0].points);
    expect(new Set(points.map((point) => JSON.stringify(point))).size).toBe(points.length);
    for (const [key, { choices, low, high, integer }] of Object.entries(search.space)) {
      const fits = (value) =>
        choices?.includes(value) ??
        (value >= low && value <= high && (!integer || value % 1 === 0));
      expect(points.filter((point) => !fits(point[key]))).toEqual([]);
    }
  });
  await fc.assert(property, { seed: 1 });
});

test('a small space is searched once through, and an empty one is refused', async () => {
  const { points } = await run(
    { space: { a: 'x,y', b: '1..6:int:log' }, points: 99 },
    ({ b }) => b,
  );
  expect(points).toHaveLength(12);
  expect(() => planSearch(searchSchema.parse({ space: {} }))).toThrow(/nothing to search/);
});

test.each([
  [27, 100, 2700, '27×100 9×300 3×900 1×2700'],
  [32, 100, 1000, '32×100 11×300 4×1000'],
  [4, 1, 1000, '4×1 2×3 1×1000'],
  [9, 90, 100, '9×90 3×100'],
  [1, 1, 100, '1×100'],
])('%d points from a budget of %d to %d go %s', (points, minBudget, maxBudget, plan) => {
  const rungs = planSearch(
    searchSchema.parse({ space, points, halving: { minBudget, maxBudget } }),
  );
  expect(rungs.map(({ points, budget }) => `${points}×${budget}`).join(' ')).toBe(plan);
});

test('halving promotes the best on each budget, the earlier of equals, and no failure', async () => {
  const options = {
    space: { x: '0..8:int' },
    method: 'grid',
    halving: { minBudget: 1, maxBudget: 9 },
  };
  const losses = { 1: [5, NaN, 2, 9, 2, 0, 2, 7, 8], 3: { 5: 4, 2: 3, 4: 1 }, 9: { 4: 6 } };
  const { rounds, rungs } = await run(options, ({ x }, budget) => losses[budget][x]);
  expect(rounds.slice(1).map((round) => round.map(({ index }) => index))).toEqual([[5, 2, 4], [4]]);
  expect(rungs.at(-1)).toEqual([{ index: 4, point: { x: 4 }, budget: 9, loss: 6 }]);

  const doomed = await run(options, ({ x }, budget) => (x === 3 && budget === 1 ? 0 : NaN));
  expect(doomed.rounds.map(({ length }) => length)).toEqual([9, 1]);
});
