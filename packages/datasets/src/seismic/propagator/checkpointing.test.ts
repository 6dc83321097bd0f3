import fc from 'fast-check';
import { expect, test } from 'vitest';
import { movesFor, planTape } from './checkpointing.ts';

/** The fewest segments to advance over, by trying every split. */
function fewestAdvances(segments, free, known = new Map()) {
  if (segments === 1) return 0;
  if (free === 0) return (segments * (segments - 1)) / 2;
  const key = `${segments} ${free}`;
  if (!known.has(key)) {
    const costs = Array.from({ length: segments - 1 }, (_, i) => i + 1).map(
      (first) =>
        first +
        fewestAdvances(segments - first, free - 1, known) +
        fewestAdvances(first, free, known),
    );
    known.set(key, Math.min(...costs));
  }
  return known.get(key);
}

test('the moves reverse every segment from its own start, with the fewest advances', () => {
  const property = fc.property(fc.integer({ min: 1, max: 60 }), fc.nat(12), (segments, slots) => {
    const [saved, reversed] = [[], []];
    let [position, advanced] = [0, 0];
    for (const move of movesFor(segments, slots)) {
      if (move.kind === 'save') saved[move.slot] = position;
      else if (move.kind === 'restore') position = move.slot === undefined ? 0 : saved[move.slot];
      else {
        expect(position).toBe(move.from ?? move.segment);
        if (move.kind === 'reverse') reversed.push(position++);
        else [position, advanced] = [move.to, advanced + move.to - move.from];
      }
    }
    expect(reversed).toEqual([...Array(segments).keys()].reverse());
    expect(saved.length).toBeLessThanOrEqual(slots);
    expect(advanced).toBe(fewestAdvances(segments, slots));
  });
  fc.assert(property, { seed: 1 });
});

test('a plan stays within any budget that it accepts', () => {
  const sizes = fc.record({
    frames: fc.integer({ min: 1, max: 50_000 }),
    stepsInFrame: fc.integer({ min: 1, max: 16 }),
    frameBytes: fc.integer({ min: 1e3, max: 1e7 }),
    checkpointBytes: fc.integer({ min: 1e3, max: 2e7 }),
    otherBytes: fc.nat(1e8),
  });
  const property = fc.property(sizes, fc.integer({ min: 2e8, max: 2e9 }), (it, budget) => {
    const { tapeFrames, checkpoints } = planTape(it, budget);
    const bytes = it.otherBytes + tapeFrames * it.frameBytes + checkpoints * it.checkpointBytes;
    expect(tapeFrames).toBeGreaterThan(0);
    expect(bytes).toBeLessThanOrEqual(budget);
  });
  fc.assert(property, { seed: 1 });
});
