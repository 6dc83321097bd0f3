import { userFolder } from '../own-studies/toy.test-support.ts';
import { toDocument } from '@siglab/reports';
import { expect, test, vi } from 'vitest';
import { ablate } from '../campaigns.ts';
import { gateResults } from './checks.ts';

test("a row's name cannot start a line of the gate's log", async () => {
  const { file, write, editModel } = userFolder();
  const variants = { 'x\n::error::\x1b[2J': { level: 2 } };
  const results = write('r.json', JSON.stringify(toDocument(await ablate(file, { variants }))));
  editModel({ gain: 5 });
  vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  await expect(gateResults({ results: [results] })).rejects.toThrow('x\\n::error::\\x1b[2J, score');
});
