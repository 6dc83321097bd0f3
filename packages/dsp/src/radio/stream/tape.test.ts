import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Tape } from './tape.ts';

test('what was read stays true while the tape moves on and forgets', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(40)), fc.integer({ min: 1, max: 30 }), (lengths, hop) => {
      let next = 0;
      const tape = new Tape(lengths.map((it) => new Float32Array(2 * it).map(() => next++)));
      const reads = [];
      for (let from = 0; tape.reach(from + 1) > from; from += hop) {
        reads.push(tape.read({ from, to: from + 2 * hop }));
        tape.forget(from);
      }
      expect(reads).toHaveLength(Math.ceil(next / 2 / hop));
      reads.forEach(({ start, values }, at) => {
        const length = Math.min(4 * hop, next - 2 * at * hop);
        expect([start, ...values]).toEqual([
          at * hop,
          ...Array.from({ length }, (_, n) => 2 * at * hop + n),
        ]);
      });
    }),
    { seed: 1, numRuns: 40 },
  );
});
