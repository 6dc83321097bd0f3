import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { BadInputError } from '@siglab/core';
import { blurred, fieldOf, mapped, transposed } from '@siglab/datasets';
import { encodeNpy, readNpy, readSegy, segyMetres } from '@siglab/formats';
import { snrDb } from '@siglab/losses';
import { RunStore } from '@siglab/tracking';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { stringify } from 'yaml';
import { verify } from '../../checks/verify.ts';
import { invert } from './invert.ts';
import { encodeGrid, modelOf } from './model-files.ts';
import { separateElastic } from './separate.ts';
import { setUp } from './setup.ts';
import { simulate } from './simulate.ts';
import { readSurveyFile } from './survey-file.ts';

vi.setConfig({ testTimeout: 120_000, hookTimeout: 120_000 });

const folder = mkdtempSync(join(tmpdir(), 'siglab-elastic-'));
afterAll(() => rmSync(folder, { recursive: true }));
const at = (...names) => join(folder, ...names);

const vp = fieldOf([30, 36], (row, column) => (row > 12 + column / 9 ? 3000 : 2400));
const usual = {
  model: { vp: 'vp.npy', vs: 'vs.npy', density: 2200, spacing: 10 },
  source: { frequency: 15 },
  shots: { x: [50, 300], z: 10 },
  receivers: [
    { offset: [-45, 45], z: 10 },
    { x: 175, z: { from: 20, to: 290, step: 30 } },
  ],
  duration: 0.36,
  sampleInterval: 0.004,
  boundaryCells: 10,
  records: 'records',
  inversion: { bands: 2, iterations: 5, lowestHz: 10 },
};

function surveyWith({ model, ...changes } = {}) {
  writeFileSync(
    at('survey.yaml'),
    stringify({ ...usual, ...changes, model: { ...usual.model, ...model } }),
  );
  return at('survey.yaml');
}
const options = (out, changes) => ({ survey: surveyWith(changes), out: at(out), threads: 1 });
const traces = (...names) => readSegy(at(...names)).traces.values;

beforeAll(async () => {
  writeFileSync(at('vp.npy'), encodeNpy(vp));
  writeFileSync(at('vs.npy'), encodeNpy(mapped(vp, (it) => it / 1.8)));
  writeFileSync(at('vp.bin'), transposed(vp).values);
  await simulate({ ...options('records'), parts: true });
});

test('the direct wave arrives when its distance says, under headers in metres', () => {
  const segy = readSegy(at('records', 'vx.sgy'));
  expect([segy.traces.shape, segy.intervalSeconds]).toEqual([[24, 90], 0.004]);
  expect(segyMetres(segy, 'receiverX').slice(11, 15)).toEqual([175, 255, 345, 175]);
  const trace = segy.traces.values.slice(2 * 90, 3 * 90).map(Math.abs);
  const peakSeconds = 0.004 * trace.indexOf(Math.max(...trace));
  expect(Math.abs(peakSeconds - (0.1 + 125 / 2400))).toBeLessThan(0.01);
});

test('a model is the same from NPY, SEG-Y and raw float32 in either order', () => {
  writeFileSync(at('vp.sgy'), encodeGrid('vp.sgy', 'vp', vp, 10));
  writeFileSync(at('rows.bin'), vp.values);
  const size = { rows: 30, columns: 36 };
  for (const model of [
    {},
    { vp: 'vp.sgy' },
    { vp: 'vp.bin', ...size },
    { vp: 'rows.bin', ...size, fastest: 'x' },
  ]) {
    expect(modelOf(readSurveyFile(surveyWith({ model }))).vp).toEqual(vp);
  }
});

test('an interrupted inversion goes on to a better model, and separating in it finds P and S', async () => {
  const job = { ...options('inverted'), smooth: 40, format: 'npy' };
  const controller = new AbortController();
  const progress = (_, done) => done === 2 && controller.abort();
  const monitor = { started: () => ({ progress, ended() {} }), notify() {} };
  await expect(invert({ ...job, monitor, signal: controller.signal })).rejects.toThrow();
  expect(existsSync(at('inverted'))).toBe(false);

  const { runId, misfit } = await invert(job);
  expect(new RunStore().read(runId).resumedFrom).toBeDefined();
  expect(misfit).toBeLessThan(0.01);
  const [before, after] = [blurred(vp, 4), readNpy(at('inverted', 'vp.npy'))];
  expect(snrDb(after.values, vp.values)).toBeGreaterThan(snrDb(before.values, vp.values) + 1);

  expect(await verify(runId, { threads: 1 })).toMatchObject({ ok: true, standard: 'same bits' });

  renameSync(at('inverted', 'vs.npy'), at('inverted', 'VS.NPY'));
  await separateElastic({ ...options('separated'), model: at('inverted') });
  const score = (name) => snrDb(traces('separated', name), traces('records', name));
  expect(score('vz-p.sgy')).toBeGreaterThan(20);
  // The S waves are faint here, and silence would score 0.
  expect(score('vx-s.sgy')).toBeGreaterThan(2);
});

