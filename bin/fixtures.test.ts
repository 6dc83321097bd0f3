// Files that earlier versions wrote must keep opening. Never write these fixtures again.
import fs from 'node:fs';
import { join } from 'node:path';
import { digitsModelFormat, separateMixture } from '@siglab/experiments';
import { decodeSafetensors } from '@siglab/formats';
import { RunStore } from '@siglab/tracking';
import { readResults, report } from 'siglab';
import { expect, test } from 'vitest';
import { decodeCheckpoint } from '../packages/experiments/src/training/checkpoint.ts';
import { findDescription } from '../packages/siglab/src/own-studies/description.ts';

const fixtures = join(import.meta.dirname, 'fixtures');
const store = new RunStore();
fs.cpSync(join(fixtures, 'version-1'), store.home, { recursive: true });
const [trained, , interrupted] = store.runs();

test('a campaign of version 1 gives the scores of its results file, and its figures', async () => {
  const { id, tables, report: page } = await report([], { store });
  const recorded = readResults(join(fixtures, 'version-1', 'campaigns', id, 'results.json'));
  const means = ({ rows }) => rows.map(({ metrics }) => metrics.psnrDb.mean);
  expect(means(tables[0])).toEqual(means(recorded.tables[0]));
  expect(recorded.tables[0].rows[1].trials[0].config).toEqual(trained.config);
  expect(fs.readFileSync(page, 'utf8')).toMatch(/It separates.*<image.*mark-line/s);
});

test("the description of a user's study, of version 1, is found by the hash of its code", () => {
  const hash = '6204498ffa396507e7a383e168def9b31887bd11205c8824e76320478f5f9c11';
  expect(findDescription({ hash })).toEqual({
    name: 'denoise',
    title: 'Taking the noise off sine tones',
    metrics: { psnrDb: { label: 'PSNR (dB)', better: 'higher', leastEffect: 0.2 } },
    curves: [{ kind: 'curves', title: 'Learning', history: 'validation', label: 'PSNR (dB)' }],
  });
});

test('a checkpoint of version 1 is taken over, with its history', () => {
  const { id, outcome, ...trial } = interrupted;
  const writer = store.start(trial, [id]);
  const { standing } = decodeCheckpoint(writer.checkpoint().saved, trial.config.training);
  expect(standing.steps).toBe(20);
  expect(store.history(writer.id)).toEqual(store.history(id));
});

test('a model of version 1 gives what it gave when it was saved', async () => {
  const read = (name) => fs.readFileSync(store.findArtifact(trained.id, `${name}.safetensors`));
  const firstOf = (name) =>
    decodeSafetensors(read(`${name}.array`), name).arrays[name].values.slice(0, 28 * 28);
  const mixture = firstOf('mixture').map((halved) => 2 * halved);
  const [estimate] = await separateMixture(
    digitsModelFormat.decode(read('model'), 'model'),
    mixture,
  );
  expect([...estimate]).toEqual([...firstOf('estimate-1')].map((ink) => expect.closeTo(ink, 4)));
});

test('a results file of version 2 gives each trial whole', () => {
  const [{ rows }] = readResults(join(fixtures, 'version-2', 'results.json')).tables;
  expect(rows[0].trials[2]).toMatchObject({
    study: 'gallery',
    status: 'finished',
    config: { skill: 0.1 },
    split: { outer: { index: 2, count: 3 }, grouped: true },
  });
});
