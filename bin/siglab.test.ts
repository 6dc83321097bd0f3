// The command line as users meet it: real processes, on the real studies at tiny sizes.
import { execFile, execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { encodePng } from '@siglab/formats';
import { RunStore } from '@siglab/tracking';
import { describe, expect, test, vi } from 'vitest';
import manifest from '../package.json' with { type: 'json' };
import { currentBuild } from '../tools/build.js';

const entry = await currentBuild();

const tinyRadio = `--set network.channels=4 network.blocks=1 network.units=1 frames.validation=2
  frames.test=2 training.batch=4 training.steps=6 training.epochs=2`;
const tinyDigits = `--set uNet.channels=[2] gated.channels=2 gated.blocks=1 knowledge.mixtures=8
  exemplars.copies=0 nmf.rank=2 nmf.learningSteps=2 testMixtures=8 training.batch=8
  training.steps=2 training.epochs=1`;

/**
 * A new user, with no runs, data or GPU, who works in their SIGLAB_HOME. Most have no C compiler
 * either, which would take longer than their tiny trials do.
 */
function newUser({ hasCompiler = false } = {}) {
  const home = fs.mkdtempSync(join(process.env.SIGLAB_HOME, 'a user-'));
  const env = { ...process.env, SIGLAB_HOME: home, SIGLAB_DATA: '', CUDA_VISIBLE_DEVICES: '-1' };
  const options = { cwd: home, env: hasCompiler ? env : { ...env, CC: 'absent' } };
  const siglab = (line) => {
    const words = [entry, ...line.split(/\s+/)];
    let child;
    const ended = new Promise((resolve) => {
      child = execFile(process.execPath, words, options, (_, stdout, stderr) =>
        resolve({ status: child.exitCode, stdout, stderr }),
      );
    });
    return Object.assign(ended, { child });
  };
  const json = async (line) => {
    const { status, stdout, stderr } = await siglab(`${line} --json`);
    expect(status, stderr).toBe(0);
    return JSON.parse(stdout);
  };
  return { home, store: new RunStore(home), siglab, json };
}

async function expectBadInput({ siglab, store }, line, message) {
  const { status, stdout, stderr } = await siglab(line);
  expect(stderr).toMatch(/^siglab: .*\n$/);
  expect(stderr).toMatch(message);
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
  expect([...store.runs()]).toEqual([]);
}

test("the launcher prints the package's version", () => {
  const launcher = join(import.meta.dirname, 'siglab.js');
  const output = execFileSync(process.execPath, [launcher, '--version'], { encoding: 'utf8' });
  expect(output.trim()).toBe(manifest.version);
});

test('list names the tables and describes every setting', async () => {
  const { studies } = await newUser().json('list');
  const ids = Object.fromEntries(
    studies.map(({ name, tables }) => [name, tables.map(({ id }) => id)]),
  );
  expect(ids).toMatchObject({
    radio: expect.arrayContaining(['separation']),
    digits: ['1+9', '3+8', '4+7'],
  });
  const settings = studies.flatMap((study) => study.settings);
  expect(settings.filter(({ description }) => !description)).toEqual([]);
});

test('one seed gives the same bits on one thread or two, unlike another seed', async () => {
  const { json, store } = newUser({ hasCompiler: true });
  const results = [];
  for (const flags of ['--threads 2', '--threads 1', '--seed 1']) {
    const { runId, metrics, model } = await json(`run ${tinyRadio} radio ${flags}`);
    expect(store.read(runId).outcome).toMatchObject({ metrics, backendsUsed: ['native'] });
    results.push({ metrics, model: fs.readFileSync(model, 'hex') });
  }
  expect(results[1]).toEqual(results[0]);
  expect(results[2].model).not.toBe(results[0].model);
  expect([...store.runs()].map(({ threads }) => threads).slice(1)).toEqual([1, 2]);
});

test('--set wins over a config file, which wins over the profile', async () => {
  const { home, json, store } = newUser();
  fs.writeFileSync(join(home, 'mine.yaml'), 'method: mixture\nframes:\n  test: 3\n');
  const { runId, model } = await json('run radio --set frames.test=2 --config mine.yaml');
  expect(store.read(runId).config).toMatchObject({ method: 'mixture', frames: { test: 2 } });
  expect(model).toBeNull();
});

test('reproduce fills in a table, writes a report, and trains nothing the second time', async () => {
  const { json, siglab, store } = newUser();
  const line = `reproduce radio --table separation --seeds 2 ${tinyRadio}`;
  const { report, tables, claims } = await json(line);
  const summary = { mean: expect.any(Number), std: expect.any(Number), n: 2 };
  const metrics = { siSnrDb: summary, ber: summary };
  const rows = ['mixture', 'paper', 'improved'].map((name) => ({ name, metrics }));
  const data = expect.stringContaining('generated');
  expect(tables).toMatchObject([{ study: 'radio', id: 'separation', data, rows }]);
  expect(claims.map(({ study, n }) => [study, n])).toEqual(Array(3).fill(['radio', 2]));
  expect(fs.readFileSync(report, 'utf8').match(/<svg/g)).toHaveLength(9);

  const { stdout, stderr } = await siglab(line);
  expect(stdout).toMatch(/improved +\S+ ± [^]*Report: .*report\.html\n$/);
  expect(stderr).toContain('reused from earlier runs: 6 of 6');
  expect([...store.runs()]).toHaveLength(6);
});

const digitsUser = newUser();

test('without MNIST, digits are named as generated, with the way to real ones', async () => {
  const { status, stdout, stderr } = await digitsUser.siglab(`reproduce --table 4+7 ${tinyDigits}`);
  expect(status, stderr).toBe(0);
  const page = fs.readFileSync(/Report: (.*)/.exec(stdout)[1], 'utf8');
  for (const text of [stdout, page.replace(/<\/?span>/g, '')]) {
    expect(text).toMatch(/Data: generated[^]*siglab data fetch mnist[^]*no knowledge/);
  }
  expect(page).toContain('data:image/png');
  expect(page.match(/<figure/g)).toHaveLength(4);
  expect(stdout).toContain('Claim knowledge-helps-4+7, inconclusive');
});

test('separate digits uses that stored model, and replaces no output unasked', async () => {
  const { home, json, siglab, store } = digitsUser;
  const { id } = [...store.runs()].find(({ config }) => config.method === 'improved');
  const model = store.findArtifact(id, 'model.safetensors');
  const values = Float32Array.from({ length: 28 * 28 }, (_, at) => Number(at % 28 === 14));
  fs.writeFileSync(join(home, 'sum.png'), encodePng({ shape: [28, 28], values }));

  const line = 'separate digits sum.png --digits 4+7 --out parts';
  expect(await json(line)).toMatchObject({ digits: [4, 7], model });
  expect(fs.readdirSync(join(home, 'parts'))).toEqual(['digit-4.png', 'digit-7.png']);
  expect(await siglab(line)).toMatchObject({ status: 2, stderr: expect.stringMatching(/--force/) });
});

test('cv folds the digits, from a spec file and flags together', async () => {
  const { home, json } = newUser();
  fs.writeFileSync(join(home, 'cv.yaml'), 'study: digits\nrows: [half, nmf]\nfolds: 4\n');
  const { spec, tables } = await json(`cv --spec cv.yaml --folds 3 --workers 1 ${tinyDigits}`);
  const [half] = tables[0].rows;
  expect(spec).toMatchObject({ rows: ['half', 'nmf'], folds: 3 });
  expect(new Set(half.metrics.psnrDb.values).size).toBe(3);
  expect(tables[0].comparisons[0]).toMatchObject({ row: 'nmf', test: 'corrected paired t', n: 3 });
});

test('a diverging trial exits with 1, names its step and leaves the other rows', async () => {
  const diverging = `${tinyRadio} training.learningRate=1000 training.weightDecay=10
    training.steps=40 training.epochs=1`;
  const { status, stdout } = await newUser().siglab(
    `reproduce radio --table separation ${diverging} --json`,
  );
  expect(status).toBe(1);
  const [mixture, paper] = JSON.parse(stdout).tables[0].rows;
  expect([mixture, paper].map(({ metrics }) => metrics.ber.n)).toEqual([1, 0]);
  expect(paper.failures[0].status).toMatch(/failed.*step \d+/);
});

describe.concurrent('bad input exits with 2 and one message', () => {
  test.for([
    ['run radio --set training.stesp=1', /Did you mean "training\.steps"/],
    ['reproduce radio --backend cuda', /GPU/],
    ['run radio --thread 1', /Unknown argument: thread/],
  ])('%s', ([line, message]) => expectBadInput(newUser({ hasCompiler: true }), line, message));

  test('a damaged data file, before an earlier study trains', async () => {
    const user = newUser({ hasCompiler: true });
    const folder = join(user.home, 'data', 'mnist');
    fs.mkdirSync(folder, { recursive: true });
    for (const name of ['t10k-images-idx3-ubyte.gz', 't10k-labels-idx1-ubyte.gz']) {
      fs.writeFileSync(join(folder, name), Buffer.from('1f8b0800', 'hex'));
    }
    await expectBadInput(user, 'reproduce', /t10k-.*data fetch mnist --force/);
    expect((await user.json('data list')).dataSets).toContainEqual(
      expect.objectContaining({ name: 'mnist', state: 'damaged' }),
    );
  });
});

test.for([
  ['SIGINT', 130, 'interrupted'],
  ['SIGKILL', null, undefined],
])('%s in mid-training leaves every run readable', async ([signal, exit, status], { skip }) => {
  skip(process.platform === 'win32', 'Windows cannot send a signal to another process');
  const { siglab, store } = newUser();
  const endless = `${tinyRadio} training.steps=1000000 training.epochs=10000 training.patience=10000`;
  const running = siglab(`reproduce radio --table separation --workers 2 --threads 2 ${endless}`);
  const learning = () => [...store.runs()].filter(({ id }) => store.history(id).length > 1);
  try {
    await vi.waitUntil(() => learning().length === 2, { timeout: 100_000 });
  } finally {
    running.child.kill(signal);
  }
  expect(await running).toMatchObject({ status: exit, stdout: '' });
  const statusesOf = (runs) => runs.map(({ outcome }) => outcome?.status).sort();
  expect(statusesOf([...store.runs()])).toEqual(['finished', status, status]);
  expect(statusesOf(learning())).toEqual([status, status]);
});
