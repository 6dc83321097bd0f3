/** Nothing has checked the types of a user's network, and a wrong shape may broadcast in silence. */
import { BadInputError } from '@siglab/core';
import { type Model, tf } from '@siglab/nn';

/** Refuses what is not a tensor of this shape, or a list of tensors of these shapes. */
export function checkOutput(name: string, output: unknown, shapes: number[] | number[][]): void {
  const [given, wanted] = [shapesOf(output), shapes].map((it) => JSON.stringify(it));
  if (given === wanted) return;
  throw new BadInputError(
    `The network's ${name} must have the shape ${wanted}, not ${given ?? 'none'}. ` +
      'docs/own-study.md lists what each part takes and gives.',
  );
}

/** The same separator, held to two outputs of the mixture's shape. */
export function intoTwo<Signal extends tf.Tensor>(
  network: Model<Signal, Signal[]>,
): typeof network {
  return (scope, mixture) => {
    const sources = network(scope, mixture);
    checkOutput('list of sources', sources, [mixture.shape, mixture.shape]);
    return sources;
  };
}

function shapesOf(output: unknown): unknown {
  if (output instanceof tf.Tensor) return output.shape;
  return Array.isArray(output) ? output.map(shapesOf) : undefined;
}
