import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Random } from '@siglab/core';
import { shipFeatureSettings } from '@siglab/dsp';
import { encodeWav } from '@siglab/formats';
import { expect, onTestFinished, test } from 'vitest';
import { isAbsent, stateOf } from '../data-set.ts';
import { deepShip } from './deepship.ts';
import { featuresOf, hasCachedFeatures } from './features.ts';
import { loadShips, shipSourceSchema } from './load.ts';

const features = shipFeatureSettings.parse({
  decomposition: 'none',
  segmentSeconds: 1,
  highHz: 500,
});
const load = (source) => loadShips(shipSourceSchema.parse(source), features);
const summary = ({ recordings }) => recordings.map(({ label, vessel }) => `${label} ${vessel}`);

const wav = (samples, sampleRateHz = 1000) => encodeWav({ channels: [samples], sampleRateHz });
function noise(seed, length = 2000) {
  const random = Random.fromSeed(seed);
  return new Float32Array(length).map(() => 0.1 * random.normal());
}

/** A number stands for a clip of noise with that seed. */
function folderOf(files) {
  const folder = fs.mkdtempSync(join(tmpdir(), 'ships-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  for (const [name, contents] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(folder, name)), { recursive: true });
    fs.writeFileSync(
      join(folder, name),
      typeof contents === 'number' ? wav(noise(contents)) : contents,
    );
  }
  return folder;
}

test('folders name classes and vessels, and copies of one sound are of one vessel', () => {
  const data = folderOf({
    'ferry/a.wav': 1,
    'ferry/b.WAV': 2,
    'ferry/copy.wav': 1,
    'ferry/._a.wav': 'what macOS adds',
    'ferry/notes.txt': 'calm sea',
    'tug/Anna/1.wav': 3,
    'tug/Anna/2.wav': 4,
    'tug/Bo/1.wav': 5,
  });
  const ships = load({ data });
  expect(summary(ships)).toEqual(['ferry 0', 'ferry 1', 'ferry 0', 'tug 3', 'tug 3', 'tug 5']);
  expect(ships.recordings.map(({ isVesselKnown }) => +isVesselKnown)).toEqual([0, 0, 0, 1, 1, 1]);
});

test('a manifest from a spreadsheet reads as a clean one does', () => {
  const folder = folderOf({
    'in/a.wav': 1,
    'in/b, c.wav': 2,
    'in/d.wav': 3,
    'clean.csv': 'file,label,vessel\nin/a.wav,Tug,Río\n"in/b, c.wav",Tug,Río\nin/d.wav,ferry,\n',
    'saved.csv':
      '\ufeffHarbour survey;;;\r\nVessel;Notes;File ;LABEL\r\nRío;;in\\a.wav;Tug\r\n;;;\r\nRÍO ;"a; b";in\\b, c.wav; tug\r\n;;in\\d.wav;ferry\r\n',
  });
  const [clean, saved] = ['clean', 'saved'].map((name) =>
    load({ data: join(folder, `${name}.csv`) }),
  );
  expect(summary(clean)).toEqual(['Tug 0', 'Tug 0', 'ferry 2']);
  expect(saved.recordings).toEqual(clean.recordings);
});

test('ShipsEar reads the same flat or in folders, and a list overrides its vessels', () => {
  const names = ['6__10_07_13_one_Entra.wav', '7__10_07_13_two_Sale.wav', '15__10_07_13_three.wav'];
  const flat = folderOf({
    ...Object.fromEntries(names.map((name, at) => [name, at])),
    'vessels.csv': 'file,vessel\n7,One\n',
  });
  const nested = folderOf(
    Object.fromEntries(names.map((name, at) => [`${'CCA'[at]}/${name}`, at])),
  );
  expect(summary(load({ data: flat }))).toEqual(['A 0', 'C 1', 'C 2']);
  expect(load({ data: nested }).digest).toBe(load({ data: flat }).digest);
  expect(
    summary(load({ data: flat, shipsEarClasses: 12, vessels: join(flat, 'vessels.csv') })),
  ).toEqual(['tug 0', 'passenger ferry 1', 'passenger ferry 1']);
});

test('every bad file is named at once, with its cause', () => {
  const causes = {
    '44__10_07_13_unknown.wav': [1, 'has the id 44'],
    '6__10_07_13_silent.wav': [wav(new Float32Array(2000).fill(0.03)), 'is silent'],
    '7__10_07_13_short.wav': [wav(noise(2, 900)), 'is too short: it lasts 0.9 s'],
    '8__10_07_13_cut.wav': [wav(noise(3)).subarray(0, 3000), 'is cut off'],
    '9__10_07_13_slow.wav': [wav(noise(4), 800), 'lacks the band'],
    '10__10_07_13_nan.wav': [wav(noise(5).with(1500, NaN)), 'holds samples that are NaN'],
  };
  const bad = Object.entries(causes).map(([name, [contents]]) => [name, contents]);
  const data = folderOf({ ...Object.fromEntries(bad), '11__10_07_13_good.wav': 6 });
  expect(() => load({ data })).toThrow('6 files cannot be used, so nothing was trained');
  for (const [name, [, cause]] of Object.entries(causes)) {
    expect(() => load({ data })).toThrow(`${join(data, name)} ${cause}`);
  }
});

test("a manifest's faults are named by line", () => {
  const folder = folderOf({
    'a.wav': 1,
    'm.csv': 'file,label\na.wav,x\nb.wav,\na.wav,y\nc.wav,x\n',
  });
  expect(() => load({ data: join(folder, 'm.csv') })).toThrow(
    /line 3 gives b.wav no label.*line 4 repeats a.wav, of line 2.*c\.wav/s,
  );
});

test('features are cached by content, whatever the name, and follow a change', async () => {
  const data = folderOf({ 'tug/a.wav': 71, 'tug/b.wav': 71 });
  const [first, copy] = load({ data }).recordings;
  const computed = await featuresOf(first, features);
  expect(hasCachedFeatures(copy, features)).toBe(true);
  expect(await featuresOf(copy, features)).toEqual(computed);
  expect(hasCachedFeatures(copy, { ...features, lowHz: 120 })).toBe(false);
  fs.writeFileSync(join(data, 'tug/b.wav'), wav(noise(72)));
  expect(await featuresOf(load({ data }).recordings[1], features)).not.toEqual(computed);
});

test("DeepShip's metafiles join a vessel's recordings, and those that may be one", ({ skip }) => {
  skip(isAbsent(deepShip), 'needs the DeepShip audio in SIGLAB_DATA');
  expect(stateOf(deepShip)).toBe('present');
  const { recordings } = load({ data: 'deepship' });
  const numberOf = ({ source }) => parseInt(source.path.split(/[\\/]/).at(-1));
  const joined = recordings
    .filter(({ vessel }, at) => vessel !== at)
    .map((one) => [one.label, numberOf(recordings[one.vessel]), numberOf(one)]);
  expect(recordings).toHaveLength(14);
  expect(joined).toEqual([
    ['Passengership', 12, 16],
    ['Passengership', 31, 8],
    ['Tanker', 35, 43],
  ]);
});
