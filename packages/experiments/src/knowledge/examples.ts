import { BadInputError, type NdArray, type Random, zeros } from '@siglab/core';
import { stacked } from '@siglab/datasets';
import type { Knowledge } from '@siglab/losses';
import type { TrainingContext } from '../training/index.ts';

export type Signal = NdArray<Float32Array>;

/** A mixture and the signals that are known of it, all [height, width, components]. */
export interface Example {
  mixture: Signal;
  known: Signal[];
}

/** Applies R(X), and leaves out the mixtures of which nothing is known. */
export async function examplesOf(
  mixtures: Signal[],
  knowledge: Pick<Knowledge, 'represent'>,
  context: TrainingContext,
): Promise<Example[]> {
  const examples = [];
  for (const [at, mixture] of mixtures.entries()) {
    const known = knowledge.represent ? knowledge.represent(mixture) : [];
    const unlike = known?.find(({ shape }) => shape.join() !== mixture.shape.join());
    if (unlike) {
      throw new BadInputError(
        `A known signal has the shape [${unlike.shape.join(', ')}], but its mixture has ` +
          `[${mixture.shape.join(', ')}]. Give them the same shape.`,
      );
    }
    if (known) examples.push({ mixture, known });
    await context.progress('representing knowledge', at + 1, mixtures.length);
  }
  return examples;
}

export function mapExample({ mixture, known }: Example, change: (signal: Signal) => Signal) {
  return { mixture: change(mixture), known: known.map(change) };
}

/** The same random window of each of an example's signals. */
export function patchOf(example: Example, largest: readonly number[], random: Random): Example {
  const [height, width, components] = example.mixture.shape;
  const [rows, columns] = [Math.min(largest[0], height), Math.min(largest[1], width)];
  const [top, left] = [random.integer(height - rows + 1), random.integer(width - columns + 1)];
  return mapExample(example, ({ values }) => {
    const patch = zeros([rows, columns, components]);
    const line = columns * components;
    for (let row = 0; row < rows; row++) {
      const first = ((top + row) * width + left) * components;
      patch.values.set(values.subarray(first, first + line), row * line);
    }
    return patch;
  });
}

export function batchOf(examples: Example[]) {
  return {
    mixtures: stacked(examples.map(({ mixture }) => mixture)),
    known: examples[0].known.map((_, i) => stacked(examples.map(({ known }) => known[i]))),
  };
}
