import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { matrixProduct, waveStencil } from '../examples.test-support.ts';
import { build, findGpu, planForCuda } from '../index.ts';

test('the product and the stencil that run on the processor compile under nvcc', ({ skip }) => {
  skip(spawnSync('nvcc', ['--version']).status !== 0, 'nvcc is not on the path');
  const folder = mkdtempSync(join(tmpdir(), 'siglab-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const { source, passes } = planForCuda([
    [matrixProduct(96, 200, 68).product, ...waveStencil(100, 101, 0.2).steps],
  ]);
  const launches = passes.flat();
  writeFileSync(join(folder, 'kernels.cu'), source);
  const { status, stderr } = spawnSync('nvcc', ['-cubin', '-arch=sm_80', 'kernels.cu'], {
    cwd: folder,
    encoding: 'utf8',
  });
  expect(status, stderr).toBe(0);
  // The product and the first step are independent, so they share a launch.
  expect(launches).toHaveLength(2);
  for (const { entry } of launches)
    expect(readFileSync(join(folder, 'kernels.cubin')).includes(entry)).toBe(true);
});

test('the cuda backend either runs or says what is missing', () => {
  const attempt = () => build([matrixProduct(2, 2, 2).product], { device: 'cuda' }).dispose();
  if (findGpu()) expect(attempt).not.toThrow();
  else expect(attempt).toThrow(/needs an NVIDIA GPU and its driver|has no GPU to run on/);
});
