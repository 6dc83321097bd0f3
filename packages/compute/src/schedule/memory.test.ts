import fc from 'fast-check';
import { expect, test } from 'vitest';
import { planMemory } from './memory.ts';

test('storages that are alive together never overlap', () => {
  const storage = fc.record({
    type: fc.constant('float32'),
    size: fc.integer({ min: 1, max: 900 }),
    temporary: fc.boolean(),
  });
  const uses = fc.array(fc.array(fc.nat(11), { maxLength: 3 }), { maxLength: 30 });
  const property = fc.property(
    fc.array(storage, { minLength: 12, maxLength: 12 }),
    uses,
    (all, numbers) => {
      const moments = numbers.map((used) => used.map((i) => all[i]));
      const { offsetOf, bytes } = planMemory(moments);
      moments.forEach((_, now) => {
        const [past, future] = [moments.slice(0, now + 1).flat(), moments.slice(now).flat()];
        const alive = all.filter((it) =>
          it.temporary ? past.includes(it) && future.includes(it) : moments.flat().includes(it),
        );
        const edges = alive
          .sort((a, b) => offsetOf(a) - offsetOf(b))
          .flatMap((it) => [offsetOf(it), offsetOf(it) + 4 * it.size]);
        expect([...edges, bytes]).toEqual([...edges, bytes].sort((a, b) => a - b));
      });
    },
  );
  fc.assert(property, { seed: 4 });
});

test('a long chain of temporaries needs room for only two', () => {
  const chain = Array.from({ length: 50 }, () => ({
    type: 'float32',
    size: 1000,
    temporary: true,
  }));
  expect(planMemory(chain.slice(1).map((it, i) => [chain[i], it])).bytes).toBeLessThan(8500);
});
