import { BadInputError } from '@siglab/core';
import { z } from 'zod';
import { choose } from './choices.ts';
import { studies } from './studies/index.ts';
import type { Claim, DataSource, Row, Study, Table, TrialContext } from './study.ts';
import { renamedModel } from './training/index.ts';

export interface AddedRow<Config, Parts> extends Partial<Row<Config>> {
  /** Gives the parts to replace. It may wrap the built-in ones. */
  parts?(config: Config, builtIn: Parts): Partial<Parts>;
}

export interface Addition<Config, Own extends z.ZodRawShape, Parts> {
  /** Of the new study. */
  name: string;
  /** The one table to keep. By default, all that the study offers get the rows. */
  table?: string;
  /** New settings, beside the study's. */
  settings?: Own;
  rows: Record<string, AddedRow<Config & z.output<z.ZodObject<NoInfer<Own>>>, Parts>>;
  /** The row that the others are compared with, if not the table's own. */
  baseline?: string;
  claims?: Record<string, Claim>;
}

/** The value of the setting `parts` that replaces nothing. */
const builtIn = 'built-in';

/** A study with more rows in its tables, each of which may bring its own network or loss. */
export function addRows<
  Config extends Record<string, unknown>,
  Data extends DataSource,
  Parts extends object,
  Own extends z.ZodRawShape = Record<never, never>,
>(
  study: Study<Config, Data, string, Parts>,
  addition: Addition<NoInfer<Config>, Own, NoInfer<Parts>>,
): Study<Record<string, unknown>, Data> {
  const { name, rows } = addition;
  const withParts = Object.keys(rows).filter((row) => rows[row].parts);
  const parts = z
    .enum([builtIn, ...withParts])
    .default(withParts[0] ?? builtIn)
    .describe('the row whose network or loss is used');
  const ownSchema = z.object<Own>(addition.settings);
  return {
    ...study,
    name,
    config: widened(study, { ...addition.settings, parts }),
    tables: tablesWith(study, addition),
    tablesForRows: undefined,
    parts: undefined,
    inherited: (config) =>
      config.parts === builtIn &&
      studies.includes(study) && { study, config: study.config.parse(config) },
    data: (config) => study.data(study.config.parse(config)),
    caption:
      study.caption && ((config, data) => study.caption?.(study.config.parse(config), data) ?? ''),
    trial(given, context, data) {
      const config = study.config.parse(given);
      const original = study.parts?.(config);
      const row = rows[parts.parse(given.parts)];
      if (!original || !row?.parts) return study.trial(config, context, data);
      const own = ownSchema.parse(given);
      const replaced =
        typeof row.parts === 'function' && row.parts({ ...config, ...own }, original);
      if (!replaced) {
        throw new BadInputError(
          `The parts of row "${given.parts}" must be a function that returns them: (config, builtIn) => ({ loss }).`,
        );
      }
      for (const part of Object.keys(replaced)) choose('part', part, Object.keys(original));
      const adapted = (inner: TrialContext): TrialContext => ({
        ...inner,
        // Otherwise a tool would load the file into the built-in network.
        saveModel: (bytes) =>
          inner.saveModel('network' in replaced ? renamedModel(bytes, name) : bytes),
        // The study cannot know that its results now depend on this row's parts.
        shared: (sharing, compute) =>
          inner.shared(
            { ...sharing, inputs: { ...sharing.inputs, added: { ...own, parts: given.parts } } },
            (shared) => compute(adapted(shared)),
          ),
      });
      return study.trial(config, adapted(context), data, { ...original, ...replaced });
    },
  };
}

function widened({ name, config }: Study, added: z.ZodRawShape): z.ZodObject {
  if (!(config instanceof z.ZodObject)) {
    throw new BadInputError(`Rows can be added to ${name} only if its config is a z.object.`);
  }
  refuseTaken(`${name} already has a setting`, added, config.shape);
  return config.safeExtend(added);
}

function tablesWith<Config, Own extends z.ZodRawShape, Parts>(
  study: Study,
  { table, rows, baseline, claims }: Addition<Config, Own, Parts>,
): Study['tables'] {
  const added = Object.entries(rows).map(([name, { parts, ...row }]) => {
    if (parts && !study.parts) {
      throw new BadInputError(`${study.name} has no parts. Give row "${name}" settings only.`);
    }
    return [
      name,
      { ...row, settings: { ...row.settings, parts: parts ? name : builtIn } },
    ] as const;
  });
  const extended = (original: Table<Record<string, unknown>>) => {
    refuseTaken(`${study.name} already has a row`, rows, original.rows);
    const kept = Object.entries(original.rows).map(
      ([name, row]) => [name, { ...row, settings: { ...row.settings, parts: builtIn } }] as const,
    );
    const all = Object.fromEntries([...kept, ...added]);
    return {
      ...original,
      rows: all,
      baseline: baseline ?? original.baseline,
      claims: { ...original.claims, ...claims },
    };
  };
  const ids = Object.keys(study.tables);
  const chosen = table === undefined ? (study.tablesForRows ?? ids) : [choose('table', table, ids)];
  return Object.fromEntries(chosen.map((id) => [id, extended(study.tables[id])]));
}

function refuseTaken(fault: string, added: object, existing: object): void {
  const taken = Object.keys(added).find((name) => Object.hasOwn(existing, name));
  if (taken !== undefined) throw new BadInputError(`${fault} "${taken}". Choose another name.`);
}
