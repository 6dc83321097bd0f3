import fc from 'fast-check';
import { expect, test } from 'vitest';
import { packed, unpacked } from './packing.ts';

test('packing loses nothing of any trial', () => {
  const some = (item) => fc.array(item, { minLength: 1, maxLength: 3 });
  const group = (item) => fc.dictionary(fc.constantFrom('a', 'b'), item, { noNullPrototype: true });
  const leaf = fc.constantFrom(1, 2, null, [1], 'a');
  const config = group(fc.oneof(leaf, group(fc.oneof(leaf, group(leaf)))));
  const record = (fields) => fc.record(fields, { noNullPrototype: true });
  const rows = some(record({ trials: some(record({ seed: fc.nat(2), config })) }));
  const property = fc.property(some(record({ rows })), (tables) => {
    expect(unpacked(JSON.parse(JSON.stringify(packed({ tables })))).tables).toEqual(tables);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
