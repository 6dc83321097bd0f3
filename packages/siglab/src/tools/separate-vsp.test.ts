import fs from 'node:fs';
import { join } from 'node:path';
import { BadInputError, Random } from '@siglab/core';
import { layeredVspSchema, randomVsp } from '@siglab/datasets';
import { rowsOf, tracesFrom } from '@siglab/dsp';
import { decodePng, encodeNpy, encodeSegy, readNpy, readSegy } from '@siglab/formats';
import { expect, test } from 'vitest';
import { separateVsp } from './separate-vsp.ts';
import { readSurvey } from './separate-vsp/survey.ts';

const folder = fs.mkdtempSync(join(process.env.SIGLAB_HOME, 'vsp-'));
const settings = layeredVspSchema.parse({ traces: 16, samples: 400, intervalSeconds: 0.002 });
const truth = randomVsp(settings, Random.fromSeed(77));
const [rows, depths] = [rowsOf(truth.gather.traces), truth.gather.depthsMetres];
const levels = [...depths.keys()];

let files = 0;
function saved(ending, bytes) {
  const file = join(folder, `${files++}.${ending}`);
  fs.writeFileSync(file, bytes);
  return { file, out: `${file}-out` };
}

/** Each trace is a level, a gain and its other header fields. */
function segy(traces, patch = () => {}) {
  const all = traces.map((it) => ({ receiverElevation: -depths[it.level], ...it }));
  const fields = Object.fromEntries(
    Object.keys(all[0]).map((key) => [key, all.map((it) => it[key])]),
  );
  const values = tracesFrom(all.map(({ level, gain = 1 }) => rows[level].map((x) => gain * x)));
  const bytes = Buffer.from(encodeSegy({ traces: values, intervalSeconds: 0.002, fields }));
  patch(bytes);
  return saved('sgy', bytes);
}

const plain = levels.map((level) => ({ level }));
const threes = (fieldsOf) =>
  levels.flatMap((level) => [0, 1, 2].map((at) => ({ level, ...fieldsOf(at) })));
const gathersOf = ({ file }, options = {}) => readSurvey(file, options).gathers;

function snrDb(estimate, expected) {
  const error = expected.reduce((sum, value, at) => sum + (value - estimate[at]) ** 2, 0);
  return 10 * Math.log10(expected.reduce((sum, value) => sum + value ** 2, 0) / error);
}

test('an NPY comes back as three parts that add up to it, and a picture', async () => {
  const { outputs } = await separateVsp({
    ...saved('npy', encodeNpy(truth.gather.traces)),
    dt: 0.002,
    dz: 5,
  });
  const [up, down, rest] = [outputs.up, outputs.down, outputs.rest].map((it) => readNpy(it).values);
  expect(snrDb(up, truth.up.values)).toBeGreaterThan(20);
  expect(
    snrDb(
      up.map((value, at) => value + down[at] + rest[at]),
      truth.gather.traces.values,
    ),
  ).toBeGreaterThan(100);
  expect(decodePng(fs.readFileSync(outputs.picture), 'picture').width).toBeGreaterThan(600);
});

test('three components, deepest first, keep their order, headers and amplitudes', async () => {
  const traces = threes((at) => ({ traceKind: 12 + at, gain: [1000, -3, 0][at] })).reverse();
  const input = segy(traces);
  const { outputs, gathers } = await separateVsp(input);
  expect(gathers.map(({ name, dead }) => [name, dead])).toEqual([
    ['in-line', 16],
    ['cross-line', 0],
    ['vertical', 0],
  ]);
  const up = readSegy(outputs.up);
  expect(up.traceHeaders).toEqual(readSegy(input.file).traceHeaders);
  const expected = traces.map(({ level, gain }) => rowsOf(truth.up)[level].map((x) => gain * x));
  expect(snrDb(up.traces.values, tracesFrom(expected).values)).toBeGreaterThan(20);
});

test('depths may be in feet, positive, elevations, or at another byte', () => {
  const inFeet = segy(plain, (bytes) => bytes.writeInt16BE(2, 3254));
  expect(gathersOf(inFeet)[0].depthsMetres[0]).toBeCloseTo(30.48);
  expect(gathersOf(inFeet, { unit: 'metres' })[0].depthsMetres).toEqual(depths);
  for (const elevationOf of [
    (depth) => depth,
    (depth) => 900 - depth,
    (depth) => depth - 120,
    (depth) => 120 - depth,
  ]) {
    const file = segy(
      levels.map((level) => ({ level, receiverElevation: elevationOf(depths[level]) })),
    );
    expect(gathersOf(file)[0].traces).toEqual(levels);
  }
  const inOffset = segy(
    levels.map((level) => ({ level, receiverElevation: 0, offset: depths[level] })),
  );
  expect(() => gathersOf(inOffset)).toThrow(
    /byte 41 take only 1 value.*vary at byte 37.*--depth-byte/,
  );
  expect(gathersOf(inOffset, { depthByte: 37 })[0].depthsMetres).toEqual(depths);
  expect(gathersOf(inOffset, { dz: 5 })[0].depthsMetres[15]).toBe(75);
});

