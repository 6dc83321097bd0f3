import { isDeepStrictEqual } from 'node:util';
import { BadInputError } from '@siglab/core';
import { type FlatSettings, mergeSettings, show, toConfig, typedAs } from './settings.ts';
import type { DataSource, Profile, Study } from './study.ts';

/** A checked config with its loaded data: a trial but for its seed. */
export interface Plan {
  study: Study;
  config: Record<string, unknown>;
  data: DataSource;
}

export function planTrial(study: Study, profile: Profile, ...layers: (object | undefined)[]): Plan {
  return planOf(study, study.profiles[profile].settings, ...layers);
}

/** From the defaults and these layers of settings alone, such as a stored config. */
export function planOf(given: Study, ...layers: (object | undefined)[]): Plan {
  const checked = toConfig(given, mergeSettings(given, ...layers));
  const { study, config } = given.inherited?.(checked) || { study: given, config: checked };
  const data = study.data(config);
  // Nothing has checked the types of a user's file.
  if (typeof data?.name === 'string' && typeof data.digest === 'string') {
    return { study, config, data };
  }
  throw new BadInputError(
    `data() of ${study.name} must return a name and a digest, both as text, and cannot be async.`,
  );
}

/**
 * All that a row sets on top of the profile. Refuses an override that would leave the row's results
 * under a name that is no longer true.
 */
export function rowSettings(
  study: Study,
  profile: Profile,
  place: { table: string; row: string },
  overrides: FlatSettings,
): FlatSettings {
  const table = study.tables[place.table];
  const row = table.rows[place.row];
  const defining = mergeSettings(study, table.settings, row.settings);
  for (const [key, value] of Object.entries(overrides)) {
    if (!(key in defining) || isDeepStrictEqual(value, defining[key])) continue;
    throw new BadInputError(
      `${key} cannot be ${show(value)} here: row "${place.row}" of table "${place.table}" is ` +
        `defined by ${key} = ${show(defining[key])}. ` +
        `Leave it out, or try it in a single trial with \`siglab run ${typedAs(study)}\`.`,
    );
  }
  const shared = tableSettings(study, profile, place.table);
  return mergeSettings(study, shared, defining, row.profiles?.[profile], overrides);
}

/** All that a table sets on top of the profile. */
export function tableSettings(study: Study, profile: Profile, id: string): FlatSettings {
  const { profiles, settings } = study.tables[id];
  return mergeSettings(study, profiles?.[profile]?.settings, settings);
}
