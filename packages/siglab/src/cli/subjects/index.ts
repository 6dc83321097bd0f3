import type { Program, Subject } from '../options.ts';
import { digits } from './digits.ts';
import { elastic } from './elastic.ts';
import { files } from './files.ts';
import { radio } from './radio.ts';
import { ships } from './ships.ts';
import { vsp } from './vsp.ts';

const subjects: Subject[] = [files, radio, vsp, elastic, digits, ships];

/** Adds the tools for a user's own files. */
export function withTools(program: Program): Program {
  const add = (part: keyof Subject) => (start: Program) =>
    subjects.reduce((sum, subject) => subject[part]?.(sum) ?? sum, start);
  return add('commands')(program).command(
    'separate',
    'Separate the sources in a file of your own',
    (group) =>
      add('separate')(group)
        .example('$0 separate vsp well.sgy --out fields', 'Up- and down-going waves')
        .example('$0 separate radio --help', 'The options for one kind of signal')
        .demandCommand(1, 'Say what kind of signal to separate'),
  );
}
