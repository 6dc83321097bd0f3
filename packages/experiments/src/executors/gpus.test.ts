import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { gpuIsFull } from '@siglab/nn';
import { RunStore } from '@siglab/tracking';
import { afterEach, expect, test, vi } from 'vitest';
import { visibleGpus } from './gpus.ts';
import { Pool } from './pool.ts';

/** Each stand-in GPU has room for `room` trials, and notes the most that it held at once. */
let gpus, jobs;
vi.mock('@siglab/nn', async (original) => ({ ...(await original()), checkBackend() {} }));
vi.mock('./worker-process.ts', () => ({
  WorkerProcess: class {
    isAlive = true;
    constructor(_, environment) {
      this.gpu = gpus[environment.CUDA_VISIBLE_DEVICES];
    }
    async run(job) {
      const [{ gpu }, id] = [this, `run ${jobs.push(job)}`];
      if (gpu.held === gpu.room) return { id, outcome: { error: gpuIsFull } };
      gpu.most = Math.max(gpu.most, ++gpu.held);
      await setTimeout(5);
      gpu.held--;
      return { id, outcome: { status: 'finished' } };
    }
    lend() {}
    stop() {}
  },
}));
afterEach(() => vi.unstubAllEnvs());

async function sweep(trials, rooms) {
  [gpus, jobs] = [rooms.map((room) => ({ room, held: 0, most: 0 })), []];
  vi.stubEnv('CUDA_VISIBLE_DEVICES', [...rooms.keys()].join());
  const store = new RunStore(mkdtempSync(join(process.env.SIGLAB_HOME, 'store-')));
  const outcomes = [];
  const tasks = Array.from({ length: trials }, (_, seed) => ({
    plan: { study: { source: { frozen: 'toy.js' } } },
    spec: { seed },
    earlier: [],
    ended: (run) => outcomes.push(run.outcome),
  }));
  await new Pool(store, { backend: 'cuda', threads: 16, workers: 4 * rooms.length }).run(tasks);
  return outcomes;
}

test('the GPUs to share out are the visible ones', () => {
  vi.stubEnv('CUDA_VISIBLE_DEVICES', '2, GPU-8932f937');
  expect(visibleGpus()).toEqual(['2', 'GPU-8932f937']);
});

test('trials spread over the GPUs before they are packed on one', async () => {
  await sweep(4, [9, 9, 9]);
  expect(gpus.map((it) => it.most)).toEqual([2, 1, 1]);
});

test('a trial that finds no room beside others takes over from its failed run later', async () => {
  const outcomes = await sweep(12, [1, 9]);
  expect(outcomes).toEqual(Array(12).fill({ status: 'finished' }));
  expect(gpus.map((it) => it.most)).toEqual([1, 4]);
  expect(jobs.filter((it) => it.earlier.length > 0)).toHaveLength(3);
});

test('a trial that finds no room even alone fails', async () => {
  expect(await sweep(2, [0])).toEqual(Array(2).fill({ error: gpuIsFull }));
});
