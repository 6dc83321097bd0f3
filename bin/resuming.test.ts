// SIGLAB_TEST_BLOWS sets how often each sweep is struck. CI strikes 50 times.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { Random } from '@siglab/core';
import { identityOf } from '@siglab/tracking';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { newLab, resultsOf, sweepOf, until } from './sweeps.test-support.ts';

const blows = Number(process.env.SIGLAB_TEST_BLOWS || 2);
const points = 12 + 2 * blows;
const sweep = sweepOf(points);
const timeout = 120_000 + blows * 20_000;

beforeEach(({ skip }) => skip(process.platform !== 'linux', 'It uses tools of Linux'));

let undisturbed;
async function expectedResults() {
  const lab = newLab();
  return (undisturbed ??= resultsOf(lab, await lab.succeed(sweep, '--workers', '1')));
}

/** Strikes the sweep again and again, and then lets it end. `strike` says whether it hit. */
async function survive(lab, strike) {
  const expected = await expectedResults();
  const random = Random.fromSeed(1);
  const finished = () => lab.runs().filter(({ outcome }) => outcome?.status === 'finished');
  let startUpMs = 0;
  for (let blow = 0; blow < blows; blow++) {
    const [kept, known, startedMs] = [finished(), lab.runs().length, Date.now()];
    const running = lab.start(sweep, '--workers', '2');
    if (blow % 5 === 4) {
      await setTimeout(random.uniform(0, startUpMs));
    } else {
      await until(() => lab.runs().length > known || running.child.exitCode !== null);
      startUpMs = Date.now() - startedMs;
      const goal = lab.points() + random.integer(16);
      await until(() => lab.points() >= goal || running.child.exitCode !== null);
      await setTimeout(random.uniform(0, 10));
    }
    await strike(running, random);
    expect(finished()).toEqual(expect.arrayContaining(kept));
  }

  expect(resultsOf(lab, await lab.succeed(sweep))).toEqual(expected);
  const runs = lab.runs();
  for (const run of finished()) {
    expect(runs.find((other) => identityOf(other) === identityOf(run))).toEqual(run);
  }
  expect(runs.filter(({ outcome }) => outcome?.status === 'failed')).toEqual([]);
  const files = fs.readdirSync(join(lab.home, 'runs'), { recursive: true });
  expect(files.filter((name) => /\.(checkpoint|tmp)$/.test(name))).toEqual([]);
  const resumed = runs.filter(({ resumedFrom }) => resumedFrom).length;
  if (blows >= 10) expect(resumed).toBeGreaterThan(0);
  console.log(`${blows} blows, ${expected.trials.length} trials, ${resumed} resumed runs`);
}

test('a sweep killed at random moments ends as an undisturbed one', { timeout }, () =>
  survive(newLab(), async (running, random) => {
    // Either the command alone, or its workers with it.
    process.kill(running.child.pid * (random.integer(2) ? 1 : -1), 'SIGKILL');
    expect((await running).status).toBeNull();
  }),
);

test('so does one whose disk fills up, once space is back', { timeout }, async () => {
  const lab = newLab();
  const isMounted =
    spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=16m', 'tmpfs', lab.home]).status === 0;
  if (isMounted) onTestFinished(() => void spawnSync('umount', ['--lazy', lab.home]));
  const ballast = join(lab.home, 'ballast');
  const fillDisk = () => expect(() => fs.writeFileSync(ballast, Buffer.alloc(2 ** 24))).toThrow();
  /** Where nothing can be mounted, a limit on the size of files stands in. */
  const limitFiles = ({ pid }) => {
    const limit = (id) => spawnSync('prlimit', ['--fsize=100', `--pid=${id}`]);
    limit(pid);
    fs.readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g)?.forEach(limit);
  };

  await survive(lab, async (running) => {
    const { pid } = running.child;
    process.kill(-pid, 'SIGSTOP');
    if (isMounted) fillDisk();
    else limitFiles(running.child);
    process.kill(-pid, 'SIGCONT');
    const { status, stderr } = await running;
    expect(stderr).toMatch(/^siglab: The disk is full.*\n$(?![^])/m);
    expect(status).toBe(1);
    fs.rmSync(ballast, { force: true });
  });
});
