// These run on the Slurm that .ci/with-slurm starts, and never on a cluster of the user's.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { builtEntry, faults, newLab, resultsOf, sweepOf, until } from './sweeps.test-support.ts';

const isThere = Boolean(process.env.SIGLAB_TEST_SLURM);
const slurm = (command, ...words) => execFileSync(command, words, { encoding: 'utf8' }).trim();
const queue = (format) => slurm('squeue', '--noheader', '--array', `--format=${format}`);
const onSlurm = ['--executor', 'slurm'];
const waiting = ['reproduce', faults, '--table', 'waits', ...onSlurm];

beforeEach(({ skip }) => skip(!isThere, 'It needs a Slurm: run the tests under .ci/with-slurm'));
afterEach(async () => {
  if (!isThere) return;
  slurm('scancel', '--me');
  await until(() => !queue('%i'));
  slurm('scontrol', 'update', 'PartitionName=usual', 'State=UP');
});

function filesIn(folder) {
  const paths = fs.readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
  return paths.filter((path) => fs.statSync(path).isFile());
}

test('a sweep gives the same table here and on nodes with no compiler', async () => {
  const sweep = [...sweepOf(5), '--round-size', '5'];
  const here = newLab();
  const expected = resultsOf(here, await here.succeed(sweep));

  const compiler = join(here.home, 'cc');
  fs.writeFileSync(compiler, '#!/bin/sh\n[ -z "$SLURM_JOB_ID" ] && exec cc "$@"', { mode: 0o755 });
  const name = `it's "50%j" $(exit 1) \`exit 1\`;\n#SBATCH --partition=none`;
  const lab = newLab(name, { env: { CC: compiler } });
  expect(resultsOf(lab, await lab.succeed(sweep, onSlurm))).toEqual(expected);

  const jobs = join(lab.home, 'slurm', 'jobs');
  const logs = fs
    .readdirSync(jobs)
    .map((job) => filesIn(join(jobs, job)).filter((path) => path.endsWith('.log')));
  expect(Math.max(...logs.map(({ length }) => length))).toBe(4);
  expect(logs.flat()).toHaveLength(expected.trials.length);
  expect(new Set(lab.runs().map(({ threads }) => threads))).toEqual(new Set([1]));
});

test('a job outlives its submitter, its code, a requeue and a pre-emption', async () => {
  const copy = newLab().home;
  fs.cpSync(dirname(builtEntry), join(copy, 'dist', 'build'), { recursive: true });
  fs.cpSync(faults, join(copy, 'study.ts'));
  fs.cpSync(join(import.meta.dirname, '..', 'package.json'), join(copy, 'package.json'));
  fs.symlinkSync(join(import.meta.dirname, '..', 'node_modules'), join(copy, 'node_modules'));
  const env = { MLFLOW_TRACKING_TOKEN: 'hunter2', MLFLOW_TRACKING_PASSWORD: 'hunter2' };
  const lab = newLab('a lab', { entry: join(copy, 'dist', 'build', 'main.js'), env });
  const words = waiting.with(1, join(copy, 'study.ts'));
  words.push(...'--partition usual --time 0:10:00 --memory 2G --cpus 3'.split(' '));

  lab.touch('hold');
  slurm('scontrol', 'update', 'PartitionName=usual', 'State=DOWN');
  const first = lab.start(words);
  await until(() => queue('%i'));
  first.child.kill('SIGKILL');
  expect(queue('%P %l %m %C')).toBe('usual 10:00 2G 3');
  const job = queue('%i');
  const held = [join(dirname(process.env.SLURM_CONF), 'state'), join(lab.home, 'slurm', 'jobs')];
  const stored = held.flatMap(filesIn).map((path) => fs.readFileSync(path, 'latin1'));
  expect(stored.join()).toContain('SIGLAB_BUILD_REQUESTS');
  expect(stored.join() + slurm('scontrol', 'show', 'job', job)).not.toContain('hunter2');

  fs.renameSync(copy, `${copy} moved`);
  slurm('scontrol', 'update', 'PartitionName=usual', 'State=UP');
  await until(() => lab.waiters() === 1);
  fs.renameSync(`${copy} moved`, copy);
  const second = lab.start(words);

  slurm('scontrol', 'requeue', job);
  await until(() => queue('%T') === 'PENDING');
  // Slurm can fail a job that starts again in the very second in which it was stopped.
  await setTimeout(2500);
  slurm('scontrol', 'update', `JobId=${job}`, 'StartTime=now');
  await until(() => lab.waiters() === 2);
  expect(queue('%i')).toBe(job);

  slurm('sbatch', '--partition=urgent', '--cpus-per-task=4', '--output=/dev/null', '--wrap=true');
  await until(() => lab.waiters() === 3);
  lab.remove('hold');
  expect(await second).toMatchObject({ status: 0, stderr: expect.stringContaining('from before') });
  const runs = lab.runs();
  expect(runs.map(({ outcome }) => outcome.status).join()).toBe('finished,interrupted,interrupted');
  expect(runs[0].threads).toBe(Math.min(3, runs[0].machine.cores));
  expect(lab.store.history(runs[0].id).map(({ values }) => values.total)).toEqual([1, 3, 6, 10]);
});

test('a node that finds other data runs nothing, and the command says why', async () => {
  const lab = newLab();
  slurm('scontrol', 'update', 'PartitionName=usual', 'State=DOWN');
  const running = lab.start(waiting);
  await until(() => queue('%i'));
  lab.touch('other data');
  slurm('scontrol', 'update', 'PartitionName=usual', 'State=UP');
  const { status, stderr } = await running;
  expect(stderr).toMatch(/siglab: .*FAILED.*finds other data/);
  expect([status, lab.runs()]).toEqual([1, []]);
});

test('a job that the user cancels is not submitted again', async () => {
  slurm('scontrol', 'update', 'PartitionName=usual', 'State=DOWN');
  const running = newLab().start(waiting, '--seeds', '3');
  await until(() => queue('%i'));
  slurm('scancel', '--me');
  expect((await running).stderr).toMatch(/siglab: Slurm left 3 .*CANCELLED/);
  expect(queue('%i')).toBe('');
});

test("Slurm's own refusal is bad input", async () => {
  const { status, stderr } = await newLab().start(waiting, '--partition', 'absent');
  expect(stderr).toMatch(/^siglab: Slurm refused.*invalid partition.*\n$/);
  expect(status).toBe(2);
});
