import { PassThrough } from 'node:stream';
import { afterEach, expect, test, vi } from 'vitest';
import { Progress } from './progress.ts';

afterEach(() => vi.useRealTimers());

/** 30 s of compiling, then 25 of 100 steps at one a second. */
function outputOn(terminal) {
  vi.useFakeTimers();
  const stream = Object.assign(new PassThrough(), terminal);
  const progress = new Progress(stream);
  progress.started('toy');
  vi.advanceTimersByTime(30_000);
  for (let step = 1; step <= 25; step++) {
    progress.progress('training', step, 100);
    vi.advanceTimersByTime(1000);
  }
  progress.ended({ outcome: { seconds: 55 } }, { reused: false });
  return stream.read().toString();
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
  expect(output.match(/\n/g)).toHaveLength(1);
});
