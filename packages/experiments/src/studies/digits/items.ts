import type { DigitData, DigitSplits } from '@siglab/datasets';
import type { Item, ItemSplit } from '../../study.ts';

const uses = ['exemplars', 'training', 'validation', 'test'] as const;

/** Every image, labelled with which of the two digits it is. */
export function digitItems({ splits }: DigitData) {
  return splits.flatMap((split, label) =>
    uses.flatMap((use) => split[use].map((image) => ({ image, label, use, test: use === 'test' }))),
  ) satisfies Item[];
}

/** Each image that may be learnt from keeps its use, and the held-out ones become the test. */
export function withItems(data: DigitData, { training, scored }: ItemSplit): DigitData {
  const items = digitItems(data);
  const splitOf = (digit: number): DigitSplits => {
    const images = (places: number[], wanted?: string) =>
      places
        .map((at) => items[at])
        .filter(({ label, use }) => label === digit && use === (wanted ?? use))
        .map(({ image }) => image);
    return {
      exemplars: images(training, 'exemplars'),
      training: images(training, 'training'),
      validation: images(training, 'validation'),
      test: images(scored),
    };
  };
  return { ...data, splits: data.splits.map((_, digit) => splitOf(digit)) };
}
