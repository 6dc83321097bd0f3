import { executorOptions } from './executor-options.ts';
import { flag, number, text } from './options.ts';

const texts = { ...text, array: true } as const;

export const campaignOptions = {
  spec: { ...text, describe: 'A YAML or JSON file of these options; flags win over it' },
  seeds: { ...number, describe: 'How many seeds each row is run with' },
  'dry-run': { ...flag, describe: 'Show the trials and their likely time, and stop' },
  'time-limit': { ...text, describe: 'Pause after this long, as in 90s, 45m or 1h30m' },
  save: { ...text, describe: 'Write a results file, or add these tables to it' },
  force: { ...flag, describe: 'With --save, replace what the file has' },
  ...executorOptions,
} as const;

const folds = { group: 'Folds:' };

export const comparisonOptions = {
  row: { ...texts, describe: "Use or start from this row of the study's table; may be repeated" },
  baseline: { ...text, describe: 'The row that the others are compared with' },
  folds: { ...number, ...folds, describe: 'Score each row on this many folds' },
  stratified: { ...flag, ...folds, describe: 'Share each label evenly; on if items have labels' },
  grouped: { ...flag, ...folds, describe: 'Keep each group whole; on if items have groups' },
  'allow-rare-classes': { ...flag, ...folds, describe: 'Accept a class too rare for every fold' },
} as const;

const variants = { group: 'Variants (without any, the rows of the table):' };

export const ablationOptions = {
  variant: { ...texts, ...variants, describe: 'NAME key=value…: a row with these changes' },
  'leave-out': {
    ...texts,
    ...variants,
    describe: 'PART key=value…: the changes that remove a part',
  },
  factor: { ...texts, ...variants, describe: 'key=a,b…: every combination of these levels' },
} as const;

const tuning = { group: 'Tuning, on validation data:' };

export const tuningOptions = {
  over: { ...texts, ...tuning, describe: 'key=a,b,c or key=LOW..HIGH, which may end in :log' },
  sampler: { ...text, ...tuning, describe: 'grid (default for lists), quasi-random or tpe' },
  points: { ...number, ...tuning, describe: 'How many points to try; 32 by default' },
  metric: { ...text, ...tuning, describe: "What to rank by; the study's first by default" },
  halving: { ...flag, ...tuning, describe: 'Start on a small budget, and give the best more' },
  budget: { ...text, ...tuning, describe: 'What halving raises; training.steps by default' },
  'min-budget': { ...number, ...tuning, describe: 'Where halving starts; a ninth by default' },
  'halving-factor': { ...number, ...tuning, describe: 'Keep one in this many; 3 by default' },
  'search-seeds': { ...number, ...tuning, describe: 'Seeds for each point; 1 by default' },
  'round-size': {
    ...number,
    ...tuning,
    describe: 'Points that TPE proposes at once; 4 by default',
  },
  'sampler-seed': { ...number, ...tuning, describe: 'Fixes which points are drawn; 0 by default' },
} as const;

export const nestingOptions = {
  'inner-folds': {
    ...number,
    ...tuning,
    describe: 'Folds that score a point; 3 inside outer folds',
  },
} as const;
