import fc from 'fast-check';
import { expect, test } from 'vitest';
import { codeBlock } from './text.ts';

test('a description keeps every visible character, and no line leaves the block', () => {
  const piece = fc.oneof(fc.string({ size: 'medium' }), fc.constantFrom('\n', '\r', '```', '  '));
  const property = fc.property(fc.array(piece), (pieces) => {
    const block = codeBlock(pieces.join(''));
    expect(block.replace(/\s/g, '')).toBe(pieces.join('').replace(/\s/g, ''));
    expect(block).not.toMatch(/^(?! {4})/m);
  });
  fc.assert(property, { seed: 1 });
});

test("prose is wrapped, and a table's row is not", () => {
  const row = Array(20).fill('cell').join('   ');
  const lines = codeBlock(`${row}\n${'word '.repeat(30)}`).split('\n');
  expect(lines.map((line) => line.trim().split(/ +/).length)).toEqual([20, 17, 13]);
});
