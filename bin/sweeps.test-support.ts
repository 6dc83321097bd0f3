// What the tests of the executors share: real processes of the built command line.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { identityOf, RunStore } from '@siglab/tracking';
import { expect, onTestFinished, vi } from 'vitest';
import { currentBuild } from '../tools/build.js';

export const builtEntry = await currentBuild();
export const faults = join(import.meta.dirname, 'faults.test-support.ts');

/** An adaptive sweep of a network that really trains, with a checkpoint every 10 steps. */
export const sweepOf = (points) => [
  ...['sweep', join(import.meta.dirname, '..', 'examples', 'denoise.ts'), '--json'],
  ...['--over', 'training.learningRate=1e-3..1e-1:log', '--sampler', 'tpe'],
  ...['--points', `${points}`, '--seeds', '1'],
  ...['--set', 'kernel=3', 'training.steps=80', 'training.epochs=8', 'training.batch=4'],
];

export const until = (condition) => vi.waitUntil(condition, { timeout: 100_000, interval: 10 });

export function newLab(name = 'a lab', { entry = builtEntry, env = {} } = {}) {
  const home = join(fs.mkdtempSync(join(process.env.SIGLAB_HOME, 'lab-')), name);
  fs.mkdirSync(home);
  const store = new RunStore(home);
  const start = (...words) => {
    const child = spawn(process.execPath, [entry, ...words.flat()], {
      env: { ...process.env, MLFLOW_TRACKING_URI: '', SIGLAB_HOME: home, ...env },
      detached: true,
    });
    onTestFinished(() => void child.kill('SIGKILL'));
    const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]).then(
      ([stdout, stderr, [status]]) => ({ stdout, stderr, status }),
    );
    return Object.assign(ended, { child });
  };
  const succeed = async (...words) => {
    const { status, stdout, stderr } = await start(...words);
    expect(status, stderr).toBe(0);
    return stdout;
  };
  const runs = () => [...store.runs()];
  return {
    ...{ home, store, start, succeed, runs },
    touch: (name) => fs.writeFileSync(join(home, name), ''),
    remove: (name) => fs.rmSync(join(home, name)),
    waiters: () => fs.statSync(join(home, 'waiters'), { throwIfNoEntry: false })?.size,
    points: () => runs().reduce((sum, { id }) => sum + store.history(id).length, 0),
  };
}

/** The table and every finished trial's metrics and history, with no id, time or machine. */
export function resultsOf({ runs, store }, printed) {
  const incidental = /^(runIds?|machine|seconds|threads)$/;
  const { tables } = JSON.parse(printed, (key, value) =>
    incidental.test(key) ? undefined : value,
  );
  const trials = runs()
    .filter(({ outcome }) => outcome?.status === 'finished')
    .map((run) => ({
      identity: identityOf(run),
      metrics: run.outcome.metrics,
      backendsUsed: run.outcome.backendsUsed,
      history: store.history(run.id).map(({ step, values }) => ({ step, values })),
    }));
  return { tables, trials: trials.sort((a, b) => a.identity.localeCompare(b.identity)) };
}
