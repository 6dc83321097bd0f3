import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { dataFolder } from '@siglab/core';
import { RunStore } from '@siglab/tracking';
import { expect, test } from 'vitest';
import { runTrial } from '../../run-study.ts';
import { elasticSchema } from './config.ts';
import { elastic } from './index.ts';
import { inversionSurvey, wellSurvey } from './surveys.ts';

const small = {
  data: 'generated',
  window: { cells: 30 },
  blurCells: 6,
  inversion: { bands: 2, iterations: 4 },
};

async function metricsOf(settings) {
  const { outcome } = await runTrial(elastic, { settings: [small, settings], threads: 1 });
  expect(outcome.error).toBeUndefined();
  return outcome.metrics;
}

test("the start on Marmousi-II scores as SciPy's blur of it does", async ({ skip }) => {
  skip(!existsSync(join(dataFolder(), 'marmousi2')), 'needs Marmousi-II in SIGLAB_DATA');
  const { outcome } = await runTrial(elastic, { table: 'inversion', row: 'initial' });
  expect(outcome.metrics.vpSnrDb).toBeCloseTo(7.63, 2);
  expect(outcome.metrics.vsSnrDb).toBeCloseTo(7.6, 2);
});

test('the separated shot takes no part in the inversion', () => {
  const config = elasticSchema.parse({});
  const places = (survey) => survey.shots.map(({ sources }) => Math.round(sources[0].xMetres));
  expect(places(wellSurvey(config))).toEqual([250]);
  expect(places(inversionSurvey(config))).toEqual([0, 100, 200, 300, 400, 500, 600, 700, 800, 900]);
});

test('an inversion that is cut short goes on, and improves the model and its knowledge', async () => {
  const controller = new AbortController();
  const progress = (task, done) => task === 'inverting' && done === 3 && controller.abort();
  const monitor = { started: () => ({ progress, ended() {} }), notify() {} };
  const settings = [small, { separator: 'knowledge' }];
  const { signal } = controller;
  await expect(runTrial(elastic, { settings, threads: 1, monitor, signal })).rejects.toThrow();

  const store = new RunStore();
  const { id, outcome } = await runTrial(elastic, { settings, threads: 1 });
  expect([...store.runs()].some(({ resumedFrom }) => resumedFrom)).toBe(true);
  expect(store.history(id).map(({ step }) => step)).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8, 9]);
  const blurred = await metricsOf({ model: 'blurred', separator: 'knowledge' });
  for (const name of ['vpSnrDb', 'vsSnrDb', 'pSnrDb', 'sSnrDb']) {
    expect(outcome.metrics[name]).toBeGreaterThan(blurred[name] + 0.5);
  }
});
