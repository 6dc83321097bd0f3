import { dirname, resolve } from 'node:path';
import { BadInputError, blaming } from '@siglab/core';
import { type Kind, parseSpec, refuseUnknownFields, type Spec } from '@siglab/experiments';
import { formatSettings } from '@siglab/tracking';
import { z } from 'zod';
import { readMapping } from '../yaml.ts';
import {
  parseAssignment,
  type SettingFlags,
  splitAssignment,
  userSettings,
} from './user-settings.ts';

/** Those that a spec holds in another form. Any other flag is the spec's field of its name. */
export interface SpecFlags extends SettingFlags {
  study?: string | string[];
  spec?: string;
  row?: string[];
  /** Each is the JSON list of the words that followed one flag. */
  variant?: string[];
  leaveOut?: string[];
  factor?: string[];
  over?: string[];
}

/** The spec file, with each flag in place of its field. Settings add to the file's. */
export function userSpec(kind: Kind, flags: SpecFlags): { studies: string[]; spec: Spec } {
  const file = flags.spec === undefined ? { studies: [], spec: {} } : readSpec(kind, flags.spec);
  const given = parseSpec(kind, {
    ...flags,
    rows: flags.row,
    variants: flags.variant && namedSettings('--variant', flags.variant, formatSettings),
    leaveOut: flags.leaveOut && namedSettings('--leave-out', flags.leaveOut, keyOf),
    factors: flags.factor && dimensions('--factor', flags.factor),
    over: flags.over && dimensions('--over', flags.over),
    settings: [file.spec.settings ?? [], userSettings(flags)].flat(),
  });
  const named = [flags.study ?? []].flat();
  const studies = named.length > 0 ? named : file.studies;
  if (kind !== 'reproduce' && studies.length !== 1) {
    throw new BadInputError(
      `Name one study, as in \`siglab ${kind} radio\`, or as "study" in --spec.`,
    );
  }
  return { studies, spec: { ...file.spec, ...given } };
}

function readSpec(kind: Kind, path: string): { studies: string[]; spec: Spec } {
  const { study = [], ...fields } = readMapping(path);
  return blaming(`In ${path}`, () => {
    refuseUnknownFields(kind, fields);
    const studies = z.array(z.string()).safeParse([study].flat()).data;
    if (!studies) {
      throw new BadInputError(`"study" must be a study's name, or the path of its file.`);
    }
    // A study's file is found from the spec, wherever the command is typed.
    const located = studies.map((name) =>
      /[./\\]/.test(name) ? resolve(dirname(path), name) : name,
    );
    return { studies: located, spec: parseSpec(kind, fields) };
  });
}

/** Without a name before them, each assignment stands alone, and `nameOf` names it. */
function namedSettings(flag: string, groups: string[], nameOf: (settings: object) => string) {
  const entries = groups.flatMap((group): [string, object][] => {
    const words = z.array(z.string()).parse(JSON.parse(group));
    const name = words[0].includes('=') ? undefined : words.shift();
    const changes = words.map((word) => parseAssignment(flag, word));
    if (name === undefined) return changes.map((change) => [nameOf(change), change]);
    if (changes.length > 0) return [[name, Object.assign({}, ...changes)]];
    throw new BadInputError(`${flag} "${name}" changes nothing. Follow the name with key=value.`);
  });
  return eachOnce(flag, entries);
}

function keyOf(change: object): string {
  return Object.keys(change)[0];
}

function dimensions(flag: string, assignments: string[]) {
  return eachOnce(
    flag,
    assignments.map((assignment) => splitAssignment(flag, assignment)),
  );
}

function eachOnce(flag: string, entries: (readonly [string, unknown])[]) {
  const names = entries.map(([name]) => name);
  const twice = names.find((name, at) => names.indexOf(name) < at);
  if (twice === undefined) return Object.fromEntries(entries);
  throw new BadInputError(`${flag} names "${twice}" twice. Give it once.`);
}
