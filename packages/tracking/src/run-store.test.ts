import fs from 'node:fs';
import { join } from 'node:path';
import { BadInputError } from '@siglab/core';
import fc from 'fast-check';
import { beforeEach, expect, test } from 'vitest';
import { currentMachine } from './provenance.ts';
import { RunStore } from './run-store.ts';

const trial = {
  study: 'toy',
  config: { a: 1, group: { b: [2, 3] } },
  seed: 0,
  data: { name: 'generated', digest: 'd' },
  backend: 'native',
  threads: 2,
  code: { version: '1.0.0', hash: 'h' },
  machine: currentMachine(),
};
const finished = { status: 'finished', metrics: { score: 1 }, backendsUsed: [] };

let store;
beforeEach(() => {
  store = new RunStore(fs.mkdtempSync(join(process.env.SIGLAB_HOME, 'store-')));
});
const fileOf = ({ id }, name) => join(store.home, 'runs', id, name);

test('a run is read back as it was written, with no outcome until it ends', () => {
  const writer = store.start(trial);
  expect(store.read(writer.id)).toMatchObject({ ...trial, outcome: undefined });
  writer.saveArtifact('model.bin', Uint8Array.of(1, 2));
  writer.end(finished);
  expect(store.read(writer.id).outcome).toMatchObject(finished);
  expect([...fs.readFileSync(store.findArtifact(writer.id, 'model.bin'))]).toEqual([1, 2]);
  expect(store.findArtifact(writer.id, 'other.bin')).toBeUndefined();
});

test('every number survives, NaN and the infinities too', () => {
  const values = [NaN, Infinity, -Infinity, ...fc.sample(fc.double(), { seed: 1 })]
    .filter((value) => value !== 0)
    .map((loss) => ({ loss }));
  const writer = store.start(trial);
  values.forEach((point, step) => writer.log(step, point));
  writer.end({ ...finished, metrics: { score: NaN } });
  expect(store.history(writer.id).map((point) => point.values)).toEqual(values);
  expect(store.read(writer.id).outcome.metrics).toEqual({ score: NaN });
});

test('a history cut off at any byte gives its whole lines', () => {
  const writer = store.start(trial);
  for (const step of [0, 1, 2]) writer.log(step, { loss: 0.125 });
  const path = fileOf(writer, 'history.jsonl');
  const { size } = fs.statSync(path);
  for (let kept = size; kept >= 0; kept--) {
    fs.truncateSync(path, kept);
    expect(store.history(writer.id)).toHaveLength(Math.floor((3 * kept) / size));
  }
});

test('only a finished run of the same trial is found, whatever its threads and key order', () => {
  store.start(trial);
  store.start(trial).end({ ...finished, status: 'failed' });
  store.start(trial).end({ ...finished, status: 'interrupted' });
  expect(store.findFinished(trial)).toBeUndefined();

  const writer = store.start(trial);
  writer.end(finished);
  const same = { ...trial, threads: 1, config: { group: { b: [2, 3] }, a: 1 } };
  expect(store.findFinished(same).id).toBe(writer.id);
  for (const change of [
    { study: 'other' },
    { config: { a: 1, group: { b: [3, 2] } } },
    { seed: 1 },
    { data: { name: 'generated', digest: 'e' } },
    { backend: 'eager' },
    { code: { version: '1.0.0', hash: 'i' } },
  ]) {
    expect(store.findFinished({ ...trial, ...change })).toBeUndefined();
  }
});

test('a folder without a start record and a stray file are not runs', () => {
  expect([...store.runs()]).toEqual([]);
  const { id } = store.start(trial);
  fs.mkdirSync(join(store.home, 'runs', 'killed-at-once'));
  fs.writeFileSync(join(store.home, 'runs', '.DS_Store'), '');
  expect([...store.runs()].map((run) => run.id)).toEqual([id]);
});

test.each([
  ['{"version": 2}', /run\.json has format version 2.*Update siglab/],
  ['{"version": 1, "stu', /run\.json is damaged/],
])('the record %s is refused by name, and hides no other run', (text, message) => {
  const [bad, good] = [store.start(trial), store.start(trial)];
  good.end(finished);
  fs.writeFileSync(fileOf(bad, 'run.json'), text);
  expect(() => store.read(bad.id)).toThrow(message);
  expect([...store.runs()].map((run) => run.id)).toEqual([good.id]);
});

test('an artifact cannot be saved outside its run', () => {
  expect(() => store.start(trial).saveArtifact('../run.json', Uint8Array.of())).toThrow(
    BadInputError,
  );
});

test('a home that cannot be written to names the remedy', () => {
  fs.writeFileSync(join(store.home, 'file'), '');
  expect(() => new RunStore(join(store.home, 'file')).start(trial)).toThrow(/Set SIGLAB_HOME/);
});
