import { userFolder } from '../own-studies/toy.test-support.ts';
import { toDocument } from '@siglab/reports';
import { RunStore } from '@siglab/tracking';
import { expect, test, vi } from 'vitest';
import { ablate } from '../campaigns.ts';
import { gateResults } from './checks.ts';
import { commandLineOf } from './commands.ts';

test.for([
  ['run radio --set network.channels=0', /network\.channels = 0/],
  ['reproduce --set training.batch=1e9', /training\.batch = 1000000000/],
  ['reproduce radio --set method=mixture', /row "paper"/],
  ['separate digits absent.png --out parts', /Cannot read absent\.png/],
  ['reproduce raido', /no study "raido"/],
  ['run radio --config absent.yaml', /Cannot read absent\.yaml/],
  ['run radio --seed 3 --seed 1', /--seed is given more than once/],
  ['sweep radio --over training.steps=1..1000 training.batch=1..1000 --sampler grid', /limit/],
  ['run', /needs the name of a study/],
  ['data fetch mnsit', /no data set "mnsit"/],
  ['report results/radio.json', /drawn from stored runs/],
])('%s is bad input, and starts no run', async ([line, message]) => {
  const running = async () => commandLineOf(line.split(' ')).parseAsync();
  await expect(running()).rejects.toMatchObject({
    name: 'BadInputError',
    message: expect.stringMatching(message),
  });
  expect([...new RunStore().runs()]).toEqual([]);
});

test("a row's name cannot start a line of the gate's log", async () => {
  const { file, write, editModel } = userFolder();
  const variants = { 'x\n::error::\x1b[2J': { level: 2 } };
  const results = write('r.json', JSON.stringify(toDocument(await ablate(file, { variants }))));
  editModel({ gain: 5 });
  vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  await expect(gateResults({ results: [results] })).rejects.toThrow('x\\n::error::\\x1b[2J, score');
});
