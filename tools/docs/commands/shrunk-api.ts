/** What a script in the docs imports in place of siglab: the same API, with its studies shrunk. */
import * as siglab from 'siglab';
import { tinySettingsBeside } from './shrink.ts';

export * from 'siglab';

function shrunk<Options extends Pick<siglab.CampaignOptions, 'settings' | 'over' | 'variants'>>(
  study: string,
  options: Options,
) {
  const tiny = tinySettingsBeside(study, JSON.stringify([options.over, options.variants]));
  return { ...options, seeds: 1, settings: [options.settings ?? [], tiny].flat() };
}

export const run = (study: string, options = {}) => siglab.run(study, shrunk(study, options));
export const ablate = (study: string, options = {}) => siglab.ablate(study, shrunk(study, options));
export const sweep = (study: string, options = {}) => siglab.sweep(study, shrunk(study, options));

export const crossValidate = (study: string, options = {}) =>
  siglab.crossValidate(study, { ...shrunk(study, options), folds: 2, innerFolds: 2 });

export const preview = (kind: 'sweep', [study]: string[], options = {}) =>
  siglab.preview(kind, [study], shrunk(study, options));

export function reproduce([study]: string[], options = {}) {
  const [table] = Object.keys(siglab.studies.find(({ name }) => name === study)?.tables ?? {});
  return siglab.reproduce([study], { table, ...shrunk(study, options) });
}

export const separateWithKnowledge: typeof siglab.separateWithKnowledge = (mixture, known, given) =>
  siglab.separateWithKnowledge(mixture, known, { ...given, channels: [4], training: { steps: 9 } });
