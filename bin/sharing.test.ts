import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { newLab, until } from './sweeps.test-support.ts';

const study = join(import.meta.dirname, 'sharing.test-support.ts');
const words = ['reproduce', study, '--threads', '2', '--json'];
const sharedIn = (lab) => lab.runs().filter((run) => run.study === 'sharing.count');

test('a shared result is computed once while other trials go ahead, and survives kill -9', async () => {
  const lab = newLab();
  lab.touch('hold');
  const running = lab.start(words);
  await until(() => lab.waiters() && lab.runs().filter(({ outcome }) => outcome).length === 2);
  running.child.kill('SIGKILL');
  await running;
  expect(lab.waiters()).toBe(1);

  lab.remove('hold');
  const { id, tables } = JSON.parse(await lab.succeed(words));
  expect(tables[0].rows.map(({ metrics }) => metrics.total.values)).toEqual([
    [4, 4],
    [8, 8],
    [0, 0],
  ]);
  const [resumed, killed, ...others] = sharedIn(lab);
  expect([resumed.resumedFrom, others]).toEqual([killed.id, []]);
  const users = lab.runs().filter(({ outcome }) => outcome.shared?.includes(resumed.id));
  expect(users.map((run) => lab.store.history(run.id).map(({ step }) => step))).toEqual(
    Array(4).fill([0, 1, 2, 3]),
  );
  expect(fs.readdirSync(join(lab.home, 'leases'))).toEqual([]);

  await lab.succeed('verify', join(lab.home, 'campaigns', id, 'results.json'), '--threads', '2');
  expect(sharedIn(lab)).toHaveLength(3);
  expect(sharedIn(lab)[0].resumedFrom).toBeUndefined();
});

test('a shared failure fails its trials once, and each seed may have its own result', async () => {
  const lab = newLab();
  const perSeed = ['reproduce', study, '--threads', '1', '--json', '--set', 'perSeed=true'];
  lab.touch('diverge');
  const { tables } = JSON.parse((await lab.start(perSeed)).stdout);
  expect(tables[0].rows[1].failures).toMatchObject(
    Array(2).fill({ status: 'failed: It diverged.' }),
  );
  expect(sharedIn(lab)).toHaveLength(2);

  lab.remove('diverge');
  const { rows } = JSON.parse(await lab.succeed(perSeed, '--retry-failed')).tables[0];
  const [first, second] = rows.map(({ trials }) => trials.map(({ metrics }) => metrics.drawn));
  expect(first).toEqual(second);
  expect(first[0]).not.toBe(first[1]);
});
