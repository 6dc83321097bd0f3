import type { Argv } from 'yargs';
import type { OutputFlags } from './output.ts';

export type Program = Argv<OutputFlags>;

/** What one subject adds to the command line. Its handlers import their code only when they run. */
export interface Subject {
  /** Adds commands of its own, such as `demon`. */
  commands?(program: Program): Program;
  /** Adds its part of `separate`. */
  separate?(group: Program): Program;
}

export const text = { type: 'string', requiresArg: true } as const;
export const number = { type: 'number', requiresArg: true } as const;
export const flag = { type: 'boolean' } as const;
/** A positional that must be given. */
export const required = { type: 'string', demandOption: true } as const;

export const outputOptions = {
  out: { ...text, demandOption: true, describe: 'The folder to write to' },
  force: { ...flag, describe: 'Replace existing outputs' },
} as const;

export const engineOptions = {
  backend: { ...text, describe: 'native (default), portable, cuda, tensorflow or eager' },
  threads: { ...number, describe: 'All cores by default. Results do not depend on it' },
} as const;
