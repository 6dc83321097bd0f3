import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import * as compute from '@siglab/compute';
import { Random, sizeOf } from '@siglab/core';
import { vmd } from '@siglab/dsp';
import { RunStore } from '@siglab/tracking';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { runTrial } from '../index.ts';
import { smallTrials } from './small-trials.test-support.ts';
import { studies } from './index.ts';

vi.mock('@siglab/compute', { spy: true });
const { build, buildCached, compileModule, findGpu, namedPasses, planForCuda } = compute;

function hasNvrtc() {
  try {
    return compileModule('', 'sm_80').length > 0;
  } catch {
    return false;
  }
}

/** Runs `work` on programs that compute nothing, and compiles for a GPU all that it asked for. */
async function expectToCompile(work) {
  const lists = [];
  const readInto = (_, into) => into.fill(0.5);
  const read = (buffer) => readInto(buffer, new Float32Array(sizeOf(buffer.shape)));
  const standIn = (passes) => {
    lists.push(...Object.values(namedPasses(passes)));
    return { write() {}, run() {}, read, readInto, dispose() {} };
  };
  build.mockImplementation(standIn);
  buildCached.mockImplementation((recipe) => standIn(recipe.describe()));
  onTestFinished(() => [build, buildCached].forEach((it) => it.mockReset()));
  await work();

  const { source, passes } = planForCuda(lists);
  const entries = [...new Set(passes.flat().map((launch) => launch.entry))];
  expect(entries.length).toBeGreaterThan(2);
  for (const architecture of ['sm_80', 'sm_90']) {
    const binary = compileModule(source, architecture);
    expect(entries.filter((entry) => !binary.includes(entry))).toEqual([]);
  }
}

test('every study is among the trials below', () => {
  expect(new Set(smallTrials.map((it) => it.study))).toEqual(new Set(studies));
});

describe.for(smallTrials)('$study.name, $name', ({ study, row, settings }) => {
  const run = async (backend) => {
    // A store of its own, so that no result is shared between two runs.
    const store = new RunStore(mkdtempSync(join(process.env.SIGLAB_HOME, 'store-')));
    const { outcome } = await runTrial(study, { row, settings, backend, store });
    expect(outcome.status, outcome.error).toBe('finished');
    return outcome;
  };

  test('every kernel compiles for sm_80 and sm_90', async ({ skip }) => {
    skip(!hasNvrtc(), 'NVRTC is not installed');
    await expectToCompile(() => run('native'));
  });

  test('it finishes on CUDA', async ({ skip }) => {
    skip(!findGpu(), 'needs an NVIDIA GPU');
    expect((await run('cuda')).backendsUsed).toEqual(['cuda']);
  });

  test('CUDA gives the same bits twice, and nearly those of the processor', async ({ skip }) => {
    skip(!findGpu(), 'needs an NVIDIA GPU');
    const [first, second, native] = [await run('cuda'), await run('cuda'), await run('native')];
    expect(second.metrics).toEqual(first.metrics);
    for (const [name, value] of Object.entries(native.metrics)) {
      const gap = Math.abs(first.metrics[name] - value);
      expect.soft(gap, name).toBeLessThan(Math.max(0.05, 1e-3 * Math.abs(value)));
    }
  });
});

describe('a batch of VMDs', () => {
  const random = Random.fromSeed(5);
  const signals = [0.2, 0.3, 0.4].map((turn) =>
    Float32Array.from(
      { length: 3000 },
      (_, i) => Math.sin(turn * i) + Math.sin(2 * i) + 0.1 * random.normal(),
    ),
  );
  const run = (device) => vmd(signals, { modes: 2, alpha: 2000, tolerance: 0 }, { device });

  test('every kernel compiles for sm_80 and sm_90', async ({ skip }) => {
    skip(!hasNvrtc(), 'NVRTC is not installed');
    await expectToCompile(() => run('native'));
  });

  test('it finishes on CUDA, with the same bits twice and the modes of the processor', ({
    skip,
  }) => {
    skip(!findGpu(), 'needs an NVIDIA GPU');
    const [first, native] = [run('cuda'), run('native')];
    expect(run('cuda')).toEqual(first);
    const [ours, theirs] = [first, native].map((all) => all.flatMap(({ modes }) => modes));
    const errors = ours.flatMap((mode, k) => [...mode].map((it, i) => Math.abs(it - theirs[k][i])));
    expect(Math.max(...errors)).toBeLessThan(1e-4);
  });
});
