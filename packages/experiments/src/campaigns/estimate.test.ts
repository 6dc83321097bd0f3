import { expect, test, vi } from 'vitest';
import { z } from 'zod';
import { ships } from '../studies/ships/index.ts';
import { planCampaign, previewCampaign } from './index.ts';

let nowMs = 0;
vi.spyOn(performance, 'now').mockImplementation(() => nowMs);

/** A task whose every step takes a second on the clock above. */
async function spend(task, steps, { progress }) {
  for (let step = 1; step <= steps; step++) {
    nowMs += 1000;
    await progress(task, step, steps);
  }
}

const number = z.number().default(0);

async function estimateOf(rows, study) {
  const toy = {
    name: 'toy',
    config: z.object({ method: z.string().default('a'), size: number, other: number }),
    profiles: { quick: { seeds: 2 } },
    metrics: { score: { better: 'higher' } },
    data: () => ({ name: 'none', digest: '0' }),
    tables: { main: { rows: Object.fromEntries(rows.map((settings, at) => [at, { settings }])) } },
    ...study,
  };
  const plan = await planCampaign('reproduce', [toy], {});
  return (await previewCampaign(plan, { workers: 1 })).estimate;
}

test('each kind of cached work counts once, and the training after it for every trial', async () => {
  const estimate = await estimateOf(
    [{ size: 5000 }, { size: 5000, other: 1 }, { size: 3000, method: 'b' }],
    {
      cachedTasks: ['features'],
      standIn: () => ({ size: 2 }),
      async trial({ method, size }, context) {
        await spend(`features: ${method}`, size, context);
        await spend('training', 100, context);
      },
    },
  );
  expect(estimate).toMatchObject({ seconds: 5000 + 3000 + 6 * 100, isLowerBound: false });
});

test('among many rows, each method is timed and speaks for its like', async () => {
  const rows = Array.from({ length: 40 }, (_, other) => ({
    other,
    method: other < 37 ? 'a' : 'b',
  }));
  const trial = ({ method }, context) => spend('training', method === 'a' ? 10 : 1000, context);
  expect((await estimateOf(rows, { trial })).seconds).toBe(2 * (37 * 10 + 3 * 1000));
});

test('a shared result counts once for each of its inputs, and what follows it every time', async () => {
  const { seconds } = await estimateOf([{}, { other: 1 }, { size: 1 }], {
    standIn: () => ({ method: 'none' }),
    async trial({ method, size }, context) {
      const sharing = { name: 'part', inputs: { size }, perSeed: false };
      if (method !== 'none')
        await context.shared(sharing, (inner) => spend('inverting', 500, inner));
      await spend('training', 10, context);
    },
  });
  expect(seconds).toBe(2 * 500 + 6 * 10);
});

test("the ships' stand-in has their classes, in a few recordings", () => {
  const config = ships.config.parse(ships.profiles.paper.settings);
  const { recordings, classes } = ships.data(
    ships.config.parse({ ...config, ...ships.standIn(config) }),
  );
  expect([recordings.length, classes.length]).toEqual([30, 5]);
});
