import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { currentBuild } from './build.js';

function checkout() {
  const root = fs.mkdtempSync(join(process.env.SIGLAB_HOME, 'with space-'));
  const cli = join(root, 'packages/siglab/src/cli');
  fs.mkdirSync(cli, { recursive: true });
  fs.writeFileSync(join(root, 'package.json'), '{ "type": "module" }');
  fs.writeFileSync(join(cli, 'main.ts'), "import { n } from './n.ts'; console.log(`${n}`);");
  const write = (name, text) => fs.writeFileSync(join(cli, name), text);
  write('worker.ts', 'export {};');
  write('n.ts', 'export const n: number = 1;');
  return { root, cli, write };
}

const outputOf = (entry) => execFileSync(process.execPath, [entry], { encoding: 'utf8' }).trim();

test('an edit is built, even one that keeps the size and the time of its file', async () => {
  const { root, cli, write } = checkout();
  fs.utimesSync(join(cli, 'n.ts'), 1000, 1000);
  const before = await currentBuild(root);
  write('n.ts', 'export const n: number = 2;');
  fs.utimesSync(join(cli, 'n.ts'), 1000, 1000);
  expect(outputOf(await currentBuild(root))).toBe('2');
  expect(outputOf(before)).toBe('1');
});

test('an edit to a test or a doc builds nothing', async () => {
  const { root, write } = checkout();
  const before = await currentBuild(root);
  write('n.test.ts', '1');
  write('notes.md', '1');
  expect(await currentBuild(root)).toBe(before);
});

test('a source that does not build never falls back on the last build', async () => {
  const { root, write } = checkout();
  await currentBuild(root);
  write('n.ts', 'export const n = ;');
  await expect(currentBuild(root)).rejects.toThrow(/n\.ts/);
  expect(fs.readdirSync(join(root, 'dist'))).toHaveLength(1);
});

test('builds that race agree on one folder', async () => {
  const { root } = checkout();
  const entries = await Promise.all([1, 2, 3].map(() => currentBuild(root)));
  expect(entries.map(outputOf)).toEqual(['1', '1', '1']);
  expect(fs.readdirSync(join(root, 'dist'))).toHaveLength(1);
});

test('an old build is removed by the next', async () => {
  const { root, write } = checkout();
  const old = dirname(await currentBuild(root));
  fs.utimesSync(old, 1000, 1000);
  write('n.ts', 'export const n = 3;');
  await currentBuild(root);
  expect(fs.existsSync(old)).toBe(false);
});
