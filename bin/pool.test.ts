import fs from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { faults, newLab, until } from './sweeps.test-support.ts';

beforeEach(({ skip }) => skip(process.platform === 'win32', 'Windows has no signals'));

test('a crash costs one trial, and only the failures of the machine are tried again', async () => {
  const lab = newLab();
  const reproduce = () => lab.start('reproduce', faults, '--table', 'all', '--json');
  lab.touch('no memory');
  const { status, stdout } = await reproduce();
  expect(status).toBe(1);
  const { rows } = JSON.parse(stdout).tables[0];
  expect(rows.map(({ metrics }) => metrics.total.n)).toEqual([0, 0, 0, 0, 0, 1]);
  expect(Object.fromEntries(lab.runs().map((run) => [run.config.act, run.outcome.error]))).toEqual({
    throws: 'It diverged.',
    crashes: expect.stringContaining('SIGSEGV'),
    exits: expect.stringContaining('exited with code 0'),
    hangs: expect.stringContaining('before it gave a result'),
    starves: expect.stringContaining('lack of memory'),
  });

  lab.remove('no memory');
  expect((await reproduce()).stderr).toMatch(/reused.*5 of 6.*--retry-failed/);
  const [retried, ...earlier] = lab.runs();
  expect(earlier).toHaveLength(6);
  expect(retried).toMatchObject({
    resumedFrom: earlier.find(({ config }) => config.act === 'starves').id,
    outcome: { metrics: { total: 10 } },
  });
  const files = fs.readdirSync(join(lab.home, 'runs'), { recursive: true });
  expect(files.filter((name) => name.endsWith('.checkpoint'))).toEqual([]);
});

test('a worker dies with its parent, even in an endless loop', async () => {
  const lab = newLab();
  const running = lab.start('reproduce', faults, '--table', 'spins', '--threads', '3');
  await until(() => fs.existsSync(join(lab.home, 'pid')));
  running.child.kill('SIGKILL');
  // The worker shares the command's standard error, which closes only when both are gone.
  await running;
  expect(lab.runs()).toMatchObject([{ threads: 3, outcome: undefined }]);
});

test('workers share the cores, and after Ctrl-C their trials go on where they were', async () => {
  const lab = newLab();
  const words = [
    'reproduce',
    faults,
    ...'--table waits --seeds 2 --threads 5 --workers 2'.split(' '),
  ];
  lab.touch('hold');
  const running = lab.start(words);
  await until(() => lab.waiters() === 2);
  process.kill(-running.child.pid, 'SIGINT');
  expect((await running).status).toBe(130);
  const interrupted = lab.runs();
  expect(interrupted.map(({ threads }) => threads).sort()).toEqual([2, 3]);
  expect(interrupted.map(({ outcome }) => outcome.status)).toEqual(['interrupted', 'interrupted']);

  lab.remove('hold');
  expect((await lab.start(words)).stderr.match(/from a checkpoint/g)).toHaveLength(2);
  for (const { id, resumedFrom } of lab.runs().slice(0, 2)) {
    expect(lab.store.history(id).map(({ values }) => values.total)).toEqual([1, 3, 6, 10]);
    expect(lab.store.history(id).slice(0, 2)).toEqual(lab.store.history(resumedFrom));
  }
});
