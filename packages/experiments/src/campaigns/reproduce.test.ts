import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { BadInputError } from '@siglab/core';
import { RunStore } from '@siglab/tracking';
import { beforeEach, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { runTrial } from '../run-study.ts';
import { vsp } from '../studies/vsp/index.ts';
import { planCampaign, runCampaign } from './index.ts';

const digit = z.int().max(9).default(0);
const toy = {
  name: 'toy',
  title: 'A toy',
  config: z.object({ method: digit, pair: digit, steps: digit, width: digit }),
  profiles: { quick: { seeds: 2, settings: { steps: 1, width: 1 } }, standard: { seeds: 3 } },
  metrics: { score: { label: 'Score', better: 'higher' } },
  data: () => ({ name: 'generated', digest: 'd', images: [1, 2, 3] }),
  trial: async (config, { random }) => ({ score: config.method + random.stream('a').uniform() }),
  tables: {
    first: {
      title: 'First',
      settings: { pair: 5 },
      rows: {
        plain: { settings: { method: 1 } },
        long: { settings: { method: 2 }, profiles: { quick: { steps: 7 } }, note: 'supervised' },
      },
    },
    second: { title: 'Second', rows: { plain: { settings: { method: 1 } } } },
  },
};

let store;
beforeEach(() => {
  store = new RunStore(mkdtempSync(join(process.env.SIGLAB_HOME, 'store-')));
});
const runTables = async (studies, options) =>
  runCampaign(await planCampaign('reproduce', studies, options), options);
const runsOf = ({ tables }) =>
  tables[0].rows.map(({ trials }) => trials.map(({ runId }) => store.read(runId)));

test('a config is the profile, the table, the row and its profile, and then the user', async () => {
  const [plain, long] = runsOf(await runTables([toy], { store }));
  expect(plain.map(({ seed }) => seed)).toEqual([0, 1]);
  expect(plain[0].config).toEqual({ method: 1, pair: 5, steps: 1, width: 1 });
  expect(long[0].config).toEqual({ method: 2, pair: 5, steps: 7, width: 1 });
  expect(long[0].data).toEqual({ name: 'generated', digest: 'd' });

  const changed = await runTables([toy], { store, settings: { steps: 3 } });
  expect(changed.overrides).toEqual({ steps: 3 });
  expect(runsOf(changed).map(([{ config }]) => config.steps)).toEqual([3, 3]);
});

test('a single trial of a row is the same as in its table', async () => {
  const [, [, inTable]] = runsOf(await runTables([toy], { store }));
  const alone = await runTrial(toy, { store, row: 'long', seed: 1 });
  expect(alone.id).not.toBe(inTable.id);
  expect(alone.config).toEqual(inTable.config);
  expect(alone.outcome.metrics).toEqual(inTable.outcome.metrics);
});

test.each([
  [{ settings: { method: 1 } }, /method cannot be 1 here: row "long" .* method = 2/],
  [{ settings: { pair: 4 } }, /pair cannot be 4 here: .*table "first"/],
  [{ settings: { steps: 10 } }, /steps = 10/],
  [{ table: 'third' }, /no table "third"\. Choose from "first", "second"/],
  [{ profile: 'huge' }, /no profile "huge"/],
  [{ backend: 'abacus' }, /no backend "abacus"/],
  [{ threads: 0 }, /threads must be a whole number from 1/],
  [{ seeds: 1.5 }, /seeds cannot be 1.5. It must be a whole number/],
  [{ folds: 5 }, /reproduce has no option "folds"/],
])('%j is refused before any trial starts', async (options, message) => {
  await expect(runTables([toy], { store, ...options })).rejects.toThrow(message);
  expect([...store.runs()]).toEqual([]);
});

test("a later study's damaged data is found before any trial starts", async () => {
  const data = () => {
    throw new BadInputError('Damaged.');
  };
  await expect(runTables([toy, { ...toy, data }], { store })).rejects.toThrow('Damaged.');
  expect([...store.runs()]).toEqual([]);
});

test('finished trials are reused until their data changes', async () => {
  const trial = vi.fn(toy.trial);
  const options = { store, table: 'second' };
  const first = await runTables([{ ...toy, trial }], options);
  expect(await runTables([{ ...toy, trial }], { ...options, threads: 1 })).toMatchObject(first);
  expect(trial).toHaveBeenCalledTimes(2);
  await runTables([{ ...toy, trial, data: () => ({ name: 'generated', digest: 'e' }) }], options);
  expect(trial).toHaveBeenCalledTimes(4);
});

test('a trial that throws or scores NaN is recorded as failed, and the rest go on', async () => {
  const trial = async ({ method }, { seed }) => {
    if (method === 1 && seed === 0) throw new Error('The loss is NaN at step 3.');
    return { score: method === 1 ? NaN : 1 };
  };
  const outcomes = runsOf(await runTables([{ ...toy, trial }], { store })).flat();
  expect(outcomes.map(({ outcome }) => outcome.error ?? outcome.status)).toEqual([
    'The loss is NaN at step 3.',
    'The metric score is NaN.',
    'finished',
    'finished',
  ]);
});

test('an abort marks the run at once, keeps its history and stops the rest', async () => {
  const controller = new AbortController();
  const trial = async (_, context) => {
    for (let step = 0; ; step++) {
      context.ranOn('eager');
      context.log(step, { loss: 1 });
      if (step === 2) controller.abort();
      await context.progress('training', step, 10);
    }
  };
  const running = runTables([{ ...toy, trial }], { store, signal: controller.signal });
  await expect(running).rejects.toThrow(/aborted/);
  const runs = [...store.runs()];
  expect(runs).toMatchObject([{ outcome: { status: 'interrupted', backendsUsed: ['eager'] } }]);
  expect(store.history(runs[0].id)).toHaveLength(3);
});

test.each([
  ['sweep', { over: { 'fk.fan': [1, 2] } }],
  ['cv', {}],
])('%s refuses the one fixed VSP, where it would validate on the test data', async (kind, spec) => {
  const plan = (table) => planCampaign(kind, [vsp], { ...spec, table, rows: 'f-k' });
  await expect(plan('four-layers')).rejects.toThrow(/every fold would be the test data/);
  expect((await plan('clean')).tables).toHaveLength(1);
});
