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
    const value: unknown = parse(withPlainLayout(text), { merge: true, logLevel: 'error' });
    // This throws on an alias that contains itself.
    JSON.stringify(value);
    return value;
  } catch (cause) {
    const reason = reasonOf(cause).split('\n')[0].replace(/:$/, '');
    throw new BadInputError(`${name} is not valid YAML or JSON: ${reason}.`, { cause });
  }
}

/** The library knows neither a lone CR nor the no-break spaces of text copied from a web page. */
function withPlainLayout(text: string): string {
  return text
    .replace(/\r\n?/g, '\n')
    .replace(/^[ \u00a0]+|:\u00a0/gm, (layout) => layout.replaceAll('\u00a0', ' '));
}
