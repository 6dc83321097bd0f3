import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { runSearch, searchSchema } from '@siglab/experiments';
import { z } from 'zod';
import type { Problem } from './problems.ts';

/** The regret of each point in the order tried, and the time spent choosing them. */
export interface Attempt {
  regrets: number[];
  seconds: number;
}

/** Of the best of the first points. Regrets below 1e-5 are all alike, so none sways a mean. */
export function logRegret({ regrets }: Attempt, points: number): number {
  return Math.log(1e-5 + Math.min(...regrets.slice(0, points).filter(Number.isFinite)));
}

export type Searcher = (problem: Problem, points: number, seed: number) => Promise<Attempt>;

export const ours: Searcher = async ({ space, regret }, points, seed) => {
  const start = performance.now();
  const search = searchSchema.parse({ space, method: 'tpe', points, seed });
  const [results] = await runSearch(search, async (round) =>
    round.map(({ point }) => regret(point)),
  );
  const regrets = results.toSorted((a, b) => a.index - b.index).map(({ loss }) => loss);
  return { regrets, seconds: (performance.now() - start) / 1000 };
};

const proposalSchema = z.object({ point: z.record(z.string(), z.unknown()), seconds: z.number() });

/** One Python process serves every search. */
export async function startOptuna(python: string) {
  const peer = spawn(python, ['-B', join(import.meta.dirname, 'peer.py')], {
    env: { ...process.env, OMP_NUM_THREADS: '1' },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const lines = createInterface(peer.stdout)[Symbol.asyncIterator]();
  const read = async (): Promise<unknown> => JSON.parse((await lines.next()).value);
  const send = (message: unknown) => peer.stdin.write(`${JSON.stringify(message)}\n`);
  const searcher =
    (multivariate: boolean): Searcher =>
    async ({ space, regret }, points, seed) => {
      send({ space: searchSchema.parse({ space }).space, points, seed, multivariate });
      const attempt: Attempt = { regrets: [], seconds: 0 };
      while (attempt.regrets.length < points) {
        const { point, seconds } = proposalSchema.parse(await read());
        attempt.seconds += seconds;
        attempt.regrets.push(regret(point));
        send(attempt.regrets.at(-1));
      }
      return attempt;
    };
  const name = z.string().parse(await read());
  return {
    searchers: new Map([
      [name, searcher(false)],
      [`${name}, multivariate`, searcher(true)],
    ]),
    stop: () => peer.stdin.end(),
  };
}
