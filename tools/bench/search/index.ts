import { summarise, unpairedDifference } from '@siglab/statistics';
import { type Benchmark, isChosen } from '../benchmark.ts';
import { pythonWith } from '../processes.ts';
import { type Problem, problems } from './problems.ts';
import { type Attempt, logRegret, ours, type Searcher, startOptuna } from './searchers.ts';

const seeds = 20;
/** A search of 32 points is the start of one of 100. */
const budgets = [32, 100];

/** TPE in rounds beside Optuna's, which sees every result before its next proposal. */
export const search: Benchmark = async (options) => {
  const python = pythonWith('optuna');
  const optuna = python === undefined ? undefined : await startOptuna(python);
  const rows = [];
  try {
    for (const [key, problem] of Object.entries(problems)) {
      if (!budgets.some((points) => isChosen(`search/${key}-at-${points}`, options))) continue;
      console.error(`search/${key}`);
      const own = await overSeeds(ours, problem);
      const peers: [string, Attempt[]][] = [];
      for (const [name, searcher] of optuna?.searchers ?? []) {
        peers.push([name, await overSeeds(searcher, problem)]);
      }
      rows.push(
        ...budgets.map((points) => compare(`search/${key}-at-${points}`, points, own, peers)),
      );
    }
  } finally {
    optuna?.stop();
  }
  return rows.filter(({ name }) => isChosen(name, options));
};

async function overSeeds(searcher: Searcher, problem: Problem): Promise<Attempt[]> {
  const attempts = [];
  for (let seed = 0; seed < seeds; seed++) {
    attempts.push(await searcher(problem, Math.max(...budgets), seed));
  }
  return attempts;
}

/** Regrets are geometric means over the seeds, and times are for one proposal. */
function compare(name: string, points: number, own: Attempt[], peers: [string, Attempt[]][]) {
  const measure = (attempts: Attempt[]) => {
    const logs = summarise(attempts.map((attempt) => logRegret(attempt, points)));
    const { mean } = summarise(attempts.map(({ seconds, regrets }) => seconds / regrets.length));
    return { logs, regret: Math.exp(logs.mean), seconds: mean };
  };
  const { logs, regret, seconds } = measure(own);
  const rivals = peers.map(([name, attempts]) => ({ name, ...measure(attempts) }));
  const best = rivals.toSorted((a, b) => a.regret - b.regret).at(0);
  return {
    name,
    seconds,
    peer: best?.name ?? null,
    peerSeconds: best?.seconds ?? null,
    ratio: best ? best.seconds / seconds : null,
    regret,
    peerRegret: best?.regret ?? null,
    p: best ? unpairedDifference(logs, best.logs).p : null,
    peers: rivals.map(({ logs, ...rival }) => rival),
  };
}
