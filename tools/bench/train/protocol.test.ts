import { expect, test } from 'vitest';
import { assertSameLosses } from './protocol.ts';

const check = (theirs) => () => assertSameLosses([20, -10], theirs, 'PyTorch');

test('rounding passes, and a loss that differs or is missing fails', () => {
  expect(check([20.0001, -10.0001])).not.toThrow();
  expect(check([20, -10.1])).toThrow(/PyTorch is not training the same network/);
  expect(check([20, NaN])).toThrow();
  expect(check([20])).toThrow();
});
