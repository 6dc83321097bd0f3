import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { publicFile, python, saved } from '../files.test-support.ts';
import { encodeSegy, encodeSegyLike, readNpy, readSegy, segyField, segyMetres } from '../index.ts';

const traces = { shape: [2, 3], values: Float32Array.of(1, -2.5, 3, 4, 5, 6e-9) };
const fields = { fieldRecord: 7, receiverX: [10.25, 20], receiverElevation: [-100, -200] };
const gather = () =>
  Buffer.from(
    encodeSegy({ traces, intervalSeconds: 0.002, fields, text: ['Line 4 (v_z) = 100%'] }),
  );

/** Our gather, with two-byte words replaced at positions counted from 1. */
function patched(words: Record<number, number>, bytes = gather()) {
  for (const [byte, value] of Object.entries(words)) bytes.writeInt16BE(value, Number(byte) - 1);
  return bytes;
}
const read = (...parts: Uint8Array[]) => readSegy(saved('gather.SGY', ...parts));
const [first, second] = [3600, 3600 + 252];

test.for(['00001034.sgy', 'example.y', 'ld0042_file_00018.sgy'])(
  'the field trace of %s equals that of ObsPy',
  (name, { skip }) => {
    const path = publicFile(skip, `segy/${name}_first_trace`);
    expect(readSegy(path).traces).toEqual(readNpy(`${path}.npy`));
    expect(readSegy(path).text[0]).toMatch(/^C[ 0]1/);
  },
);

test('segyio opens a new file, and new samples under old headers', ({ skip }) => {
  saved('new.sgy', gather());
  for (const name of ['f3', 'f3-lsb']) {
    const original = readSegy(publicFile(skip, `segy/${name}.sgy`));
    const halved = original.traces.values.map((value) => value / 2);
    saved(`${name}.sgy`, encodeSegyLike(original, halved));
    saved(`old-${name}.sgy`, readFileSync(original.path));
  }
  const script = `
def opened(name, endian="big"):
  return segyio.open(name + ".sgy", ignore_geometry=True, endian=endian)
def kept(name, endian):
  new, old = opened(name, endian), opened("old-" + name, endian)
  headers = all(dict(new.header[at]) == dict(old.header[at]) for at in range(0, 414, 59))
  return [bool((2 * new.trace.raw[:] == old.trace.raw[:]).all()), headers, new.text[0] == old.text[0]]
f = opened("new")
print(json.dumps({
  "values": f.trace.raw[:].ravel().tolist(), "interval": segyio.tools.dt(f),
  "fields": [f.attributes(byte)[:].tolist() for byte in (9, 41, 69, 71, 81)],
  "text": bytes(f.text[0][:23]).decode(), "kept": kept("f3", "big") + kept("f3-lsb", "little"),
}))`;
  expect(python(skip, 'segyio', script)).toEqual({
    values: [...traces.values],
    interval: 2000,
    fields: [
      [7, 7],
      [-100, -200],
      [1, 1],
      [-100, -100],
      [1025, 2000],
    ],
    text: 'C 1 Line 4 (v_z) = 100%',
    kept: Array(6).fill(true),
  });
});

test.for([
  ['the binary header', { [first + 115]: 0, [first + 117]: 0, [second + 115]: 0 }],
  ['the trace headers', { 3217: 0, 3221: 0 }],
  ['the trace headers, against a wrong binary one', { 3221: 1000 }],
  ['a revision 0 file with litter in its unassigned bytes', { 3501: 0, 3505: 8224 }],
] as const)('takes the sampling from %s, and writes it back', ([, words]) => {
  const segy = read(patched(words));
  expect(segy).toMatchObject({ traces, intervalSeconds: 0.002 });
  const again = read(encodeSegyLike(segy, traces.values));
  expect(again).toMatchObject({ traces, traceHeaders: segy.traceHeaders });
  expect([3216, 3220, 3504].map((at) => again.fileHeader.readInt16BE(at))).toEqual([2000, 3, 0]);
});

test('says why there is no interval', () => {
  expect(read(patched({ 3217: 0, [first + 117]: 0 })).intervalProblem).toMatch(/^neither/);
  expect(read(patched({ 3217: 4000 }))).toMatchObject({
    intervalSeconds: undefined,
    intervalProblem: expect.stringMatching(/4000 µs.*2000 µs/),
  });
});

test.for([2, -1])('steps over extended texts, counted as %i, and keeps them', (count) => {
  const bytes = patched({ 3505: count });
  const texts = Buffer.from('Notes'.padEnd(3200) + '((SEG: EndText))'.padEnd(3200));
  const parts = [bytes.subarray(0, 3600), texts, bytes.subarray(3600)];
  expect(read(...parts).traces).toEqual(traces);
  expect(Buffer.concat(parts).equals(encodeSegyLike(read(...parts), traces.values))).toBe(true);
});

test.for([
  [6, 8, 'writeDoubleBE', -1.5],
  [7, 3, 'writeIntBE', -70000],
  [10, 4, 'writeUIntBE', 2 ** 31],
  [11, 2, 'writeUIntBE', 40000],
  [15, 3, 'writeUIntBE', 2 ** 23 + 1],
  [16, 1, 'writeUIntBE', 200],
] as const)('reads sample format %i', ([format, width, write, value]) => {
  const sample = Buffer.alloc(width);
  sample[write](value, 0, width);
  const headers = patched({ 3221: 1, 3225: format }).subarray(0, 3840);
  expect([...read(headers, sample).traces.values]).toEqual([value]);
});

test('gives lengths in metres, by name or by position', () => {
  const feet = read(patched({ 3255: 2, [first + 69]: 10, [second + 69]: 0 }));
  expect(segyMetres(feet, 'receiverElevation')).toEqual([-304.8, -60.96]);
  expect(segyMetres(feet, 81, 'metres')).toEqual([10.25, 20]);
  expect(segyField(feet, 117)).toEqual([2000, 2000]);
  expect(() => segyField(feet, 239)).toThrow(/Byte 239.*from 1 to 237/);
});

test('positions come back to the millimetre, and far ones to the centimetre', () => {
  const positions = fc.array(fc.double({ min: -2e7, max: 2e7, noNaN: true }), {
    minLength: 2,
    maxLength: 2,
  });
  const property = fc.property(positions, (sourceX) => {
    const segy = read(encodeSegy({ traces, intervalSeconds: 0.001, fields: { sourceX } }));
    const tolerance = sourceX.every((x) => Math.abs(x) < 2e6) ? 0.00051 : 0.0051;
    segyMetres(segy, 'sourceX').forEach((x, at) => {
      expect(Math.abs(x - sourceX[at])).toBeLessThan(tolerance);
    });
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test('refuses what it cannot read or state', () => {
  expect(() => read(gather().subarray(0, -1))).toThrow(/cut off inside trace 2/);
  expect(() => read(patched({ [second + 115]: 9 }))).toThrow(/Trace 2 .* has 9 samples/);
  expect(() => read(patched({ 3225: 4 }))).toThrow(/bytes 3225-3226 hold 4/);
  expect(() => encodeSegy({ traces, intervalSeconds: 12.5e-6 })).toThrow(/interval of 12.5 µs/);
});
