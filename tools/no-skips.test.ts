import { spawnSync } from 'node:child_process';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';

test.each([
  ["test('a', ({ skip }) => skip('needs a GPU'))", 0],
  ["test('a', ({ skip }) => skip('needs MNIST'))", 1],
  ["describe.skip('a', () => test('b', () => {}))", 1],
])('%s exits with %i', (source, status) => {
  const root = mkdtempSync(join(process.env.SIGLAB_HOME, 'suite-'));
  writeFileSync(join(root, 'a.test.js'), source);
  const vitest = resolve('node_modules/vitest/vitest.mjs');
  const flags = ['run', '--globals', `--reporter=${resolve('tools/no-skips.ts')}`];
  const result = spawnSync(process.execPath, [vitest, ...flags], { cwd: root, encoding: 'utf8' });
  expect(result.status, result.stderr).toBe(status);
  expect(result.stderr.includes('Skipped: a')).toBe(status === 1);
});