test("records in a recorder's own units are refused, until the source is estimated", async () => {
  mkdirSync(at('counts'));
  for (const name of ['vx', 'vz']) {
    const values = traces('records', `${name}.sgy`).map((it) => -1e6 * it);
    writeFileSync(at('counts', `${name}.npy`), encodeNpy({ shape: [2, 12, 90], values }));
  }
  const records = 'counts';
  await expect(separateElastic(options('scaled', { records }))).rejects.toThrow(
    /1000000 times as strong.*estimateSource/,
  );
  await separateElastic(options('scaled', { records, inversion: { estimateSource: true } }));
  const found = readNpy(at('scaled', 'vx-s.npy')).values.map((it) => it / -1e6);
  expect(snrDb(found, traces('records', 'vx-s.sgy'))).toBeGreaterThan(25);
});

test.each([
  [{ dt: 0.003 }, /dt = 3 ms is unstable for Vp = 3000 m\/s on a 10 m grid \(limit 2.02 ms\)/],
  [{ shots: { x: 400, z: 10 } }, /x = 400 m and z = 10 m, is outside .* 0 to 350 m/],
  [{ model: { vs: 2500 } }, /Vs = 2500 m\/s, Vp = 2400 m\/s.*below Vp/],
  [{ model: { vs: 1.4 } }, /highest vs is 1.4, which looks like km\/s/],
  [{ model: { density: 2.2 } }, /highest density is 2.2, which looks like g\/cm³/],
  [{ model: { vp: 'vp.bin', rows: 31, columns: 36 } }, /has 4320 bytes, but 36 × 31 .* take 4464/],
  [{ model: { vp: 'vp.bin' } }, /needs a size. Give model.rows/],
  [{ model: { rows: 36, columns: 30 } }, /30 rows and 36 columns.*other way round/],
  [{ model: { vs: 200 } }, /200 m\/s, has 1.33 cells a wavelength at 15 Hz on a 10 m grid/],
  [{ model: { spacing: '10 m' } }, /model.spacing is "10 m". Write a plain number, in metres/],
  [{ sampleInterval: 4 }, /samples 4 s apart cannot hold a 15 Hz wavelet/],
  [{ duration: 3600 }, /3600 s takes \d+ steps .* duration is in seconds/],
  [{ duration: undefined, duraton: 1 }, /no "duraton". Did you mean "duration"/],
  [{ spacing: 10 }, /Did you mean "model.spacing"/],
  [{ source: {} }, /gives no source.frequency/],
  [{ shots: { x: [1, 2, 3], z: [1, 2] } }, /3 values of x and 2 of z/],
])('%j is refused with its numbers', async (changes, message) => {
  const error = await simulate(options('refused', changes)).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(BadInputError);
  expect(error.message).toMatch(message);
  expect(existsSync(at('refused'))).toBe(false);
});

test('an inversion whose files have changed is not verified', async () => {
  const job = options('brief', { inversion: { bands: 1, iterations: 1 } });
  const { runId } = await invert(job);
  expect(readSegy(at('brief', 'density.sgy')).text[0]).toContain('kg/m3');
  surveyWith({ model: { density: 2300 } });
  expect((await verify(runId)).differences).toMatchObject([{ kind: 'data' }]);
});

test('records of another survey are refused', async () => {
  await expect(invert(options('refused', { shots: { x: 50, z: 10 } }))).rejects.toThrow(
    /is 24 × 90, but .* has 1 shots of 12 receivers/,
  );
});

test('the example surveys are valid', () => {
  const example = (name) =>
    readSurveyFile(join(import.meta.dirname, '../../../../../examples/surveys', name));
  const notify = vi.fn();
  expect(setUp(example('layers.yaml'), { monitor: { notify } }).survey.shots).toHaveLength(5);
  expect(notify).not.toHaveBeenCalled();
  expect(example('marmousi.yaml').components).toEqual(['pressure']);
});
