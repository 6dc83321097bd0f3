import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Detuner } from './rebuild.ts';
import { flawless, joined, tuned } from './tuner.ts';

const tone = (samples, cycles) =>
  new Float32Array(2 * samples).map((_, at) =>
    (at & 1 ? Math.sin : Math.cos)(2 * Math.PI * cycles * (at >> 1)),
  );

function worstInside(values, expected, margin) {
  const inner = values.subarray(2 * margin, -2 * margin);
  return inner.reduce(
    (worst, it, at) => Math.max(worst, Math.abs(it - expected[at + 2 * margin])),
    0,
  );
}

test('a tone is tuned to where it should be and back again, however it is cut into blocks', () => {
  const fraction = (min, max) => fc.double({ min, max, noNaN: true });
  fc.assert(
    fc.property(
      fraction(-0.5, 0.5),
      fraction(1, 12),
      fraction(-0.35, 0.35),
      fc.nat(1500),
      (centre, step, offset, cut) => {
        const capture = tone(1500, centre + offset / step);
        const tuning = { ...flawless, centre, step };
        const baseband = joined(
          [...tuned([capture.subarray(0, 2 * cut), capture.subarray(2 * cut)], tuning)],
          Float32Array,
        );
        expect(worstInside(baseband, tone(1500, offset), 12)).toBeLessThan(0.003);

        const blocks = [];
        const detuner = new Detuner(tuning, 1500, (block) => blocks.push(block));
        detuner.push(baseband);
        detuner.pause();
        const back = joined(blocks, Float32Array);
        expect(back).toHaveLength(capture.length);
        expect(worstInside(back, capture, 300)).toBeLessThan(0.006);
      },
    ),
    { seed: 1, numRuns: 15 },
  );
});
