import { tf } from '@siglab/nn';
import type { PairwiseLoss } from './per-example.ts';

/** Each example's mean loss, under whichever pairing of estimates with targets suits it best. */
export function permutationInvariant(loss: PairwiseLoss) {
  return (estimates: tf.Tensor[], targets: tf.Tensor[]): tf.Tensor => {
    const pairs = targets.map((target) => estimates.map((estimate) => loss(estimate, target)));
    return permutations([...estimates.keys()])
      .map((order) => tf.addN(order.map((estimate, target) => pairs[target][estimate])))
      .reduce((least, total) => tf.minimum(least, total))
      .div(targets.length);
  };
}

export function permutations<Item>(items: readonly Item[]): Item[][] {
  if (items.length === 0) return [[]];
  return items.flatMap((first, at) =>
    permutations(items.toSpliced(at, 1)).map((rest) => [first, ...rest]),
  );
}
