import { PassThrough } from 'node:stream';
import { afterEach, expect, test, vi } from 'vitest';
import { Progress } from './progress.ts';

afterEach(() => vi.useRealTimers());

/** 30 s of compiling, then 25 of 100 steps at one a second. */
function outputOn(terminal) {
  vi.useFakeTimers();
  let output = '';
  const progress = new Progress({ ...terminal, write: (text) => (output += text) });
  const trial = progress.started('toy');
  vi.advanceTimersByTime(30_000);
  for (let step = 1; step <= 25; step++) {
    trial.progress('training', step, 100);
    vi.advanceTimersByTime(1000);
  }
  trial.ended({ outcome: { status: 'finished', seconds: 55 } });
  return output;
}

test('a log gets a few plain lines, and compiling does not count towards the time left', () => {
  expect(outputOn({}).split('\n')).toEqual([
    'toy: training 1/100',
    'toy: training 11/100, 89 s left',
    'toy: training 21/100, 79 s left',
    'toy: finished in 55 s',
    '',
  ]);
});

test('a terminal gets a bar that redraws one line', () => {
  const output = outputOn({ isTTY: true, columns: 80 });
  expect(output).toContain('██░░░░░░░░ training 21/100, 79 s left');
  expect(output.match(/toy: .*\n/g)).toEqual(['toy: finished in 55 s\n']);
});

test("a row's name cannot move the cursor", () => {
  const stream = new PassThrough();
  new Progress(stream).started('a\nb\x1b[2Jc').ended({ outcome: { status: 'interrupted' } });
  expect(stream.read().toString()).toBe('a bc: interrupted\n');
});
