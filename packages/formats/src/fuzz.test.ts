import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BadInputError } from '@siglab/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { flacOf, folder, python, saved } from './files.test-support.ts';
import * as formats from './index.ts';

/** Damages a sound file, mostly within `spans`. Reading it may fail only as bad input. */
function fuzz(name: string, sound: Uint8Array, read: (path: string) => unknown, spans = [[0, 63]]) {
  read(saved(name, sound));
  const place = fc.oneof(
    ...[...spans, [0, sound.length - 1]].map(([min, max]) => fc.integer({ min, max })),
  );
  const byte = fc.oneof(fc.nat(255), fc.constantFrom(0, 1, 2, 127, 255, ...Buffer.from('9-,"')));
  const edits = fc.array(fc.tuple(place, byte, fc.constantFrom(1, 1, 2, 4)), { maxLength: 3 });
  let refused = 0;
  const property = fc.property(edits, fc.option(place, { freq: 2 }), (changes, cut) => {
    const bytes = Buffer.from(sound.subarray(0, cut ?? undefined));
    for (const [at, value, run] of changes) bytes.subarray(at, at + run).fill(value);
    try {
      read(saved(name, bytes));
    } catch (error) {
      if (!(error instanceof BadInputError)) throw error;
      expect(error.message).toContain(folder);
      refused++;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300, unbiased: true });
  expect(refused).toBeGreaterThan(0);
}

const values = Float32Array.from({ length: 300 }, (_, at) => Math.sin(at / 5) / 2);
const traces = { shape: [3, 100], values };
const wav = formats.encodeWav({ channels: [values, values], sampleRateHz: 8000, type: 'int24' });
const readSignal = (path: string) => formats.readChannels(formats.openSignal(path));

test('NPY', () => {
  fuzz('a.npy', formats.encodeNpy(traces), (path) => [formats.readNpy(path), readSignal(path)]);
});

test('SEG-Y', () => {
  const rewrite = (path: string) => {
    const segy = formats.readSegy(path);
    formats.segyMetres(segy, 'sourceX');
    formats.encodeSegyLike(segy, segy.traces.values);
    formats.inspect(path);
  };
  const spans = [
    [3216, 3225],
    [3268, 3271],
    [3500, 3531],
    [3714, 3717],
  ];
  const sound = formats.encodeSegy({ traces, intervalSeconds: 0.001 });
  for (const revision of [1, 2]) fuzz('a.sgy', sound.fill(revision, 3500, 3501), rewrite, spans);
});

test('WAV', () => fuzz('a.wav', wav, readSignal, [[0, 43]]));

test('FLAC', ({ skip }) => {
  fuzz('a.flac', readFileSync(flacOf(skip, wav, '-b', '64', '--no-seektable')), readSignal);
});

test('SigMF, as two files and as an archive', ({ skip }) => {
  const global = { 'core:datatype': 'ci16_le', 'core:num_channels': 2, 'core:sample_rate': 1e6 };
  const captures = [
    { 'core:sample_start': 0 },
    { 'core:sample_start': 10, 'core:header_bytes': 16 },
  ];
  const meta = Buffer.from(JSON.stringify({ global, captures }));
  saved('a.sigmf-data', new Uint8Array(values.buffer));
  fuzz('a.sigmf-meta', meta, readSignal);
  saved('a.sigmf-meta', meta);
  const script = `
with tarfile.open("a.tar", "w") as archive:
  for name in ["a.sigmf-meta", "a.sigmf-data"]: archive.add(name)`;
  python(skip, 'tarfile', script);
  const spans = [
    [124, 157],
    [512, 540],
    [1148, 1181],
  ];
  fuzz('a.sigmf', readFileSync(join(folder, 'a.tar')), readSignal, spans);
});

test('CSV', () => {
  const text = 'Fleet\nfile;label\n"a;1.wav";Cargo\nb.wav;"Tug ""2"""\nc.wav;Tanker\nd.wav;Tug\n';
  fuzz('a.csv', Buffer.from(text), (path) => [
    formats.readCsv(path, { required: ['file', 'label'] }),
    formats.readCsvRows(path),
  ]);
});
