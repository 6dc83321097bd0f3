import fs from 'node:fs';
import { join } from 'node:path';
import { BadInputError } from '@siglab/core';
import fc from 'fast-check';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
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

test('the attempts at a trial are found, whatever their threads, label and key order', () => {
  const ids = [store.start(trial).id, store.start(trial).id];
  const same = { ...trial, threads: 1, label: 'x', config: { group: { b: [2, 3] }, a: 1 } };
  const others = [
    { study: 'other' },
    { config: { a: 1, group: { b: [3, 2] } } },
    { seed: 1 },
    { split: { outer: { index: 0, count: 5 } } },
    { data: { name: 'generated', digest: 'e' } },
    { backend: 'eager' },
    { code: { version: '1.0.0', hash: 'i' } },
  ].map((change) => ({ ...trial, ...change }));
  expect(store.attemptsAt([same, ...others])).toEqual([
    ids.sort().reverse(),
    ...others.map(() => []),
  ]);
});

test("a run's own outcome wins over what was recorded from outside, in either order", () => {
  const [early, late] = [store.start(trial), store.start(trial)];
  early.end(finished);
  for (const { id } of [early, late]) store.endFromOutside(id, { status: 'interrupted' });
  expect(store.read(late.id).outcome.status).toBe('interrupted');
  late.end(finished);
  expect([...store.runs()].map(({ outcome }) => outcome.status)).toEqual(['finished', 'finished']);
});

describe('resuming', () => {
  const again = (change) => store.start({ ...trial, ...change }, store.attemptsAt([trial])[0]);

  /** Two stages of three steps, with a point before each. It dies after `life` writes. */
  function work(writer, life = Infinity) {
    const alive = (write) => life-- > 0 && (write() ?? true);
    for (const stage of [0, 1]) {
      if (!alive(() => writer.log(0, { stage }))) return;
      const { saved, save } = writer.checkpoint();
      for (let step = saved?.[0] ?? 0; step < 3; step++) {
        if (!alive(() => writer.log(step, { loss: step }))) return;
        if (!alive(() => save(Uint8Array.of(step + 1)))) return;
      }
    }
  }
  const pointsOf = ({ id }) => store.history(id).map(({ step, values }) => ({ step, values }));

  test('however often and wherever a trial dies, its history is whole and has no repeats', () => {
    const undisturbed = again();
    work(undisturbed);
    let seed = 0;
    const property = fc.property(fc.array(fc.nat(14), { maxLength: 4 }), (lives) => {
      const own = { ...trial, seed: ++seed };
      const start = () => store.start(own, store.attemptsAt([own])[0]);
      for (const life of lives) work(start(), life);
      const last = start();
      work(last);
      expect(pointsOf(last)).toEqual(pointsOf(undisturbed));
    });
    fc.assert(property, { seed: 1, numRuns: 25 });
  });

  test('the checkpoint, backends and artifacts pass on, and the dead run is closed', () => {
    const first = again();
    first.ranOn('native');
    first.saveArtifact('early.bin', Uint8Array.of(7));
    work(first, 5);
    const second = again();
    expect([...second.checkpoint().saved]).toEqual([2]);
    second.end({ status: 'finished' });
    expect(store.read(second.id)).toMatchObject({
      resumedFrom: first.id,
      outcome: { backendsUsed: ['native'] },
    });
    expect(store.artifacts(second.id)).toEqual(['early.bin']);
    expect(store.read(first.id).outcome.status).toBe('interrupted');
    expect(fs.existsSync(fileOf(first, 'stage-0.checkpoint'))).toBe(false);
  });

  test.each([
    ['a damaged checkpoint', (run) => fs.appendFileSync(fileOf(run, 'stage-0.checkpoint'), '!')],
    ['an empty checkpoint', (run) => fs.truncateSync(fileOf(run, 'stage-0.checkpoint'))],
    ['a lost history', (run) => fs.truncateSync(fileOf(run, 'history.jsonl'))],
    ['other vectors', () => ({ machine: { ...trial.machine, vectorBits: 128 } })],
  ])('with %s, the trial starts from nothing', (_, spoil) => {
    const first = again();
    work(first, 5);
    const second = again(spoil(first));
    expect(second.checkpoint().saved).toBeUndefined();
    expect(store.read(second.id).resumedFrom).toBeUndefined();
  });

  test('a slow checkpoint is made only as often as the run can afford', () => {
    vi.useFakeTimers();
    onTestFinished(() => vi.useRealTimers());
    const { saveIfDue } = again().checkpoint();
    const saved = [];
    for (let second = 0; second < 20; second++) {
      saveIfDue(() => (saved.push(second), vi.advanceTimersByTime(5), Uint8Array.of(second)));
      vi.advanceTimersByTime(1000);
    }
    expect(saved).toEqual([0, 6, 16]);
  });

  test('pruning takes checkpoints and drafts, and nothing else', () => {
    const writer = again();
    work(writer);
    writer.saveArtifact('model.bin', Uint8Array.of(1));
    for (const name of ['.a.tmp', 'artifacts/.b.tmp']) fs.writeFileSync(fileOf(writer, name), '');
    store.prune([writer.id]);
    expect(fs.readdirSync(fileOf(writer, ''), { recursive: true }).sort()).toEqual([
      'artifacts',
      join('artifacts', 'model.bin'),
      'history.jsonl',
      'run.json',
    ]);
  });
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
