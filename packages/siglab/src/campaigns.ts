import {
  type Kind,
  planCampaign,
  type Preview,
  previewCampaign,
  runCampaign,
  type RunOptions,
  type SpecInput,
  studies,
  type Study,
} from '@siglab/experiments';
import {
  collectResults,
  failuresOf,
  type Results,
  toDocument,
  toPage,
  toText,
} from '@siglab/reports';
import { type Campaign, CampaignStore, RunStore } from '@siglab/tracking';
import { checkSaving, type SaveOptions, saveResults } from './checks/saving.ts';
import { loadStudy } from './own-studies/load.ts';

/** A built-in study's name, the path of a study's file, or the study itself. */
type Named = string | Study;

export type CampaignOptions = SpecInput & RunOptions & SaveOptions;

/** `report` is the page's path. */
export type Reported = Results & { report: string };

/** Fills in the tables of these studies, or of all, and judges their claims. */
export function reproduce(
  chosen: readonly Named[] = [],
  options?: CampaignOptions,
): Promise<Reported> {
  return conduct('reproduce', chosen, options);
}

/** Compares variants of a method, or the rows of one of the study's tables. */
export function ablate(study: Named, options?: CampaignOptions): Promise<Reported> {
  return conduct('ablate', [study], options);
}

/** Searches settings on validation data, and then compares the winner with where it started. */
export function sweep(study: Named, options: CampaignOptions): Promise<Reported> {
  return conduct('sweep', [study], options);
}

/** Scores a method on folds. With `over`, it is also tuned inside each of them. */
export function crossValidate(study: Named, options?: CampaignOptions): Promise<Reported> {
  return conduct('cv', [study], options);
}

/** Any of the four. A results file holds the `kind`, `studies` and `spec` to give it. */
export async function conduct(
  kind: Kind,
  chosen: readonly Named[],
  options: CampaignOptions = {},
): Promise<Reported> {
  const plan = await planCampaign(kind, await loadAll(chosen), options);
  const { save, force, store } = options;
  if (save !== undefined) checkSaving(plan, save, force);
  const results = await draw(await runCampaign(plan, options), store);
  if (save === undefined) return results;
  const isWhole = results.status === 'finished' && results.tables.flatMap(failuresOf).length === 0;
  if (isWhole) saveResults(results, save);
  else options.monitor?.notify(`${save} is not written, as not every trial has finished.`);
  return results;
}

/** The trials that `conduct` would run, and their likely time. */
export async function preview(
  kind: Kind,
  chosen: readonly Named[],
  options: CampaignOptions = {},
): Promise<Preview> {
  return previewCampaign(await planCampaign(kind, await loadAll(chosen), options), options);
}

/** Writes a campaign's report, results and summary from its stored runs. */
export async function draw(campaign: Campaign, store = new RunStore()): Promise<Reported> {
  const campaigns = new CampaignStore(store.home);
  const results = collectResults(store, campaign);
  const report = campaigns.saveOutput(campaign.id, 'report.html', await toPage(store, results));
  campaigns.saveOutput(campaign.id, 'summary.txt', `${toText(results)}\n`);
  campaigns.saveOutput(
    campaign.id,
    'results.json',
    `${JSON.stringify(toDocument(results), null, 2)}\n`,
  );
  return { ...results, report };
}

function loadAll(chosen: readonly Named[]): Promise<Study[]> {
  return Promise.all([...new Set(chosen.length > 0 ? chosen : studies)].map(loadStudy));
}
