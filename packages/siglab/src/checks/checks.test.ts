import { toyStudy, userFolder } from '../own-studies/toy.test-support.ts';
import fs from 'node:fs';
import { join } from 'node:path';
import { projectRoot } from '@siglab/core';
import { toDocument } from '@siglab/reports';
import { describe, expect, test } from 'vitest';
import { ablate, crossValidate, gate, reproduce, run, RunStore, sweep, verify } from '../index.ts';

/** The toy study with its committed results, which `edit` may falsify. */
async function committed(edit = () => {}, command = (file, options) => reproduce([file], options)) {
  const user = userFolder();
  const options = { store: new RunStore(join(user.folder, 'home')) };
  const document = structuredClone(toDocument(await command(user.file, options)));
  edit(document);
  return { ...user, options, results: user.write('results/toy.json', JSON.stringify(document)) };
}

const elsewhere = ({ machine }) => (machine.processor = 'Another');

/** Its seeds differ far more than any edit moves them. */
function uneven(file, options) {
  fs.writeFileSync(file, toyStudy.replace('uniform(0, 0.1)', 'uniform(0, 100)'));
  return reproduce([file], options);
}

describe('verify', () => {
  test.for([
    ['a table', undefined, 6],
    ['folds', (file, options) => crossValidate(file, options), 5],
    ['a sweep', (file, options) => sweep(file, { ...options, over: { level: [3, 4] } }), 6],
  ])('runs %s again to the same bits, and reuses nothing', async ([, command, count]) => {
    const { results, options } = await committed(undefined, command);
    const before = [...options.store.runs()].length;
    const verified = await verify(results, options);
    expect(verified).toMatchObject({ ok: true, differences: [], standard: 'same bits' });
    expect([...options.store.runs()]).toHaveLength(before + count);
  });

  test('names a changed last bit, in the chosen row alone', async () => {
    const { results, options, editModel } = await committed();
    editModel({ gain: 10 + 2e-15 });
    const { ok, sameCode, differences } = await verify(results, { ...options, row: 'low' });
    expect({ ok, sameCode }).toEqual({ ok: false, sameCode: false });
    const named = (seed) => ({ kind: 'bits', row: 'low', metric: 'score', seed });
    expect(differences).toMatchObject([0, 1, 2].map(named));
    await expect(verify(results, { table: 'level' })).rejects.toThrow(/Choose from "levels"/);
  });

  test('sees through an edited mean', async () => {
    const { results, options } = await committed(
      ({ tables }) => tables[0].rows[1].metrics.score.mean++,
    );
    expect((await verify(results, options)).differences).toMatchObject([{ row: 'high' }]);
  });

  test.for([
    [{ gain: 10.01 }, []],
    [{ gain: 11 }, ['significant', 'significant']],
    [{ breaksAt: 1 }, ['status', 'status']],
    [{ dataName: 'other' }, ['data', 'data']],
  ])('on another machine, %o gives %o', async ([model, kinds]) => {
    const { results, options, editModel } = await committed(elsewhere);
    editModel(model);
    const { ok, differences } = await verify(results, options);
    expect([ok, ...differences.map(({ kind }) => kind)]).toEqual([kinds.length === 0, ...kinds]);
  });

  test('on another machine, a change in every seed counts, however much the seeds differ', async () => {
    const { results, options, editModel } = await committed(elsewhere, uneven);
    editModel({ gain: 11 });
    const { differences } = await verify(results, options);
    expect(differences.map(({ kind }) => kind)).toEqual(['significant', 'significant']);
  });

  test('the same bits are not asked of a trial that ran on another type of node', async () => {
    const { file, write, editModel } = userFolder();
    const results = await reproduce([file]);
    results.tables[0].rows[1].trials[0].run.machine.processor = 'Another';
    const path = write('mixed.json', JSON.stringify(toDocument(results)));
    editModel({ gain: 10.01 });
    expect(await verify(path, { row: 'high' })).toMatchObject({ ok: true });
    expect(await verify(path, { row: 'low' })).toMatchObject({ ok: false, standard: 'same bits' });
  });

  test('a lone run on another backend is given more seeds, if it is in doubt', async () => {
    const { file, editModel } = userFolder();
    const { id } = await run(file);
    const again = () => verify(id, { backend: 'eager' });
    expect(await again()).toMatchObject({ ok: true, runIds: { length: 1 } });
    editModel({ gain: 11 });
    expect(await again()).toMatchObject({ ok: false, runIds: { length: 5 } });
    fs.rmSync(file);
    expect(await verify(id)).toMatchObject({ ok: true, standard: 'same bits' });
  });
});

