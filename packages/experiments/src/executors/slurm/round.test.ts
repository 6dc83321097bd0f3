import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { currentMachine, RunStore } from '@siglab/tracking';
import { expect, test, vi } from 'vitest';
import { Batch } from './batch.ts';
import { Round } from './round.ts';

/** A round of one trial, whose jobs end as the test says. */
function newRound() {
  const store = new RunStore(mkdtempSync(join(process.env.SIGLAB_HOME, 'store-')));
  const spec = {
    ...{ study: 'toy', label: 'a row', config: {}, seed: 0, backend: 'native' },
    ...{ data: { name: 'none', digest: 'd' }, code: { version: '1', hash: 'h' } },
  };
  const plan = { study: { source: { frozen: 'toy.mjs' } } };
  const task = { plan, spec, earlier: [], ignored: [], started() {}, ended: vi.fn() };
  const notify = vi.fn();
  const round = new Round([task], store, notify, 512);
  const [trial] = round.update([]).toSubmit;
  /** Whether the trial is to be submitted again. */
  const jobEnds = (state) => {
    const batch = new Batch(store.home);
    batch.write([trial.job]);
    trial.submittedAs = batch.name;
    const queue = state ? [{ jobName: batch.name, jobId: '1', index: 0, state }] : [];
    return round.update(queue).toSubmit.length === 1;
  };
  const machine = { ...currentMachine(), vectorBits: 256 };
  const startRun = () => store.start({ ...spec, threads: 1, machine });
  return { round, task, notify, jobEnds, startRun };
}

test('a job that times out is submitted again for as long as it gets further', () => {
  const { round, jobEnds, startRun } = newRound();
  const writer = startRun();
  for (let step = 0; step < 5; step++) {
    writer.log(step, { loss: 1 });
    expect(jobEnds('TIMEOUT')).toBe(true);
  }
  const ends = ['NODE_FAIL', undefined, 'PREEMPTED', 'TIMEOUT'];
  expect(ends.map(jobEnds)).toEqual([true, true, true, false]);
  expect(() => round.throwIfIncomplete()).toThrow(/"a row" ended as TIMEOUT\. Raise --time/);
});

test('a cancelled job stays cancelled', () => {
  const { round, jobEnds } = newRound();
  expect(jobEnds('CANCELLED')).toBe(false);
  expect(() => round.throwIfIncomplete()).toThrow(/CANCELLED/);
});

test("a completed job's result is waited for, and narrower vectors are noted", () => {
  const { round, task, notify, jobEnds, startRun } = newRound();
  expect([jobEnds('COMPLETED'), round.isOver]).toEqual([false, false]);
  startRun().end({ status: 'finished' });
  round.update([]);
  expect([round.isOver, task.ended.mock.calls.length]).toEqual([true, 1]);
  expect(notify).toHaveBeenCalledWith(expect.stringContaining('SIGLAB_VECTOR_BITS=256'));
});
