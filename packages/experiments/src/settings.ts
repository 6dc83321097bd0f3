import { BadInputError } from '@siglab/core';
import { isGroup } from '@siglab/tracking';
import { closest } from 'fastest-levenshtein';
import { z } from 'zod';
import type { Study } from './study.ts';

/** Settings by dotted key: `{ 'training.steps': 100 }`. */
export type FlatSettings = Record<string, unknown>;

export interface SettingDescription {
  key: string;
  default: unknown;
  /** As JSON Schema names it. */
  type?: string | string[];
  choices?: unknown[];
  description?: string;
}

/** A sweep merges settings for each of thousands of points. */
const descriptions = new WeakMap<Study['config'], SettingDescription[]>();

export function describeSettings({ config }: Study): SettingDescription[] {
  const described = descriptions.get(config) ?? describeSchema(config);
  descriptions.set(config, described);
  return described;
}

function describeSchema(config: Study['config']): SettingDescription[] {
  const describe = (
    schema: z.core.JSONSchema._JSONSchema,
    path: string[],
  ): SettingDescription[] => {
    if (typeof schema === 'boolean') return [];
    const { properties, description, type } = schema;
    if (properties) {
      return Object.entries(properties).flatMap(([name, part]) => describe(part, [...path, name]));
    }
    const value = valueAt(defaults, path);
    return [{ key: path.join('.'), default: value, type, choices: schema.enum, description }];
  };
  const defaults = config.parse({});
  return describe(z.toJSONSchema(config, { io: 'input', unrepresentable: 'any' }), []);
}

/** Merges layers of settings, nested or dotted, the last winning. Refuses an unknown key. */
export function mergeSettings(study: Study, ...layers: (object | undefined)[]): FlatSettings {
  const keys = describeSettings(study).map(({ key }) => key);
  const flatten = (value: unknown, key: string): [string, unknown][] => {
    if (keys.includes(key)) return value === undefined ? [] : [[key, value]];
    const members = keys.filter((known) => known.startsWith(`${key}.`));
    if (isGroup(value) && (members.length > 0 || Object.keys(value).length > 0)) {
      return Object.entries(value).flatMap(([name, part]) => flatten(part, `${key}.${name}`));
    }
    if (members.length > 0) {
      throw new BadInputError(`${key} is a group of settings. Set one of ${members.join(', ')}.`);
    }
    throw new BadInputError(
      `${study.name} has no setting "${key}". Did you mean "${nearestKey(key, keys)}"? ` +
        `\`siglab list ${typedAs(study)}\` shows them all.`,
    );
  };
  const entries = layers.flatMap((layer) => Object.entries(layer ?? {}));
  return Object.fromEntries(entries.flatMap(([key, value]) => flatten(value, key)));
}

/** Fills in the defaults and checks every value. */
export function toConfig(study: Study, settings: FlatSettings): Record<string, unknown> {
  const result = study.config.safeParse(nest(Object.entries(settings)));
  if (result.success) return result.data;
  const [{ code, path, message }] = result.error.issues;
  const where = `${path.join('.')}.`;
  const setting = describeSettings(study).find(({ key }) => where.startsWith(`${key}.`));
  const reason = message.replace(/\.$/, '');
  if (!setting) throw new BadInputError(`These ${study.name} settings do not fit: ${reason}.`);
  const { key } = setting;
  const value = key in settings ? settings[key] : setting.default;
  // A study's own check names its own remedy.
  const remedy = code === 'custom' ? '' : ` The default is ${show(setting.default)}.`;
  throw new BadInputError(
    `${key} = ${show(value)} does not suit ${study.name}. ${reason}.${remedy}`,
  );
}

/** What names the study in a command. */
export function typedAs({ name, source }: Study): string {
  return source?.file ? `"${source.file}"` : name;
}

/** A value as the user would type it. */
export function show(value: unknown): string {
  return typeof value === 'number' ? String(value) : JSON.stringify(value);
}

/** A key typed without its group, such as `steps`, is nearest to the key that ends that way. */
function nearestKey(typed: string, keys: string[]): string {
  const lastPart = (key: string) => key.slice(key.lastIndexOf('.') + 1);
  const match = closest(typed, [...keys, ...keys.map(lastPart)]);
  return keys.find((key) => lastPart(key) === match) ?? match;
}

function nest(entries: [string, unknown][]): Record<string, unknown> {
  const root: Record<string, unknown> = {};
  for (const [key, value] of entries) place(root, key.split('.'), value);
  return root;
}

function place(group: Record<string, unknown>, [name, ...rest]: string[], value: unknown): void {
  const inner = isGroup(group[name]) ? group[name] : {};
  group[name] = rest.length > 0 ? inner : value;
  if (rest.length > 0) place(inner, rest, value);
}

export function valueAt(tree: unknown, path: string[]): unknown {
  return path.reduce((node, name) => (isGroup(node) ? node[name] : undefined), tree);
}
