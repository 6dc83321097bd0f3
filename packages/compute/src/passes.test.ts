import { expect, test } from 'vitest';
import { buffer, build, kernel, sum, workDone } from './index.ts';

/** Each walker adds a table's entries to the places that its own route names, one for each tick. */
function walkers(count, places, ticks) {
  const [clock, route] = [buffer([count], 'int32'), buffer([count, ticks], 'int32')];
  const visits = buffer([count, places]);
  const passes = {
    walk: [
      kernel('visit', [count], (w) => {
        const place = route.at(w, clock.at(w).clamp(ticks)).clamp(places);
        visits.set([w, place], visits.at(w, place).add(1));
      }),
      kernel('decay', [count, places], (w, i) => visits.set([w, i], visits.at(w, i).mul(0.5))),
      kernel('tick', [count], (w) => clock.set([w], clock.at(w).add(1))),
    ],
    rewind: [kernel('rewind', [count], (w) => clock.set([w], 0))],
  };
  return { passes, clock, route, visits };
}

test.for([false, true])('passes repeat and share their buffers (as a batch: %s)', (isBatch) => {
  const [count, places, ticks] = [3, 40_000, 9];
  const { passes, clock, route, visits } = walkers(count, places, ticks);
  const program = build(passes, { threads: 2, batch: isBatch ? [clock, route, visits] : [] });
  const steps = Array.from({ length: count * ticks }, (_, i) => (i * 7919) % places);
  program.write(route, steps);
  program.run(ticks);
  program.run(1, 'rewind');
  program.run(2, 'walk');

  const expected = new Float32Array(count * places);
  const order = [...Array(ticks).keys(), 0, 1];
  for (let w = 0; w < count; w++)
    order.forEach(
      (t, i) => (expected[w * places + steps[w * ticks + t]] += 2 ** (i - order.length)),
    );
  expect(program.read(visits).filter((it, i) => it !== expected[i])).toHaveLength(0);
  expect([...program.read(clock)]).toEqual([2, 2, 2]);
  expect(() => program.run(1, 'fly')).toThrow('no pass named "fly"');
  expect(() => program.run(-1)).toThrow('cannot run -1 times');
  expect(() => build(passes, { device: 'eager' })).toThrow('"eager". Use native, portable, cuda');
});

test('a matrix product counts as two operations for each term', () => {
  const [a, b, c] = [buffer([3, 50]), buffer([50, 7]), buffer([3, 7])];
  const product = kernel('product', [3, 7], (i, j) =>
    c.set(
      [i, j],
      sum([50], (k) => a.at(i, k).mul(b.at(k, j))),
    ),
  );
  const before = workDone.operations;
  build([product]).run(4);
  expect(workDone.operations - before).toBe(4 * 2 * 3 * 50 * 7);
});
