import { BadInputError } from '@siglab/core';
import { readInputFile, reasonOf } from '@siglab/formats';
import { isGroup } from '@siglab/tracking';
import { parse } from 'yaml';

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

export function readMapping(path: string): Record<string, unknown> {
  const text = new TextDecoder().decode(readInputFile(path, 1));
  if (text.includes('\0')) {
    throw new BadInputError(`${path} is not UTF-8 text. Save it as UTF-8 YAML or JSON.`);
  }
  const settings = parseYaml(text, path);
  if (isGroup(settings)) return settings;
  throw new BadInputError(`${path} holds no settings. Write lines such as "key: value".`);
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

/** JSON is YAML too. */
function parseYaml(text: string, name: string): unknown {
  try {
    const value: unknown = parse(text, { merge: true, logLevel: 'error' });
    // This throws on an alias that contains itself.
    JSON.stringify(value);
    return value;
  } catch (cause) {
    const reason = reasonOf(cause).split('\n')[0].replace(/:$/, '');
    throw new BadInputError(`${name} is not valid YAML or JSON: ${reason}.`, { cause });
  }
}