describe('the gate', () => {
  const failuresOf = ({ findings }) =>
    findings
      .filter(({ outcome }) => outcome !== 'passed')
      .map(({ outcome, row, metric }) => [outcome, row, metric].filter(Boolean).join(' '));

  test.for([
    ['no change', {}, []],
    ['a gain', { gain: 20 }, []],
    ['a sure loss, on one row below the least effect', { gain: 9.6 }, ['worse high score']],
    ['a NaN in one seed', { breaksAt: 2 }, ['failed low', 'failed high']],
    ['other data, however good', { dataName: 'easy', gain: 20 }, ['other data']],
    ['a study that no longer loads', { gain: '' }, ['missing']],
  ])('judges %s', async ([, model, failures]) => {
    const { folder, options, editModel } = await committed();
    editModel(model);
    const result = await gate([join(folder, 'results')], options);
    expect([result.ok, ...failuresOf(result)]).toEqual([failures.length === 0, ...failures]);
  });

  test('a loss within the noise passes, and one in a metric that should fall does not', async () => {
    const { results, options, editModel } = await committed(({ tables: [{ metrics, rows }] }) => {
      metrics.score.better = 'lower';
      rows[0].metrics.score.std = 5;
    });
    editModel({ gain: 11 });
    expect(failuresOf(await gate([results], options))).toEqual(['worse high score']);
  });

  test('a loss in every seed fails, however much the seeds differ', async () => {
    const { results, options, editModel } = await committed(undefined, uneven);
    editModel({ gain: 9 });
    expect(failuresOf(await gate([results], options))).toEqual([
      'worse low score',
      'worse high score',
    ]);
  });

  test("of several files with one table's name, the same command's is judged", async () => {
    const withLevel = (level) => (file, options) =>
      ablate(file, { ...options, variants: { new: { level } } });
    const { file, folder, results, options, write, editModel } = await committed(
      undefined,
      withLevel(2),
    );
    editModel({ gain: 9.6 });
    for (const [name, level] of Object.entries({ a: 5, b: 2 })) {
      write(`now/${name}.json`, JSON.stringify(toDocument(await withLevel(level)(file, options))));
    }
    const judged = await gate([results], { current: join(folder, 'now') });
    expect(failuresOf(judged)).toEqual(['worse new score']);
  });

  test('a row, a file or a number that is missing fails', async () => {
    const { results, write } = await committed();
    const against = async (edit) => {
      const document = JSON.parse(fs.readFileSync(results, 'utf8'));
      edit(document.tables[0].rows);
      const current = write(
        'now.json',
        Buffer.from(`\ufeff${JSON.stringify(document)}`, 'utf16le'),
      );
      return failuresOf(await gate([results], { current }));
    };
    expect(await against(() => {})).toEqual([]);
    expect(await against((rows) => rows.pop())).toEqual(['missing high score']);
    expect(await against(([low]) => low.trials.pop())).toEqual(['missing low']);
    expect(await against(([low]) => (low.metrics.score.mean = NaN))).toEqual(['missing low score']);
    expect(failuresOf(await gate([results], { current: 'absent.json' }))).toEqual(['missing']);
  });

  test('what the time limit cuts off fails', async () => {
    const { results, options, write } = await committed();
    const stall =
      'await new Promise((_, stop) => signal.addEventListener("abort", stop)); return {';
    write('my study.ts', toyStudy.replace('{ seed,', '{ signal, seed,').replace('return {', stall));
    const result = await gate([results], { ...options, timeLimitSeconds: 0.1 });
    expect(failuresOf(result)).toContain('missing low score');
  });

  test("the project's own results pass against themselves", async () => {
    const results = join(projectRoot, 'results');
    const { findings } = await gate([results], { current: results });
    expect(findings.filter(({ outcome }) => outcome !== 'passed')).toEqual([]);
    expect(new Set(findings.map(({ study }) => study)).size).toBe(5);
  });

  test('results with no least effect, and a folder with none, are refused', async () => {
    const { folder, results } = await committed(
      ({ tables }) => delete tables[0].metrics.score.leastEffect,
    );
    await expect(gate([results])).rejects.toThrow(/no least effect for score/);
    await expect(gate([join(folder, 'parts')])).rejects.toThrow(/no results file/);
  });
});
