import { toyStudy, userFolder } from './toy.test-support.ts';
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BadInputError, loadStudy, reproduce, run, RunStore } from '../index.ts';

const runIdsOf = ({ tables }) => tables[0].rows.flatMap(({ runs }) => runs.map(({ id }) => id));

test("an edit to an import makes old trials stale; a doc's, a comment's or a move does not", async () => {
  const { folder, file, write, editModel } = userFolder();
  const options = { store: new RunStore(join(folder, '..', 'stale')), seeds: 1 };
  const before = await reproduce([file], options);

  write('README.md', 'Notes.');
  write('my study.ts', `// A remark.\n${toyStudy.replaceAll('  ', '    ')}`);
  fs.cpSync(folder, `${folder} moved`, { recursive: true });
  const moved = await reproduce([join(`${folder} moved`, 'my study.ts')], options);
  expect(runIdsOf(moved)).toEqual(runIdsOf(before));

  editModel({ gain: 20 });
  const after = await reproduce([file], options);
  expect(new Set([...runIdsOf(before), ...runIdsOf(after)]).size).toBe(4);
  const [was, is] = [before, after].map(({ tables }) => tables[0].rows[0].metrics.score.mean);
  expect(is - was).toBeCloseTo(10, 10);
});

test('a frozen copy outlives its file, and keeps its identity', async () => {
  const { folder, file } = userFolder();
  const { source } = await loadStudy(file);
  fs.rmSync(folder, { recursive: true });
  expect((await loadStudy(source.frozen)).source).toEqual({ ...source, file });
});

test('a study given as an object shares trials with no other object', async () => {
  const { source: _, ...study } = await loadStudy(userFolder().file);
  const edited = { ...study, trial: async () => ({ score: 0 }) };
  const hashes = [];
  for (const one of [study, study, edited]) hashes.push((await run(one)).code.hash);
  expect(hashes.map((hash) => hash === hashes[0])).toEqual([true, true, false]);
});

test('a file gets the running libraries, its own packages, and the data beside it', async () => {
  const { file, write } = userFolder();
  write('node_modules/zod/index.js', 'throw new Error("a second zod")');
  write('node_modules/half/index.js', 'require("node:os"); module.exports = (x) => x / 2;');
  write('parts/gain.txt', '14');
  write(
    'parts/model.ts',
    `import { readFile } from 'node:fs/promises';
    import * as tensorflow from '@tensorflow/tfjs';
    import half from 'half';
    import { tf, z } from 'siglab';
    import { z as zod } from 'zod';
    if (tensorflow.engine() !== tf.engine() || zod.number !== z.number) throw new Error('copies');
    export const gain = half(await readFile(new URL('gain.txt', import.meta.url), 'utf8'));
    export const breaksAt = -1, dataName = 'some';`,
  );
  expect(Math.floor((await run(file)).outcome.metrics.score)).toBe(7);
});

test.for([
  ['a syntax error', '\nconst x = ;', /bad\.ts:2:11: Unexpected ";"/],
  ['a misspelt import', "import { dropuot } from 'siglab'; dropuot();", /import "dropout"/],
  ['a missing import', "import './absent.ts';", /Could not resolve "\.\/absent\.ts"/],
  ['no default export', 'export const study = 1;', /does not export a study by default/],
  ['a function as the export', 'export default () => {};', /does not export a study by default/],
  ['an error on loading', 'throw new Error("No licence");', /while it loaded: No licence\.$/],
  ['UTF-16', Buffer.from(`\ufeff${toyStudy}`, 'utf16le'), /not UTF-8/],
  ['a wrong direction', toyStudy.replace("'higher'", "'up'"), /"metrics\.score\.better"/],
  ['a setting with no default', toyStudy.replace('.default(1)', ''), /Give each setting/],
  ['no trial', toyStudy.replace('async trial', 'async trail'), /no valid "trial"/],
])('%s gets one line', async ([, text, message]) => {
  const error = await loadStudy(userFolder().write('bad.ts', text)).catch((error) => error);
  expect(error).toBeInstanceOf(BadInputError);
  expect(error.message).toMatch(message);
  expect(error.message).toMatch(/^.*bad\.ts.*$/);
});

test('data with no digest is refused, and a trial that leaves out a metric fails', async () => {
  const { write } = userFolder();
  const vague = write('vague.ts', toyStudy.replace(', digest: dataName', ''));
  await expect(run(vague)).rejects.toThrow(/must return a name and a digest/);
  const { outcome } = await run(
    write('typo.ts', toyStudy.replace('return { score', 'return { scor')),
  );
  expect(outcome).toMatchObject({ status: 'failed', error: 'The trial did not return score.' });
});
