import { deepStrictEqual } from 'node:assert';
import { type Benchmark, isChosen } from '../benchmark.ts';
import { timeCommand } from '../command-line.ts';

const name = 'workers/radio';
const trials = ['ablate', 'radio', '--row', 'improved', '--row', 'paper'];

/** Four quick trials on two workers of one thread each, beside one such worker, start-up and all. */
export const workers: Benchmark = async (options) => {
  if (!isChosen(name, options)) return [];
  const time = async (workers: number, threads: number, ...size: string[]) => {
    const words = [`--workers=${workers}`, `--threads=${threads}`, ...size];
    console.error(`${name}: ${words.join(' ')}`);
    const { seconds, printed } = await timeCommand([...trials, ...words]);
    return { seconds, tables: JSON.parse(printed).tables };
  };
  // These fill the cache of kernels, so that no side pays for the compiler.
  for (const threads of [1, 2]) await time(1, threads, '--seeds=1', '--set=training.steps=10');
  const one = await time(1, 1, '--seeds=2');
  const two = await time(2, 2, '--seeds=2');
  const threaded = await time(1, 2, '--seeds=2');
  deepStrictEqual([two.tables, threaded.tables], [one.tables, one.tables]);
  return [
    {
      name,
      seconds: two.seconds,
      peer: 'one worker',
      peerSeconds: one.seconds,
      ratio: one.seconds / two.seconds,
      oneWorkerOnTwoThreadsSeconds: threaded.seconds,
    },
  ];
};
