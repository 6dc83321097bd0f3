import { BadInputError } from '@siglab/core';
import { parseYaml, readMapping } from '../yaml.ts';

export interface SettingFlags {
  config?: string;
  set?: string[];
}

/** The file's settings and then each `--set`, so that the last one wins. */
export function userSettings({ config, set = [] }: SettingFlags): object[] {
  return [
    config === undefined ? {} : readMapping(config),
    ...set.map((word) => parseAssignment('--set', word)),
  ];
}

export function parseAssignment(flag: string, assignment: string): object {
  const [key, value] = splitAssignment(flag, assignment);
  return { [key]: parseYaml(value, `The value in ${flag} ${assignment}`) };
}

export function splitAssignment(flag: string, assignment: string): [key: string, value: string] {
  const [, key, value] = /^\s*([^=]+?)\s*=(.+)$/s.exec(assignment) ?? [];
  if (key === undefined) throw new BadInputError(`${flag} takes key=value, not "${assignment}".`);
  return [key, value];
}
