import { fieldOf, mapped } from '@siglab/datasets';
import { snrDb } from '@siglab/losses';
import { expect, test } from 'vitest';
import { guidedSchema } from '../../knowledge/index.ts';
import { untrackedContext } from '../../training/index.ts';
import { separateByNetwork, shareRemainder } from './separation.ts';

/** A dipping event, with its own strength in each of two components. */
function event(time, dip, strengths) {
  const { values } = fieldOf([16, 48], (trace, at) => {
    const late = at - time - dip * (trace % 8);
    return 1e-9 * strengths[trace >> 3] * Math.cos(late) * Math.exp(-(late ** 2) / 8);
  });
  return { shape: [2, 8, 48], values };
}

const [p, s] = [event(8, 0.5, [0.3, 1]), event(30, 1, [-0.6, 0.2])];
const gather = mapped(p, (value, at) => value + s.values[at]);

test('the remainder mends knowledge of the wrong strength', () => {
  const known = { p: mapped(p, (it) => 0.5 * it), s: mapped(s, (it) => 1.5 * it) };
  const found = shareRemainder(gather, known, 1 / 6);
  expect(snrDb(found.p.values, p.values)).toBeGreaterThan(40);
  expect(snrDb(found.s.values, s.values)).toBeGreaterThan(40);
});

test("the network's branches take the waves that they are guided to", async () => {
  const settings = guidedSchema.parse({ channels: [8], training: { steps: 400, batch: 1 } });
  const found = await separateByNetwork(
    gather,
    { p, s },
    settings,
    untrackedContext({ threads: 1 }),
  );
  expect(snrDb(found.p.values, p.values)).toBeGreaterThan(10);
  expect(snrDb(found.s.values, s.values)).toBeGreaterThan(10);
});
