import { mkdtempSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { toDocument, toText } from '@siglab/reports';
import { CampaignStore, RunStore } from '@siglab/tracking';
import { beforeEach, describe, expect, test } from 'vitest';
import { z } from 'zod';
import { ablate, conduct, crossValidate, preview, reproduce, sweep } from './campaigns.ts';

/** Every call of a trial, with what it was given. */
let calls;
let store;
const newStore = () => new RunStore(mkdtempSync(join(process.env.SIGLAB_HOME, 'store-')));
beforeEach(() => {
  calls = [];
  store = newStore();
});

const number = z.number().min(-9).max(9).default(0);
const claim = (better, than) => ({ statement: `${better} wins.`, better, than, on: 'score' });

/** Its score is a + 2b − (x − 3)², with much noise that rows share and a little that they do not. */
const generated = {
  name: 'toy',
  title: 'A toy',
  config: z
    .object({
      a: number,
      b: number,
      x: number,
      training: z.object({ steps: z.int().min(1).default(90) }).prefault({}),
    })
    .refine(({ a, x }) => a + x < 15, 'a and x are too large together'),
  profiles: { quick: { seeds: 1 } },
  metrics: { score: { label: 'Score', better: 'higher' } },
  generated: true,
  data: () => ({ name: 'generated', digest: 'd' }),
  async trial(config, { random, items }) {
    const { a, b, x } = config;
    const luck = 10 * random.stream('shared').uniform();
    calls.push({ ...config, luck, ...items, steps: config.training.steps });
    if (x === -9) throw new Error('It diverged.');
    return { score: a + 2 * b - (x - 3) ** 2 + luck + 0.01 * random.stream(a, b, x).normal() };
  },
  tables: {
    main: {
      title: 'Main',
      rows: { plain: { settings: { a: 0 } }, fancy: { settings: { a: 1 } } },
      claims: { right: claim('fancy', 'plain'), wrong: claim('plain', 'fancy') },
    },
  },
};
const items = Array.from({ length: 60 }, (_, at) => ({ label: at % 2, group: at % 20 }));
const itemised = { ...generated, generated: false, items: () => items };

const effectsOf = ({ tables }) =>
  Object.fromEntries(
    tables[0].comparisons.map(({ row, effect }) => [row, Number(effect.toFixed(1))]),
  );

test('claims get verdicts from paired runs, and one seed gives none', async () => {
  const verdicts = async (seeds) =>
    toDocument(await reproduce([generated], { store, seeds })).claims.map(({ verdict }) => verdict);
  expect(await verdicts(1)).toEqual(['inconclusive', 'inconclusive']);
  expect(await verdicts(3)).toEqual(['supported', 'not supported']);
});

describe('ablate', () => {
  test('variants and parts left out are compared with the row that they start from', async () => {
    const spec = { rows: 'fancy', variants: { more: { b: 1 } }, leaveOut: { a: { a: 0 } } };
    const results = await ablate(generated, { store, ...spec });
    expect(effectsOf(results)).toEqual({ more: 2, 'without a': -1 });
    expect(results.tables[0].comparisons.map(({ outcome }) => outcome)).toEqual([
      'better',
      'worse',
    ]);
    expect(results.tables[0].rows[0].metrics.score.std).toBeGreaterThan(1);
  });

  test('a factorial ablation gives each combination and each main effect', async () => {
    const results = await ablate(generated, { store, factors: { a: [0, 1], b: '0,2' } });
    expect(effectsOf(results)).toEqual({
      'a = 0, b = 2': 4,
      'a = 1, b = 0': 1,
      'a = 1, b = 2': 5,
      'a = 1, on average': 1,
      'b = 2, on average': 4,
    });
  });

  test('folds that share training data are corrected for, and generated ones are not', async () => {
    const comparison = async (study) =>
      (await ablate(study, { store, folds: 4, seeds: 2 })).tables[0].comparisons[0];
    expect(await comparison(itemised)).toMatchObject({ test: 'corrected paired t', n: 8 });
    expect(await comparison(generated)).toMatchObject({ test: 'paired t', n: 8 });
  });

  test('a hostile name stays text, and reaches no path', async () => {
    const name = `"a' $(b) ../c\n<script>\x1b[2J`;
    const results = await ablate(generated, { store, variants: { [name]: { a: 1 } } });
    expect(toDocument(results).tables[0].rows[1].name).toBe(name);
    expect(toText(results)).toContain(String.raw`"a' $(b) ../c\n<script>\x1b[2J`);
    expect(readFileSync(results.report, 'utf8')).not.toContain('<script');
    expect(results.report).toMatch(/campaigns.ablate-\w+.report\.html$/);
  });
});

describe('sweep', () => {
  const over = { x: [0, 1, 2, 3, 4, 5, 6, 7, 8] };
  const winnerOf = ({ tables }) => tables[0].rows[1].runs[0].config;

  test('the winner is reported on draws that no point was scored on', async () => {
    const results = await sweep(generated, { store, over: { x: [1, 3, 5] } });
    expect(winnerOf(results).x).toBe(3);
    expect(effectsOf(results)).toEqual({ 'tuned default': 9 });
    const [searched, reported] = [calls.slice(3, 6), calls.slice(6)];
    expect(new Set(searched.map(({ luck }) => luck)).size).toBe(1);
    expect(reported.map(({ luck }) => luck)).not.toContain(searched[0].luck);
  });

  test('a metric where lower is better is minimised', async () => {
    const study = { ...generated, metrics: { score: { label: 'Loss', better: 'lower' } } };
    expect(winnerOf(await sweep(study, { store, over: { x: [2, 7, 3] } })).x).toBe(7);
  });

  test('halving compares on the same folds and budget, and never on test items', async () => {
    const results = await sweep(itemised, { store, over, halving: true, folds: 3, seeds: 1 });
    const [test, ...searched] = calls.slice(0, -1);
    const foldsOf = (some) => some.map(({ scored }) => scored);
    for (const [steps, xs] of [
      [10, over.x],
      [30, [2, 3, 4]],
      [90, [3]],
    ]) {
      const rung = searched.filter((call) => call.steps === steps);
      expect(rung).toHaveLength(3 * xs.length);
      for (const x of xs)
        expect(foldsOf(rung.filter((call) => call.x === x))).toEqual(foldsOf(searched.slice(0, 3)));
    }
    const seen = new Set(searched.flatMap(({ training, scored }) => [...training, ...scored]));
    expect(test.scored.filter((at) => seen.has(at))).toEqual([]);
    expect(calls.at(-1)).toMatchObject({ x: 3, steps: 90, scored: test.scored });
    expect(readFileSync(results.report, 'utf8')).toContain('the winner is ringed');
  });

  test('a search or a variant that changes the data is pointed out', async () => {
    const study = { ...generated, data: ({ a }) => ({ name: 'generated', digest: `${a}` }) };
    const text = async (over) => toText(await sweep(study, { store, over }));
    expect(await text({ a: [1, 2] })).toContain('easier data');
    expect(await text({ x: [1, 2] })).not.toContain('easier data');
    const variants = { other: { a: 1 } };
    expect(toText(await ablate(study, { store, variants }))).toContain('easier data');
  });

  test('a failed point is shown, and the others go on', async () => {
    const results = await sweep(generated, { store, over: { x: [-9, 2] } });
    expect(winnerOf(results).x).toBe(2);
    expect(toText(results)).toMatch(/point 1, .*failed: It diverged\.[^]*-9 +failed +0 of 1/);
  });

  test('if every point fails there is no winner', async () => {
    const text = toText(await sweep(generated, { store, over: { x: [-9] } }));
    expect(text).toMatch(/tuned default +not run[^]*no winner/);
  });

  test('a paused search resumes to the table of an undisturbed one', async () => {
    const spec = { over: { x: '-8..8' }, points: 12, seeds: 1 };
    const trial = async (...given) => setTimeout(20).then(() => generated.trial(...given));
    const slow = { ...generated, trial };
    const paused = await sweep(slow, { store, ...spec, timeLimitSeconds: 0.15 });
    expect(new CampaignStore(store.home).find(paused.id).status).toBe('paused');
    expect(toText(paused)).toContain('These results are incomplete');

    const resumed = toDocument(await sweep(slow, { store, ...spec }));
    const finished = [...store.runs()].filter(({ outcome }) => outcome.status === 'finished');
    expect(finished).toHaveLength(14);
    // The document is all that it takes to run it again, and names no folder.
    expect(
      toDocument(await conduct(resumed.kind, [slow], { ...resumed.spec, store: newStore() })),
    ).toEqual(resumed);
    expect(resumed.id).toBe(paused.id);
    expect(JSON.stringify(resumed)).not.toContain('store-');
  });
});

describe('cv', () => {
  test('five folds test each item once, with whole groups and even labels', async () => {
    await crossValidate(itemised, { store });
    expect(calls.flatMap(({ scored }) => scored).sort((a, b) => a - b)).toEqual([...items.keys()]);
    for (const { scored } of calls) {
      expect(new Set(scored.map((at) => items[at].group)).size).toBe(4);
      expect(scored.filter((at) => items[at].label === 0)).toHaveLength(6);
    }
  });

  test('nested, each fold picks a winner from its own training items', async () => {
    // The best x tells which third of the items a trial has been kept from.
    const trial = async ({ x }, { items: { training, scored } }) => {
      const unseen = [0, 1, 2].findIndex((item) => ![...training, ...scored].includes(item));
      return { score: x === unseen + 1 ? 1 : 0, held: scored[0] + 1 };
    };
    const study = {
      ...itemised,
      items: () => Array.from({ length: 9 }, (_, at) => ({ group: at % 3 })),
      trial,
    };
    const { tables } = await crossValidate(study, {
      store,
      folds: 3,
      innerFolds: 2,
      over: { x: [1, 2, 3] },
    });
    const runs = tables[0].rows[1].runs;
    expect(runs.map(({ config }) => config.x)).toEqual(
      runs.map(({ outcome }) => outcome.metrics.held),
    );
    expect(runs.map(({ config }) => config.x).sort()).toEqual([1, 2, 3]);
  });

  test('a rare class is refused, or else named', async () => {
    const study = { ...itemised, items: () => [...items, { label: 'rare' }, { label: 'rare' }] };
    await expect(crossValidate(study, { store })).rejects.toThrow(/Class "rare" has 2/);
    const results = await crossValidate(study, { store, allowRareClasses: true });
    expect(toText(results)).toContain('Class "rare" is too rare');
  });
});

describe('a dry run', () => {
  test('says what is done, and stores nothing', async () => {
    await ablate(generated, { store, seeds: 1 });
    const spec = { store, rows: 'plain', seeds: 2, over: { x: '0..5' }, points: 6 };
    const { trials } = await preview('sweep', [generated], spec);
    const states = ['done', ...Array(5).fill('to do'), ...Array(4).fill('later')];
    expect(trials.map(({ state }) => state)).toEqual(states);
    expect([...store.runs()]).toHaveLength(2);
    expect(new CampaignStore(store.home).campaigns()).toHaveLength(1);
  });

  test('extrapolates from a probe that it cuts short', async () => {
    const trial = async ({ training: { steps } }, { progress }) => {
      for (let step = 1; step <= steps; step++)
        await setTimeout(10).then(() => progress('training', step, steps));
    };
    const spec = { store, workers: 1, settings: { 'training.steps': 100_000 } };
    const { estimate } = await preview('cv', [{ ...generated, trial }], spec);
    expect(estimate).toMatchObject({ basis: ['a short probe'], isLowerBound: false });
    expect(estimate.seconds).toBeGreaterThan(5 * 100_000 * 0.009);
  });

  test('scales a stored run to the budget', async () => {
    const { tables } = await ablate(generated, { store, rows: 'plain', seeds: 1, threads: 1 });
    const spec = {
      store,
      rows: 'plain',
      seeds: 4,
      threads: 1,
      settings: { 'training.steps': 180 },
    };
    const { estimate } = await preview('ablate', [generated], spec);
    expect(estimate.seconds).toBeCloseTo(8 * tables[0].rows[0].runs[0].outcome.seconds, 9);
  });
});

test.each([
  ['sweep', {}, /needs settings to search/],
  ['sweep', { over: { y: [1] } }, /no setting "y"/],
  ['sweep', { over: { x: [1, 10] } }, /x = 10 does not suit/],
  ['sweep', { over: { x: '0..10' } }, /x = 10 does not suit/],
  ['sweep', { over: { x: [1, 8], a: [1, 8] } }, /too large together/],
  ['sweep', { over: { x: '0..1:9999', a: '0..1:9999' } }, /99,980,001 points/],
  ['sweep', { over: { x: '0..1:9999' }, folds: 50 }, /limit is 100000/],
  ['sweep', { over: { x: [1] }, metric: 'luck' }, /no metric "luck"/],
  ['sweep', { over: { x: [1, 2] }, budget: 'x' }, /Halving cannot raise x/],
  ['sweep', { over: { x: [1, 2] }, minBudget: 90 }, /not below the full/],
  ['sweep', { over: { a: [1] }, rows: ['plain', 'fancy'] }, /defines row "plain"/],
  ['sweep', { over: { x: [1] }, variants: {} }, /sweep has no option "variants"/],
  ['ablate', { halving: true }, /"halving" needs settings to search/],
  ['ablate', { variants: { default: { a: 1 } } }, /Two rows would be named "default"/],
  ['ablate', { variants: { big: { a: 10 } } }, /a = 10 does not suit/],
  ['ablate', { variants: { big: 10 } }, /variants\.big cannot be 10/],
  ['ablate', { factors: { a: '0..1:50', b: '0..1:50' } }, /2 to 1000 rows/],
  ['ablate', { baseline: 'plane' }, /no baseline row "plane"/],
  ['ablate', { grouped: false }, /"grouped" is a rule for folds/],
  ['ablate', { variants: { ['__proto__']: { a: 1 }, b: { b: 1 } } }, /named __proto__/],
  ['cv', { folds: 1 }, /folds cannot be 1/],
  ['cv', { timeLimitSeconds: 0 }, /time limit must be above 0/],
])('%s with %j is refused before any trial', async (kind, spec, message) => {
  await expect(conduct(kind, [generated], { store, ...spec })).rejects.toThrow(message);
  expect(calls).toEqual([]);
});

test.each([
  [{ generated: false }, { over: { x: [1] } }, /does not say how to hold data out/],
  [{ generated: false, items: () => Array(20).fill({}) }, { grouped: true }, /have no group/],
  [{ generated: false, items: () => Array(3).fill({}) }, {}, /5 folds need/],
])('data that cannot be held out as asked is refused: %#', async (change, spec, message) => {
  await expect(crossValidate({ ...generated, ...change }, { store, ...spec })).rejects.toThrow(
    message,
  );
});
