/** Vectors whose lanes are not neighbours in memory, made from whole ones by moving lanes. */
import type { Storage } from '../language/buffer.ts';
import type { Expr } from '../language/expression.ts';
import { strideAlong } from '../language/indexing.ts';
import type { Value } from './notation.ts';

/** Gives a vector of chosen lanes, which count through the first operand and then the second. */
export type Shuffle = (first: Value, second: Value, lanes: number[]) => Value;

const lanesOf = ({ width }: Value) => Array.from({ length: width }, (_, lane) => lane);

export const reversed = (vector: Value, shuffle: Shuffle) =>
  shuffle(vector, vector, lanesOf(vector).reverse());

/**
 * Lanes that run backwards, or that stride across aligned groups; nothing for any others. `load`
 * gives the whole vector that starts at an offset.
 */
export function shuffledLoad(
  { size }: Storage,
  [offset, lane]: [Expr, Expr],
  load: (start: Expr) => Value,
  shuffle: Shuffle,
): Value | undefined {
  const [stride, width] = [strideAlong(offset, lane), lane.extent];
  if (stride !== -1 && !(stride > 1)) return undefined;
  const first = offset.sub(lane.mul(stride));
  if (stride === -1) return reversed(load(first.add(1 - width)), shuffle);

  // A whole group is inside the storage if any of it is.
  const group = Math.min(stride, width);
  const isAligned = [stride, width, size].every((count) => count % group === 0);
  const place = isAligned ? first.mod(group).value : undefined;
  if (place === undefined) return undefined;
  // Every `step`th element of the groups laid end to end. Neighbouring loads share most steps.
  const unzipped = (start: number, step: number): Value => {
    if (step === 1) return load(first.add((start / group) * stride - place));
    const parity = Math.floor((2 * start) / step) % 2;
    const [low, high] = [0, width].map((by) =>
      unzipped(start + ((by - parity) * step) / 2, step / 2),
    );
    const picks = lanesOf(low).map((i) => 2 * i + parity);
    return shuffle(low, high, picks);
  };
  return unzipped(place, group);
}
