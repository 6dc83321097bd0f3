import { expect, test } from 'vitest';
import { buffer, exp, kernel, maximum, sum } from '../index.ts';
import { emitBody } from './c.ts';

test('a reduction that does not change inside another one runs before it, and not in it', () => {
  const [x, y] = [buffer([100]), buffer([])];
  const { body } = kernel('weights', [], () => {
    const peak = maximum([100], (i) => x.at(i));
    y.set(
      [],
      sum([100], (i) => exp(x.at(i).sub(peak))),
    );
  });
  const lines = emitBody(body, {
    names: new Map([
      [x.storage, 'x'],
      [y.storage, 'y'],
    ]),
  });
  const indents = lines.map((line) => line.indexOf('for (')).filter((it) => it >= 0);
  expect(indents).toEqual([2, 2]);
});
