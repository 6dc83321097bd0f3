import type { Values } from '@siglab/compute';

export function meanOf(values: Values): number {
  let total = 0;
  for (let n = 0; n < values.length; n++) total += values[n];
  return total / values.length;
}

/** The greatest magnitude among every `stride`th value. NaN if any of those is. */
export function peakOf(values: Float32Array, stride = 1): number {
  let peak = 0;
  for (let n = 0; n < values.length; n += stride) peak = Math.max(peak, Math.abs(values[n]));
  return peak;
}

/** Four sums run side by side, so that none waits for the last. */
export function dot(a: Values, b: Values): number {
  let first = 0;
  let second = 0;
  let third = 0;
  let fourth = 0;
  let at = 0;
  for (; at < a.length - 3; at += 4) {
    first += a[at] * b[at];
    second += a[at + 1] * b[at + 1];
    third += a[at + 2] * b[at + 2];
    fourth += a[at + 3] * b[at + 3];
  }
  for (; at < a.length; at++) first += a[at] * b[at];
  return first + second + third + fourth;
}

export const energyOf = (values: Values) => dot(values, values);

/** The upper one, of an even number. */
export function medianOf(values: ArrayLike<number>): number {
  return ranked(new Float64Array(values), values.length >> 1);
}

/** What sorting would put at this place, by Hoare's selection. It reorders the values. */
export function ranked(values: Float64Array, place: number): number {
  let low = 0;
  let high = values.length;
  // What is left is sorted, so ties and unlucky pivots cost no more than that.
  for (let round = 0; round < 32 && high - low > 4; round++) {
    const pivot = values[(low + high) >> 1];
    let split = low;
    for (let at = low; at < high; at++) {
      const value = values[at];
      values[at] = values[split];
      values[split] = value;
      split += Number(value < pivot);
    }
    if (place < split) high = split;
    else low = split;
  }
  return values.subarray(low, high).sort()[place - low];
}
