import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { RunStore } from '@siglab/tracking';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { withExecutor } from './executor.ts';
import { sbatchFlags, slurmSettings } from './slurm/settings.ts';

let store;
beforeEach(() => {
  store = new RunStore(mkdtempSync(join(process.env.SIGLAB_HOME, 'store-')));
});
afterEach(() => vi.unstubAllEnvs());

function run(trial, seeds, options, round) {
  const plan = {
    study: { name: 'toy', metrics: {}, tables: {}, trial },
    config: {},
    data: { name: 'none', digest: 'd' },
  };
  const requests = seeds.map((seed) => ({ plan, seed, label: `seed ${seed}` }));
  return withExecutor({ store, ...options }, (executor) => executor.run(requests, round));
}

test('runs come back in order, and a trial runs once unless it must be fresh', async () => {
  const trial = vi.fn(async (_, { seed }) => ({ seed }));
  const [stored] = await run(trial, [1]);
  const heard = [];
  const runs = await run(trial, [2, 1, 2], {}, { onRun: (index, id) => (heard[index] = id) });
  expect(runs.map(({ outcome }) => outcome.metrics.seed)).toEqual([2, 1, 2]);
  expect(heard).toEqual([runs[0].id, stored.id, runs[0].id]);
  expect(trial).toHaveBeenCalledTimes(2);
  expect((await run(trial, [1], { fresh: true }))[0].id).not.toBe(stored.id);
});

test.each([
  [new Error('The loss is NaN.'), {}, 1],
  [new Error('The loss is NaN.'), { retryFailed: true }, 2],
  [new RangeError('Array buffer allocation failed'), {}, 2],
  [Object.assign(new Error('ESTALE: stale file handle'), { syscall: 'read' }), {}, 2],
])('after "%s", two commands with %j make %i attempts', async (error, options, attempts) => {
  const trial = vi.fn().mockRejectedValue(error);
  for (let command = 0; command < 2; command++) {
    const [{ outcome }] = await run(trial, [0], options);
    expect(outcome).toMatchObject({ status: 'failed', error: error.message });
  }
  expect(trial).toHaveBeenCalledTimes(attempts);
});

test('a trial that returns no numbers has failed', async () => {
  const runs = await run(async (_, { seed }) => [undefined, { score: '1' }][seed], [0, 1]);
  for (const { outcome } of runs) expect(outcome.error).toMatch(/must return its metrics/);
});

test('two commands can run one trial at once', async () => {
  const trial = async (_, context) => {
    const { saved = [0], save } = context.checkpoint();
    for (let step = saved[0]; step < 5; step++) {
      context.log(step, { step });
      save(Uint8Array.of(step + 1));
      if (step === 2) second ??= run(trial, [0]);
      await setImmediate();
    }
    return { score: 1 };
  };
  let second;
  const runs = [...(await run(trial, [0])), ...(await second)];
  expect(runs[1].resumedFrom).toBe(runs[0].id);
  for (const { id } of runs) {
    expect(store.read(id).outcome.status).toBe('finished');
    expect(store.history(id).map(({ step }) => step)).toEqual([0, 1, 2, 3, 4]);
  }
});

test("settings become sbatch's own flags", () => {
  expect(sbatchFlags(slurmSettings({ time: 90, memory: '8gb', gpus: 'a100:2', cpus: 4 }))).toEqual([
    '--time=90',
    '--mem=8G',
    '--gres=gpu:a100:2',
    '--cpus-per-task=4',
  ]);
});

test.each([
  [{ executor: 'pbs' }, /no executor "pbs"/],
  [{ workers: 0 }, /workers must be a whole number from 1/],
  [{ partition: 'gpu' }, /--partition is for Slurm\. Add --executor slurm/],
  [{ executor: 'slurm', partition: 'a\n#SBATCH $(b)' }, /--partition cannot be "a\\n#SBATCH/],
  [{ executor: 'slurm', time: '2h' }, /--time cannot be "2h"\. Give minutes/],
  [{ executor: 'slurm', memory: '8' }, /--memory cannot be "8".*unit/],
  [{ executor: 'slurm', arraySize: 0.5 }, /--array-size cannot be 0\.5/],
  [{ executor: 'slurm' }, /"toy" is an object.*file's path/],
])('%j is refused', (options, message) =>
  expect(run(vi.fn(), [0], options)).rejects.toThrow(message),
);
