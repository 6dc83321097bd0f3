import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Random } from '@siglab/core';
import { fleetPasses, fleetSchema, passingShip } from '@siglab/datasets';
import { resample } from '@siglab/dsp';
import { encodeWav } from '@siglab/formats';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { run } from '../run.ts';
import { classify } from './classify.ts';

const folder = fs.mkdtempSync(join(tmpdir(), 'classify-'));
afterAll(() => fs.rmSync(folder, { recursive: true }));

const shipsEarHz = 52_734;
const ids = { cargo: [16, 18, 19, 20, 22], motorboat: [21, 26, 27, 33, 39] };
const passesOf = (seed) => fleetPasses(fleetSchema.parse({ vessels: [3, 5, 5], passes: 1, seed }));
const hear = (pass) =>
  passingShip(
    { ...pass, closestMetres: 80, startMetres: 0 },
    { seconds: 4, sampleRateHz: shipsEarHz },
    Random.fromSeed(0).stream(pass.shaftHz),
  );

function write(name, channels, sampleRateHz = shipsEarHz, type = 'int24') {
  fs.writeFileSync(join(folder, name), encodeWav({ channels, sampleRateHz, type }));
  return join(folder, name);
}

const [motorboat, cargo] = [3, 8].map((at) => hear(passesOf(2)[at]));
const at = (toHz, samples = motorboat, fromHz = shipsEarHz) =>
  Float32Array.from(resample(samples, { fromHz, toHz }));
let trained;

beforeAll(async () => {
  fs.mkdirSync(join(folder, 'ShipsEar'));
  for (const [kind, own] of Object.entries(ids)) {
    const passes = passesOf(1).filter(({ vessel }) => vessel.kind === kind);
    own.forEach((id, at) =>
      write(`ShipsEar/${id}__10_07_13_boat${id}_Entra.wav`, [hear(passes[at])]),
    );
  }
  const settings = {
    data: join(folder, 'ShipsEar'),
    features: { segmentSeconds: 2, bins: 64 },
    network: { channels: [16], kernels: [5], pools: [4], attention: [] },
    training: { steps: 60, epochs: 1 },
  };
  trained = await run('ships', { settings, threads: 1 });
}, 120_000);

const classified = (files, options) =>
  classify({ files, model: trained.model, threads: 1, ...options });

test("a model from a folder in ShipsEar's form tells new vessels apart", async () => {
  const files = [write('motorboat.wav', [motorboat]), write('cargo.wav', [cargo])];
  const { data, classes, recordings } = await classified(files);
  expect([data, classes.toSorted()]).toEqual(['ShipsEar', ['B', 'D']]);
  expect(recordings.map((one) => one.class)).toEqual(['B', 'D']);
  for (const { probabilities } of recordings)
    expect(probabilities.B + probabilities.D).toBeCloseTo(1, 9);
});

test('an offset, a gain, a second channel or another rate moves no probability', async () => {
  const { recordings } = await classified([
    write('plain.wav', [motorboat]),
    write('offset.wav', [motorboat.map((sample) => sample + 0.3)]),
    write('faint.wav', [motorboat.map((sample) => sample / 1000)], shipsEarHz, 'float32'),
    write('stereo.wav', [motorboat, motorboat.map((sample) => sample / 2)]),
    write('one-dead.wav', [motorboat.map(() => 0), motorboat]),
    write('16k.wav', [at(16_000)], 16_000, 'int16'),
  ]);
  const logOdds = recordings.map(({ probabilities: { B, D } }) => Math.log(B / D));
  expect(logOdds).toEqual(logOdds.map(() => expect.closeTo(logOdds[0], 1)));
});

test('audio that lacks the band is refused, even at a high rate, or skipped on request', async () => {
  const files = [
    write('good.wav', [cargo]),
    write('slow.wav', [at(6000)], 6000),
    write('raised.wav', [at(16_000, at(6000), 6000)], 16_000, 'int16'),
  ];
  await expect(classified(files)).rejects.toThrow(
    /2 files cannot be used.*slow.wav lacks the band.*raised.wav lacks the band: it is empty from 3/s,
  );
  const { recordings, skipped } = await classified(files, { skipBad: true });
  expect([recordings.length, ...skipped.map(({ file }) => file)]).toEqual([1, ...files.slice(1)]);
});