test('shots are source positions, or records that repeat the levels', () => {
  expect(gathersOf(segy(threes((at) => ({ sourceX: 500 * at }))))).toHaveLength(3);
  expect(gathersOf(segy(threes((at) => ({ fieldRecord: at }))))).toHaveLength(3);
  expect(gathersOf(segy(levels.map((level) => ({ level, fieldRecord: level >> 2 }))))).toHaveLength(
    1,
  );
  const walking = segy(levels.map((level) => ({ level, sourceX: 20 * level })));
  expect(() => gathersOf(walking)).toThrow(/16 positions.*--shot-byte/);
  expect(gathersOf(walking, { shotByte: 9 })).toHaveLength(1);
});

test('repeats of a level are one gather, and unnamed components are refused', () => {
  expect(gathersOf(segy(threes(() => ({}))))).toHaveLength(1);
  const unnamed = segy(threes((at) => ({ gain: 0.3 ** at, ensemble: at })));
  expect(() => gathersOf(unnamed)).toThrow(/3 traces that are not alike.*--component-byte/);
  for (const options of [{ components: 3 }, { componentByte: 21 }]) {
    expect(gathersOf(unnamed, options)[1].traces).toEqual(levels.map((level) => 3 * level + 1));
  }
});

test('the settings of a tool are one gather, though each is shot twice or from a new hole', () => {
  const twice = [0, 1].flatMap((again) =>
    levels.map((level) => ({ level, fieldRecord: 2 * (level >> 2) + again })),
  );
  expect(gathersOf(segy(twice))).toHaveLength(1);
  const holes = levels.map((level) => ({ level, sourceX: 3 * (level >> 2) }));
  expect(gathersOf(segy(holes))).toHaveLength(1);
});

test('a trace that is marked dead keeps its place for --dz and --components', () => {
  const killing = (traces, dead) =>
    segy(
      traces.map((it, i) => ({ traceKind: 1, ...it, ...(dead.includes(i) && { traceKind: 2 }) })),
    );
  expect(gathersOf(killing(plain, [0, 2]), { dz: 5 })[0].depthsMetres.slice(0, 2)).toEqual([5, 15]);
  const unnamed = killing(
    threes(() => ({})),
    [3],
  );
  for (const dz of [undefined, 5]) {
    expect(gathersOf(unnamed, { dz, components: 3 })[0].traces.slice(0, 3)).toEqual([0, 6, 9]);
  }
  const named = killing(
    threes((at) => ({ traceKind: 12 + at })),
    [3],
  );
  expect(gathersOf(named)).toHaveLength(3);
  expect(() => gathersOf(named, { dz: 5 })).toThrow(/Dead traces.*--components/);
});

test('a sweep has no share in the energy, and --dt leaves the outputs readable', async () => {
  const sweep = { level: 0, gain: 1e4, traceKind: 6 };
  const input = segy([...plain.map((it) => ({ ...it, traceKind: 1 })), sweep]);
  const { energy, outputs } = await separateVsp({ ...input, dt: 0.001 });
  expect(energy.down).toBeGreaterThan(0.9);
  expect(readSegy(outputs.up).intervalSeconds).toBe(0.002);
});

test('angles are speeds in pixels: 45° is a trace for each sample', async () => {
  const upWith = async (slopes) =>
    readSegy((await separateVsp({ ...segy(plain), ...slopes })).outputs.up).traces.values;
  const byAngles = await upWith({ angles: [-30, 135] });
  expect(
    snrDb(byAngles, await upWith({ velocities: [2500 * Math.sqrt(3), 2500] })),
  ).toBeGreaterThan(80);
  expect(snrDb(byAngles, await upWith({}))).toBeLessThan(80);
});

const npy = (traces) => ({ ...saved('npy', encodeNpy(traces)), dt: 0.002, dz: 5 });
const withValues = (change) =>
  npy({ ...truth.gather.traces, values: truth.gather.traces.values.map(change) });
const withoutInterval = (bytes) => [3216, 3716].forEach((at) => bytes.writeInt16BE(0, at));

test.each([
  [() => npy({ shape: [400], values: rows[0] }), /a single trace/],
  [() => withValues(() => 0), /Every sample is zero/],
  [() => withValues((value, at) => (at === 805 ? NaN : value)), /Sample 6 of trace 3 is NaN/],
  [() => withValues((value, at) => (at < 800 ? value : 0)), /Only 2 of the gather's depths/],
  [() => ({ ...withValues((value) => value), dt: undefined }), /no sample interval.*--dt/],
  [() => ({ ...withValues((value) => value), dt: 2 }), /--dt is 2.*in seconds/],
  [() => segy(plain, withoutInterval), /sample interval.*--dt/],
  [() => ({ ...segy(plain), angles: [60, 90] }), /--angles is 60,90/],
  [() => ({ ...segy(plain), method: 'radon' }), /improved, f-k, median/],
])('bad input is refused, and nothing is written: %#', async (optionsOf, message) => {
  const options = optionsOf();
  const error = await separateVsp(options).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(BadInputError);
  expect(error.message).toMatch(message);
  expect(fs.existsSync(options.out)).toBe(false);
});
