// The commands that start from what is stored: runs, reports and results files.
import { executorOptions } from './executor-options.ts';
import { engineOptions, number, outputOptions, type Program, required, text } from './options.ts';

const filters = {
  study: { ...text, describe: 'Only this study' },
  status: { ...text, describe: 'Only finished, failed, interrupted or unfinished runs' },
  campaign: { ...text, describe: 'Only the runs of this ablation, sweep or table' },
  where: { ...text, array: true, describe: 'A metric or setting, = != < <= > >= or ~, a value' },
} as const;

const rerunOptions = {
  ...executorOptions,
  ...engineOptions,
  backend: { ...text, describe: 'The recorded one by default' },
} as const;

export function withRecordCommands(program: Program): Program {
  return program
    .command('runs', 'List, show, compare and delete stored runs', runsCommands)
    .command(
      'report [id..]',
      'Draw a report again, without training',
      (command) =>
        command
          .positional('id', { type: 'string', array: true, describe: 'A campaign, or runs' })
          .option('list', { type: 'boolean', describe: 'List the stored campaigns instead' })
          .option('out', {
            ...text,
            describe: 'Export the page, tables and figures to this folder',
          })
          .option('format', {
            ...text,
            implies: 'out',
            describe: 'Only these, of html,md,tex,csv,svg,png',
          })
          .option('force', outputOptions.force)
          .example('$0 report --out paper --format tex,svg', 'Tables and figures for a paper')
          .example('$0 report', 'The latest reproduce, ablate, sweep or cv')
          .example('$0 report c7c728 09e1fa', 'Two runs, side by side'),
      async (flags) => (await import('./report.ts')).redraw(flags),
    )
    .command(
      'verify <target>',
      'Run a stored run or a results file again, and compare',
      (command) =>
        command
          .positional('target', { ...required, describe: "A run's id, or the path of results" })
          .option('table', { ...text, describe: 'Only this table' })
          .option('row', { ...text, describe: 'Only this row' })
          .option('study', { ...text, describe: 'Your own study, if its file has moved' })
          .options(rerunOptions)
          .example('$0 verify results/digits.json --table 3+8 --row nmf', 'One row'),
      async (flags) => (await import('./checks.ts')).verifyTarget(flags),
    )
    .command(
      'gate <results..>',
      'Fail if the studies now do worse than their committed results',
      (command) =>
        command
          .positional('results', {
            ...required,
            array: true,
            describe: 'Files, or folders of them',
          })
          .option('time-limit', { ...text, describe: 'For all of them together, as in 90m or 5h' })
          .option('current', { ...text, describe: 'Judge these results, and run nothing' })
          .options(rerunOptions)
          .example('$0 gate results --time-limit 5h', 'The nightly job'),
      async (flags) => (await import('./checks.ts')).gateResults(flags),
    )
    .command(
      'sync [id..]',
      'Send MLflow the runs that it lacks',
      (command) =>
        command
          .positional('id', { type: 'string', array: true, describe: 'Runs or campaigns; or all' })
          .example('$0 sync', 'Everything, to the server at MLFLOW_TRACKING_URI'),
      async (flags) => (await import('./sync.ts')).syncRuns(flags),
    );
}

function runsCommands(group: Program) {
  return group
    .command(
      ['list', '$0'],
      'List runs, newest first',
      (command) =>
        command
          .options(filters)
          .option('sort', { ...text, describe: 'By this metric or setting, least first' })
          .option('reverse', { type: 'boolean', describe: 'In the opposite order' })
          .option('limit', { ...number, describe: 'At most this many; 30, or all with --json' })
          .example("$0 runs --where 'training.steps>=2000' --sort ber", 'Long runs, best first'),
      async (flags) => (await import('./runs.ts')).listRuns(flags),
    )
    .command(
      'show <id>',
      'Show all that a run records',
      (command) =>
        command
          .positional('id', { ...required, describe: 'Any part that is unique' })
          .example('$0 runs show c7c728', 'Its config, data, machine and scores'),
      async (flags) => (await import('./runs.ts')).showRun(flags),
    )
    .command(
      'compare <ids..>',
      'Show the metrics of runs, and all in which they differ',
      (command) =>
        command
          .positional('ids', { ...required, array: true, describe: 'Two runs or more' })
          .example('$0 runs compare c7c728 09e1fa', 'What changed between two runs'),
      async (flags) => (await import('./runs.ts')).compareRuns(flags),
    )
    .command(
      'delete [ids..]',
      'Preview a deletion, and then confirm it',
      (command) =>
        command
          .positional('ids', { type: 'string', array: true, describe: 'All that match by default' })
          .options(filters)
          .option('confirm', { ...text, describe: 'The token that the preview gave' })
          .example('$0 runs delete --status failed', 'Shows what would go'),
      async (flags) => (await import('./runs.ts')).deleteChosenRuns(flags),
    );
}
