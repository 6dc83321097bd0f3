import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Random } from './random.ts';

const draw = (count, next) => Array.from({ length: count }, next);
const mean = (values) => values.reduce((a, b) => a + b) / values.length;

test('a named stream ignores what its parent has drawn', () => {
  const used = Random.fromSeed(3);
  used.normal();
  expect(used.stream('noise', 1).uniform()).toBe(Random.fromSeed(3).stream('noise', 1).uniform());
});

test('seeds and names that print alike give different streams', () => {
  const root = Random.fromSeed(1);
  const streams = [root, root.stream(1), root.stream('1'), root.stream(1, 1), Random.fromSeed(11)];
  expect(new Set(streams.map((stream) => stream.uniform())).size).toBe(streams.length);
});

test('normal draws have the moments of a Gaussian and no serial correlation', () => {
  const random = Random.fromSeed(0);
  const values = draw(200_000, () => random.normal());
  expect(mean(values)).toBeCloseTo(0, 2);
  expect(mean(values.map((x) => x ** 2))).toBeCloseTo(1, 1);
  expect(mean(values.map((x) => x ** 4))).toBeCloseTo(3, 1);
  expect(Math.abs(mean(values.slice(1).map((x, i) => x * values[i])))).toBeLessThan(0.01);
});

test('a shuffle keeps every item', () => {
  const property = fc.property(fc.nat(), fc.array(fc.integer()), (seed, items) => {
    expect(Random.fromSeed(seed).shuffled(items).sort()).toEqual([...items].sort());
  });
  fc.assert(property, { seed: 1 });
});

test('a shuffle gives each order equally often', () => {
  const random = Random.fromSeed(5);
  const counts = new Map();
  for (const order of draw(12_000, () => random.shuffled([0, 1, 2]).join())) {
    counts.set(order, (counts.get(order) ?? 0) + 1);
  }
  expect(counts.size).toBe(6);
  for (const count of counts.values()) expect(Math.abs(count - 2000)).toBeLessThan(160);
});
