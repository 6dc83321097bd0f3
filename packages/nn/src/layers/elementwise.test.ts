import { expect, test } from 'vitest';
import { tf, withoutGradient } from '../index.ts';

test('withoutGradient keeps the value and counts it as a constant', () => {
  const { value, grad } = tf.valueAndGrad((x) => x.mul(withoutGradient(x)))(tf.scalar(3));
  expect([value.arraySync(), grad.arraySync()]).toEqual([9, 3]);
});
