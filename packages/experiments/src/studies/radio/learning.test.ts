import { digestOf } from '@siglab/core';
import { expect, test } from 'vitest';
import { planTrial, rowSettings } from '../../plan.ts';
import { profiles } from '../../study.ts';
import { radioConfigSchema } from './config.ts';
import { radio } from './index.ts';
import { sharingOf } from './learning.ts';

const keyOf = (settings) => digestOf(sharingOf(radioConfigSchema.parse(settings)));

test('a network is shared across tests, and across nothing that it learns from', () => {
  const frames = { test: 3, testSnrDb: 11, testAmplitudes: [1, 1], enoughErrors: 5 };
  expect(keyOf({ frames, timed: true })).toBe(keyOf({}));
  const others = [
    { frames: { trainingSnrSpreadDb: 3 } },
    { frames: { validation: 3 } },
    { signal: { echoDb: -9 } },
    { architecture: 'gru' },
    { network: { units: 1 } },
    { training: { steps: 7 } },
    { loss: 'complex' },
  ];
  expect(new Set([{}, ...others].map(keyOf)).size).toBe(others.length + 1);
});

test.each(profiles)('in %s, the networks of a table get the same examples', (profile) => {
  for (const table of ['like-pairs', 'attention', 'depth', 'blind-networks']) {
    const budgets = Object.keys(radio.tables[table].rows)
      .map(
        (row) => planTrial(radio, profile, rowSettings(radio, profile, { table, row }, {})).config,
      )
      .filter(({ method }) => method === 'network')
      .map((config) =>
        [sharingOf(config).data.digest, config.training.steps, config.training.batch].join(),
      );
    expect(new Set(budgets).size, table).toBe(1);
  }
});
