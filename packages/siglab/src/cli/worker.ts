// The entry point of the processes that run trials: a pool's workers, and the tasks of Slurm jobs.
import { once } from 'node:events';
import { helpWithShipFeatures, runArrayTask, serveJobs } from '@siglab/experiments';
import { loadStudy } from '../own-studies/load.ts';
import { supervise } from './supervise.ts';

const [role, ...words] = process.argv.slice(2);

if (role === 'pool') {
  await serveJobs(loadStudy, Number(words[0]));
} else if (role === 'ship-features') {
  const [work] = await once(process, 'message');
  await helpWithShipFeatures(work);
} else {
  // The submitting process mirrors the runs, so MLflow's variables are not passed on.
  await supervise((watch) => runArrayTask(words[0], words[1], watch), {}).catch((error) => {
    console.error(error.message);
    process.exitCode = 1;
  });
}
