/**
 * Holm's correction, in the order given. Calling those under a level significant makes any false
 * call at all no likelier than that level, however the tests depend on each other.
 */
export function holm(pValues: readonly number[]): number[] {
  const ascending = [...pValues.keys()].sort((a, b) => pValues[a] - pValues[b]);
  const corrected = [...pValues];
  let largest = 0;
  for (const [rank, index] of ascending.entries()) {
    largest = Math.max(largest, pValues[index] * (pValues.length - rank));
    corrected[index] = Math.min(largest, 1);
  }
  return corrected;
}
