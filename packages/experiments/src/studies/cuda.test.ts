import { buildCached, compileModule, findGpu, namedPasses, planForCuda } from '@siglab/compute';
import { describe, expect, test, vi } from 'vitest';
import { runTrial } from '../index.ts';
import { digits } from './digits/index.ts';
import { radio } from './radio/index.ts';

vi.mock('@siglab/compute', { spy: true });

const training = { steps: 4, epochs: 1, batch: 8 };
const smallDigits = { data: 'generated', testMixtures: 8, exemplars: { copies: 0 }, training };
const trials = [
  {
    study: radio,
    row: 'improved',
    settings: {
      training,
      frames: { validation: 8, test: 8 },
      network: { channels: 16, blocks: 1, units: 2 },
    },
  },
  {
    study: digits,
    row: 'paper',
    settings: { ...smallDigits, knowledge: { mixtures: 16 }, uNet: { extraBlocks: 0 } },
  },
  { study: digits, row: 'improved', settings: { ...smallDigits, gated: { blocks: 1 } } },
];

function hasNvrtc() {
  try {
    return compileModule('', 'sm_80').length > 0;
  } catch {
    return false;
  }
}

describe.for(trials)('$study.name, $row', ({ study, row, settings }) => {
  const run = (backend) => runTrial(study, { row, settings, backend });

  test('every kernel compiles for sm_80 and sm_90', async ({ skip }) => {
    skip(!hasNvrtc(), 'NVRTC is not installed');
    buildCached.mockClear();
    await run('native');
    const { source, passes } = planForCuda(
      buildCached.mock.calls.flatMap(([recipe]) => Object.values(namedPasses(recipe.describe()))),
    );
    const launches = passes.flat();
    expect(launches.length).toBeGreaterThan(20);
    for (const architecture of ['sm_80', 'sm_90']) {
      const binary = compileModule(source, architecture);
      expect(launches.filter(({ entry }) => !binary.includes(entry))).toEqual([]);
    }
  });

  test('a trial on CUDA gives the same bits twice, and nearly those of the processor', async ({
    skip,
  }) => {
    skip(!findGpu(), 'needs an NVIDIA GPU');
    const [first, second, native] = [await run('cuda'), await run('cuda'), await run('native')];
    expect(first.outcome.backendsUsed).toEqual(['cuda']);
    expect(second.outcome.metrics).toEqual(first.outcome.metrics);
    for (const [name, value] of Object.entries(native.outcome.metrics)) {
      expect(first.outcome.metrics[name]).toBeCloseTo(value, 1);
    }
  });
});
