import { BadInputError, reasonOf } from '@siglab/core';
import { readInputText } from '@siglab/formats';
import { isGroup } from '@siglab/tracking';
import { parse } from 'yaml';

/** A config, a spec or a survey. */
export function readMapping(path: string): Record<string, unknown> {
  const text = readInputText(path, 1);
  if (text.includes('\0')) {
    throw new BadInputError(`${path} is not UTF-8 text. Save it as UTF-8 YAML or JSON.`);
  }
  const settings = parseYaml(text, path);
  if (isGroup(settings)) return settings;
  throw new BadInputError(`${path} holds no settings. Write lines such as "key: value".`);
}

/** JSON is YAML too. */
export function parseYaml(text: string, name: string): unknown {
  try {
    // The standard takes a lone CR for the end of a line, but the library does not.
    const value: unknown = parse(text.replace(/\r\n?/g, '\n'), { merge: true, logLevel: 'error' });
    // This throws on an alias that contains itself.
    JSON.stringify(value);
    return value;
  } catch (cause) {
    const reason = reasonOf(cause).split('\n')[0].replace(/:$/, '');
    throw new BadInputError(`${name} is not valid YAML or JSON: ${reason}.`, { cause });
  }
}
