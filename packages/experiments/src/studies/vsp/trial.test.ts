import { expect, test } from 'vitest';
import { untrackedContext } from '../../training/index.ts';
import { vspSchema } from './config.ts';
import { vspTrial } from './trial.ts';

const context = { ...untrackedContext({ seed: 500, threads: 1 }), saveArray() {} };
const layered = { traces: 48, samples: 500, intervalSeconds: 0.002, contrast: 0.2 };
const upSnrDb = async (settings) =>
  (await vspTrial(vspSchema.parse({ layered, ...settings }), context)).upSnrDb;

test('the improved method beats both filters on a faulty, noisy gather', async () => {
  const faulty = { ...layered, snrDb: 25, gainError: 0.05, dead: 0.05, mistimed: 0.1 };
  const scoreOf = (method) => upSnrDb({ method, layered: faulty });
  const best = Math.max(await scoreOf('f-k'), await scoreOf('median'));
  expect(await scoreOf('improved')).toBeGreaterThan(best + 3);
});

test('the repaired loss finds the up-going field', async () => {
  const training = { steps: 300, batch: 2, learningRate: 0.02, epochs: 1 };
  const guided = { weight: 0.5, channels: [8], patch: [12, 500], training };
  expect(await upSnrDb({ method: 'network', guided })).toBeGreaterThan(5);
});
