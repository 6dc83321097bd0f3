import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { BadInputError, digestOf, groupsOf } from '@siglab/core';
import { collectResults, toPage } from '@siglab/reports';
import {
  type Campaign,
  CampaignStore,
  differingKeys,
  flattened,
  formatSettings,
  identityOf,
  type Run,
  RunStore,
  type StoredTable,
} from '@siglab/tracking';
import { draw, type Reported } from './campaigns.ts';
import {
  type Description,
  descriptionOf,
  findDescription,
  studiesFolder,
} from './own-studies/description.ts';
import { builtInStudy, loadStudy } from './own-studies/load.ts';
import { findCampaign, findRun, refuseShared } from './runs.ts';

/** Draws a campaign again, by default the latest, or else draws the named runs side by side. */
export async function report(
  ids: string[] = [],
  { store = new RunStore() } = {},
): Promise<Reported> {
  const file = ids.find((id) => /\.json$/i.test(id));
  if (file) {
    throw new BadInputError(
      `A report is drawn from stored runs, which ${file} does not hold. \`siglab gate ${file}\` runs them and draws one.`,
    );
  }
  const campaigns = new CampaignStore(store.home);
  const matches =
    ids.length > 1 ? [] : campaigns.campaigns().filter(({ id }) => id.includes(ids[0] ?? ''));
  if (ids.length === 0) {
    if (matches.length > 0) return draw(matches[0], store);
    throw new BadInputError(
      `There is nothing to draw in ${store.home}. Run \`siglab reproduce\`, or name some runs.`,
    );
  }
  if (matches.length > 0 || /^(reproduce|ablate|sweep|cv)-/.test(ids[0])) {
    if (ids.length > 1)
      throw new BadInputError('A report is of one campaign, or of runs. Name one campaign.');
    return draw(findCampaign(ids[0], { store }), store);
  }
  const results = collectResults(store, await asCampaign(ids.map((id) => findRun(id, { store }))));
  return {
    ...results,
    report: campaigns.saveOutput(results.id, 'report.html', await toPage(store, results)),
  };
}

async function asCampaign(runs: Run[]): Promise<Campaign> {
  runs.forEach(refuseShared);
  const loaded = await Promise.all(runs.map(async (run) => ({ run, study: await studyOf(run) })));
  // A study with added rows keeps the title and the metrics, and so shares a table with its origin.
  const groups = groupsOf(loaded, ({ study }) => digestOf([study.title, study.metrics]));
  return {
    id: `runs-${digestOf(runs.map(({ id }) => id)).slice(0, 12)}`,
    kind: 'ablate',
    studies: [...new Set(runs.map(({ study }) => study))],
    spec: {},
    profile: "each run's own",
    overrides: {},
    backend: runs[0].backend,
    status: 'finished',
    startedAt: runs[0].startedAt,
    tables: groups.map((group) =>
      tableOf(
        group[0].study,
        group.map(({ run }) => run),
      ),
    ),
  };
}

/** A run holds its scores, but only its study says what they mean. */
async function studyOf({ id, study, code: { study: source } }: Run): Promise<Description> {
  if (!source?.frozen) return descriptionOf(await builtInStudy(study));
  const kept = findDescription(source);
  if (kept) return kept;
  // Earlier versions kept only the bundle. A run's record must not choose any other file to run.
  const bundle = join(studiesFolder(), basename(source.frozen));
  if (existsSync(bundle)) return descriptionOf(await loadStudy(bundle));
  throw new BadInputError(
    `Run ${id} is of the study "${study}", which ${studiesFolder()} does not describe. ` +
      'If you trust its file, `siglab list FILE` adds it.',
  );
}

/** Runs that differ only in their seeds and folds make one row. The first row is the baseline. */
function tableOf(study: Description, runs: Run[]): StoredTable {
  const trials = groupsOf(runs, identityOf).map(([run]) => run);
  const groups = groupsOf(trials, (run) => digestOf(methodOf(run)));
  const methods = groups.map(([run]) => methodOf(run));
  const keys = differingKeys(methods);
  const rows = groups.map((group, at) => ({
    name: groups.length > 1 ? `method ${at + 1}` : study.name,
    note: formatSettings(
      Object.fromEntries(Object.entries(methods[at]).filter(([key]) => keys.includes(key))),
    ),
    trials: group.map(({ id, seed, split }) => ({ seed, split, runId: id })),
  }));
  return {
    study: study.name,
    studyTitle: study.title,
    id: 'runs',
    title: 'Chosen runs',
    notes: [],
    metrics: study.metrics,
    generated: false,
    rows,
    baseline: rows[0].name,
    claims: {},
    searches: [],
    figures: study.curves,
  };
}

function methodOf({ study, config, data, backend, code, split }: Run): Record<string, unknown> {
  const scoredOn = split?.inner
    ? 'validation'
    : split?.outer
      ? `${split.outer.count} folds`
      : 'test';
  return {
    study,
    ...flattened(config),
    'data.name': data.name,
    backend,
    code: code.hash.slice(0, 12),
    scoredOn,
  };
}
