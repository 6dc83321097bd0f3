import { availableParallelism } from 'node:os';
import { toFigures } from '@siglab/core';
import yargs from 'yargs';
import { hideBin } from 'yargs/helpers';
import type { Benchmark, Row } from './benchmark.ts';
import { commands } from './commands/index.ts';
import { leak } from './commands/leak.ts';
import { elastic } from './elastic/index.ts';
import { withShares } from './limits.ts';
import { heldToAvx2 } from './processes.ts';
import { radio, radioLong } from './radio/index.ts';
import { search } from './search/index.ts';
import { signals } from './signals/index.ts';
import { significance } from './significance/index.ts';
import { runs } from './runs/index.ts';
import { stencil } from './stencil/index.ts';
import { tracking } from './tracking/index.ts';
import { infer, train } from './train/index.ts';
import { workers } from './workers/index.ts';

const timings = { train, infer, elastic, radio, ...signals, commands, runs, tracking, workers };
/** These take minutes or need a GPU, so they run only when named. */
const benchmarks: Record<string, Benchmark> = {
  ...timings,
  leak,
  'radio-long': radioLong,
  search,
  significance,
  stencil,
};

const options = await yargs(hideBin(process.argv))
  .scriptName('npm run -s bench --')
  .command('$0 [names..]', 'Time jobs beside their peers, where those are installed')
  .positional('names', {
    type: 'string',
    array: true,
    choices: Object.keys(benchmarks),
    default: Object.keys(timings),
  })
  .options({
    json: { type: 'boolean', describe: 'Print one JSON document' },
    threads: { type: 'number', default: availableParallelism(), describe: 'For both sides' },
    backend: {
      choices: ['native', 'cuda'] as const,
      default: 'native' as const,
      describe: 'With cuda, the peer uses the GPU too',
    },
    only: {
      type: 'string',
      default: '',
      describe: 'Time only the rows whose names end in this pattern',
    },
    avx2: { type: 'boolean', describe: 'Hold siglab and PyTorch to AVX2' },
    steps: { type: 'number', default: 100_000, describe: 'How long `leak` trains' },
    peerCompiles: {
      type: 'boolean',
      default: true,
      describe: 'Also try torch.compile, which takes a minute or two a row',
    },
  })
  .check(
    ({ threads }) =>
      (Number.isInteger(threads) && threads > 0) ||
      `--threads is ${threads}. Give a whole number from 1.`,
  )
  .strict()
  .version(false)
  .fail((message, error) => {
    console.error(message ?? error.message);
    process.exit(2);
  })
  .parse();

if (options.avx2) Object.assign(process.env, heldToAvx2);
const timed: Row[] = [];
for (const name of options.names) timed.push(...(await benchmarks[name](options)));
const { rows, limits } =
  options.backend === 'cuda' ? { rows: timed, limits: undefined } : withShares(timed, options);

if (options.json) console.log(JSON.stringify({ threads: options.threads, limits, rows }, null, 2));
else console.table(Object.fromEntries(rows.map(({ name, ...row }) => [name, readable(row)])));

function readable(row: object) {
  return Object.fromEntries(
    Object.entries(row)
      .filter(([, value]) => !Array.isArray(value))
      .map(([key, value]) => [key, typeof value === 'number' ? toFigures(value, 3) : value]),
  );
}
