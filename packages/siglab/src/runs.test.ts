import { userFolder } from './own-studies/toy.test-support.ts';
import fs from 'node:fs';
import { basename, join } from 'node:path';
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { deleteRuns, findRun, findRuns, report, reproduce, run, RunStore } from './index.ts';

const awkward = `it's "$(odd)" a/b\n=~`;
const user = userFolder();
const levelsOf = (query) => findRuns(query).map(({ config }) => config.level);

beforeAll(async () => {
  user.editModel({ breaksAt: 9 });
  for (const level of [2, 10, -1]) await run(user.file, { settings: { level } });
  await run(user.file, { seed: 9, settings: { level: 3, tag: awkward } });
});

test('runs are filtered and sorted by settings, metrics and fields', () => {
  expect(levelsOf()).toEqual([3, -1, 10, 2]);
  expect(levelsOf({ sort: 'level' })).toEqual([-1, 2, 3, 10]);
  expect(levelsOf({ sort: 'score', reverse: true })).toEqual([10, 2, -1, 3]);
  expect(levelsOf({ where: ['score > 0', 'config.level!=1e1'] })).toEqual([2]);
  expect(levelsOf({ where: ['data.name~toy', 'status=failed'] })).toEqual([3]);
  expect(levelsOf({ where: [`tag=${awkward}`] })).toEqual([3]);
  expect(levelsOf({ status: 'finished', study: 'other' })).toEqual([]);
  expect(() => findRuns({ status: 'done' })).toThrow(/no status "done"/);
});

test("a comparison keeps the runs that JavaScript's own would", () => {
  const tests = {
    '<': (a, b) => a < b,
    '<=': (a, b) => a <= b,
    '=': (a, b) => a === b,
    '!=': (a, b) => a !== b,
    '>=': (a, b) => a >= b,
    '>': (a, b) => a > b,
  };
  const operators = fc.constantFrom(...Object.keys(tests));
  const agrees = fc.property(operators, fc.integer({ min: -2, max: 11 }), (operator, bound) => {
    const expected = [3, -1, 10, 2].filter((level) => tests[operator](level, bound));
    expect(levelsOf({ where: [`level${operator}${bound}`] })).toEqual(expected);
  });
  fc.assert(agrees, { seed: 1 });
});

test.for([
  ['levle=1', /Did you mean "level"/],
  ['level', /--where takes a key/],
  ['level>high', /level is a number/],
  ['constructor=1', /No stored run has/],
])('the condition %s is refused', ([condition, message]) => {
  expect(() => findRuns({ where: [condition] })).toThrow(message);
});

test('any unique part of an id finds its run', () => {
  const [{ id }] = findRuns();
  expect(findRun(id.slice(-8)).id).toBe(id);
  expect(() => findRun('T')).toThrow(/several ids/);
  expect(() => findRun('../runs')).toThrow(/no readable run/);
});

test('chosen runs are drawn side by side, with the settings in which they differ', async () => {
  const ids = findRuns({ status: 'finished', sort: 'level' }).map(({ id }) => id);
  const drawn = await report(ids);
  const rows = drawn.tables[0].rows.map(({ note, metrics }) => [
    note,
    Math.floor(metrics.score.mean),
  ]);
  expect(rows).toEqual([-1, 2, 10].map((level) => [`level = ${level}`, 10 * level]));
  expect(fs.readFileSync(drawn.report, 'utf8')).toContain(ids[2]);
});

test('drawing a run executes no file that its record names', async () => {
  const { folder, file, write } = userFolder();
  const store = new RunStore(`${folder}-runs`);
  const { id, code } = await run(file, { store });
  const path = join(store.folderOf(id), 'run.json');
  const record = JSON.parse(fs.readFileSync(path, 'utf8'));
  const drawnWith = (changes) => {
    fs.writeFileSync(path, JSON.stringify({ ...record, ...changes }));
    return report([id], { store });
  };
  const drawnFrom = (study) => drawnWith({ code: { ...code, study: { ...code.study, ...study } } });
  const planted = write('planted.frozen.mjs', 'globalThis.hasRun = true;');

  expect((await drawnFrom({ frozen: planted })).tables[0].studyTitle).toBe('A toy');
  // As an earlier version left it, with a bundle and no description, in a home that has since moved.
  const frozen = join(folder, 'old home', basename(code.study.frozen));
  expect((await drawnFrom({ hash: 'older', frozen })).tables[0].studyTitle).toBe('A toy');
  await expect(drawnFrom({ hash: 'older', frozen: planted })).rejects.toThrow('does not describe');
  await expect(drawnWith({ study: planted, code: { ...code, study: undefined } })).rejects.toThrow(
    'no study',
  );
  expect(globalThis.hasRun).toBeUndefined();
});

test("a campaign's report is drawn again without its code, and without a deleted run", async () => {
  const { folder, file } = userFolder();
  const store = new RunStore(`${folder}-runs`);
  const first = await reproduce([file], { store });
  const page = fs.readFileSync(first.report, 'utf8');
  for (const path of [folder, first.report]) fs.rmSync(path, { recursive: true });
  expect(fs.readFileSync((await report([], { store })).report, 'utf8')).toBe(page);

  const runs = findRuns({ store, campaign: first.id, where: ['seed=0', 'level=1'] });
  deleteRuns(runs, { store, confirm: deleteRuns(runs).token });
  const { tables } = await report([first.id.slice(-6)], { store });
  expect(tables[0].rows.map(({ metrics }) => metrics.score.n)).toEqual([2, 3]);
});

test('the latest campaign is the one whose command was given last', async () => {
  const { folder, file } = userFolder();
  const store = new RunStore(`${folder}-runs`);
  const ids = [];
  for (const seeds of [1, 2, 1]) ids.push((await reproduce([file], { store, seeds })).id);
  expect((await report([], { store })).id).toBe(ids[0]);
});

test('only the runs of a preview are deleted', async () => {
  const failed = () => findRuns({ status: 'failed' });
  const { token } = deleteRuns(failed());
  await run(user.file, { seed: 9 });
  expect(() => deleteRuns(failed(), { confirm: token })).toThrow(/Nothing was deleted/);
  expect(failed()).toHaveLength(2);

  const folder = new RunStore().folderOf(failed()[0].id);
  deleteRuns(failed(), { confirm: deleteRuns(failed()).token });
  expect(levelsOf()).toEqual([-1, 10, 2]);
  expect(fs.existsSync(folder)).toBe(false);
});
