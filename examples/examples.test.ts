// The examples as users run them: copied out of the repository, through the bundled command line.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { decodeSafetensors } from '@siglab/formats';
import { RunStore } from '@siglab/tracking';
import { expect, test } from 'vitest';
import { currentBuild } from '../tools/build.js';

const entry = await currentBuild();
const cwd = join(process.env.SIGLAB_HOME, 'my work');
fs.cpSync(import.meta.dirname, cwd, { recursive: true });

async function siglab(line) {
  const words = [entry, ...line.split(/\s+/), '--threads', '1', '--json'];
  const { stdout, stderr } = await promisify(execFile)(process.execPath, words, { cwd });
  return { ...JSON.parse(stdout), stderr };
}

test('attention with GELU and dropout runs compiled, and learns', async () => {
  expect(fs.readFileSync(join(cwd, 'attention.ts'), 'utf8').split('\n').length).toBeLessThan(60);
  const { runId, metrics, model, stderr } = await siglab(`run ./attention.ts --set
    network.channels=16 network.blocks=1 network.units=1 attention.size=4 training.steps=300
    training.epochs=1 frames.validation=2 frames.test=8`);
  expect(stderr).not.toMatch(/uncompiled/);
  expect(new RunStore().read(runId).outcome.backendsUsed).toEqual(['native']);
  // The mixture itself scores about 0 dB.
  expect(metrics.siSnrDb).toBeGreaterThan(3);
  const { arrays, metadata } = decodeSafetensors(fs.readFileSync(model), model);
  // Biases start at zero, so these show that the gradient passed through the softmax and the GELU.
  for (const layer of ['0.queries', '1.widen']) {
    const { values } = arrays[`parameters/masker.added.${layer}.bias`];
    expect(Math.hypot(...values)).toBeGreaterThan(0.01);
  }
  expect(metadata.kind).toBe('radio-attention model');
});

test('the study from scratch supports its claim', async () => {
  const { claims } = await siglab('reproduce ./denoise.ts');
  expect(claims).toMatchObject([{ id: 'reach', verdict: 'supported' }]);
});

test('a fourth kind of knowledge separates three sources', async () => {
  const { metrics } = await siglab('run ./three-sources.ts');
  // A third of the mixture for each source scores 14 dB.
  expect(metrics.psnrDb).toBeGreaterThan(25);
});
