/** The commands in the docs that the check cannot run, and what covers each in its place. */
export const elsewhere = [
  {
    command: /^siglab data fetch /,
    reason: 'it needs the internet',
    coveredBy: 'packages/datasets/src/download.test.ts',
  },
  {
    command: /--backend cuda|^npm run (-s )?check:gpu/,
    reason: 'it needs a GPU',
    coveredBy: 'tools/check-gpu.ts',
  },
  {
    command: /^(\.ci\/with-slurm )?npm test|^sudo apt-get install /,
    reason: 'it is a step of the CI itself',
    coveredBy: '.ci/run',
  },
  {
    command: /^npm install /,
    reason: 'it needs the internet',
    coveredBy: '.ci/check-installs',
  },
  {
    command: /^npm run docs$/,
    reason: 'it writes to the checkout',
    coveredBy: 'tools/docs/blocks.test.ts',
  },
  {
    command: /^mlflow server /,
    reason: 'it never exits, so the check starts its own server on a free port',
    coveredBy: 'bin/mlflow.test.ts',
  },
  {
    command: /^micromamba create |^(SIGLAB_PYTHON=\S+ )?npm run -s bench\b/,
    reason: 'benchmarks take minutes and need their peers, so CI checks only their parts',
    coveredBy: 'tools/bench/train/protocol.test.ts',
  },
];

export const exemptionOf = (line: string) => elsewhere.find(({ command }) => command.test(line));
