export interface Levels {
  /** Over all channels; of the magnitude, for complex samples. */
  readonly rms: number;
  /** These three take I and Q together. */
  readonly minimum: number;
  readonly maximum: number;
  readonly mean: number;
  /** How many numbers are NaN or infinite. The other figures leave them out. */
  readonly notFinite: number;
}

/** One pass over a stream of numbers. */
export function levelsOf(blocks: Iterable<ArrayLike<number>>, complex = false): Levels {
  const total = { count: 0, notFinite: 0, sum: 0, squares: 0 };
  let [minimum, maximum] = [Infinity, -Infinity];
  for (const block of blocks) {
    const part = levelsOfBlock(block);
    total.count += block.length - part.notFinite;
    total.notFinite += part.notFinite;
    total.sum += part.sum;
    total.squares += part.squares;
    minimum = Math.min(minimum, part.minimum);
    maximum = Math.max(maximum, part.maximum);
  }
  const { count, notFinite, sum, squares } = total;
  const rms = Math.sqrt(((complex ? 2 : 1) * squares) / count);
  return { rms, minimum, maximum, mean: sum / count, notFinite };
}

function levelsOfBlock(values: ArrayLike<number>) {
  let sum = 0;
  let squares = 0;
  let notFinite = 0;
  let minimum = Infinity;
  let maximum = -Infinity;
  for (let at = 0; at < values.length; at++) {
    const value = values[at];
    if (!Number.isFinite(value)) {
      notFinite++;
      continue;
    }
    sum += value;
    squares += value * value;
    if (value < minimum) minimum = value;
    if (value > maximum) maximum = value;
  }
  return { sum, squares, notFinite, minimum, maximum };
}
