import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folder, python, saved } from '../files.test-support.ts';
import { openSignal, readChannels, SigmfWriter } from '../index.ts';

const values = Float32Array.of(-1, 0.5, 0.25, -0.125);

function recording(global: object, data: Uint8Array | string, captures: object[] = []): string {
  saved('a.sigmf-data', data);
  return saved('a.sigmf-meta', '\ufeff', JSON.stringify({ global, captures }));
}

const types = ['f32', 'f64', 'i32', 'i16', 'u32', 'u16']
  .flatMap((type) => [`${type}_le`, `${type}_be`])
  .concat('i8', 'u8');

test.for(types)('c%s and its real form give the same signal as float32', (type) => {
  const bits = parseInt(type.slice(1));
  const set = `set${{ f: 'Float', i: 'Int', u: 'Uint' }[type[0]]}${bits}`;
  const view = new DataView(new ArrayBuffer(bits / 2));
  values.forEach((value, at) => {
    const level = type[0] === 'f' ? value : (value + Number(type[0] === 'u')) * 2 ** (bits - 1);
    view[set]((at * bits) / 8, level, type.endsWith('le'));
  });
  for (const [domain, samples] of Object.entries({ c: 2, r: 4 })) {
    const signal = openSignal(
      recording({ 'core:datatype': domain + type }, new Uint8Array(view.buffer)),
    );
    expect(signal).toMatchObject({ samples, complex: domain === 'c' });
    expect(readChannels(signal)).toEqual([values]);
  }
});

test('the two files are found in any letter case, and the metadata may be UTF-16', () => {
  const meta = `\ufeff${JSON.stringify({ global: { 'core:datatype': 'rf32_le' } })}`;
  saved('Mixed.Sigmf-Data', new Uint8Array(values.buffer));
  const path = saved('Mixed.Sigmf-Meta', Buffer.from(meta, 'utf16le'));
  expect(readChannels(openSignal(path))).toEqual([values]);
});

test.for([0, 500])('joins captures without their headers, from the offset %i', (offset) => {
  const global = { 'core:datatype': 'ci8', 'core:offset': offset, 'core:trailing_bytes': 1 };
  const signal = openSignal(
    recording(global, Uint8Array.of(9, 9, 9, 128, 64, 9, 32, 240, 9), [
      { 'core:sample_start': offset, 'core:header_bytes': 3, 'core:frequency': 1e8 },
      { 'core:sample_start': offset + 1, 'core:header_bytes': 1 },
    ]),
  );
  expect(signal.captures).toEqual([{ startSample: 0, frequencyHz: 1e8 }, { startSample: 1 }]);
  expect(readChannels(signal)).toEqual([values]);
});

test('writes a recording that opens by any of its names, and from any kind of tar', ({ skip }) => {
  const stem = join(folder, 'source-1');
  const writer = new SigmfWriter(stem, { sampleRateHz: 2.4e6 });
  writer.write(values.subarray(0, 2));
  writer.write(values.subarray(2));
  writer.close({ frequencyHz: 433e6 });
  expect(JSON.parse(readFileSync(`${stem}.sigmf-meta`, 'utf8')).global['core:sha512']).toBe(
    createHash('sha512')
      .update(readFileSync(`${stem}.sigmf-data`))
      .digest('hex'),
  );
  const script = `
for format, name in enumerate(["a/b", "../" + "long" * 40, "é" * 120]):
  with tarfile.open(f"source-1.{format}.SIGMF", "w", format=format) as archive:
    archive.add("source-1.sigmf-data", "._twin.sigmf-meta")
    for ending in [".sigmf-data", ".sigmf-meta"]:
      archive.add("source-1" + ending, name + ending)`;
  python(skip, 'tarfile', script);
  for (const ending of ['', '.sigmf-meta', '.sigmf-data', '.0.SIGMF', '.1.SIGMF', '.2.SIGMF']) {
    const signal = openSignal(stem + ending);
    expect(signal).toMatchObject({ sampleRateHz: 2.4e6, captures: [{ frequencyHz: 433e6 }] });
    expect(readChannels(signal)).toEqual([values]);
  }
});

test('names what is missing or wrong', () => {
  const open =
    (...parts: Parameters<typeof recording>) =>
    () =>
      openSignal(recording(...parts));
  const cu8 = { 'core:datatype': 'cu8' };
  expect(() => openSignal(saved('b.sigmf-data', '12'))).toThrow(/Put b\.sigmf-meta beside it/);
  expect(() => openSignal(saved('c.sigmf-meta', JSON.stringify({ global: cu8 })))).toThrow(
    /c\.sigmf-data: there is no such file/,
  );
  expect(open({}, '12')).toThrow(/global\.core:datatype/);
  expect(open({ 'core:datatype': 'complex' }, '12')).toThrow(/unknown core:datatype "complex"/);
  expect(open(cu8, '123')).toThrow(/3 bytes.*2-byte samples/);
  expect(open(cu8, '12', [{ 'core:sample_start': 1e15 }])).toThrow(
    /starts at sample 1000000000000000/,
  );
});
