import { expect, test } from 'vitest';
import { publicFile, saved } from '../files.test-support.ts';
import { encodeNpy, encodePng, encodeSafetensors, inspect } from '../index.ts';

const f3 = ['f3', 'f3-lsb', 'Format1msb', 'Format2msb', 'Format5lsb'];

test.for([
  ...f3.map((name) => [`segy/${name}.sgy`, 414, 75, 250, 2160.36]),
  ['segy/Format8msb.sgy', 414, 75, 250, 66.8396],
  ['segy/small.sgy', 25, 50, 250, 3.51713],
  ['segy/small-lsb.sgy', 25, 50, 250, 3.51713],
  ['segy/shot-gather.sgy', 61, 25, 1000, 6.38487],
  ['segy/long.sgy', 3, 60000, 1000, 0.433325],
  ['segy/example.y_first_trace', 1, 500, 500, 2012.9],
  ['wav/16bit-8khz-bext-mono.wav', 1, 117715, 8000, 0.0800966],
  ['wav/Audacity-16bit.wav', 2, 31493, 8000, 0.0448189],
  ['wav/test-44100Hz-2ch-32bit-float-be.wav', 2, 441, 44100, 0.570304],
  ['wav/test-44100Hz-le-1ch-4bytes.wav', 1, 4410, 44100, 0.49851],
  ['wav/test-44100Hz-le-1ch-4bytes-rf64.wav', 1, 4410, 44100, 0.49851],
  ['wav/test-48000Hz-2ch-64bit-float-le-wavex.wav', 2, 480, 48000, 0.570323],
  ['wav/test-8000Hz-le-2ch-1byteu.wav', 2, 800, 8000, 0.492626],
  ['wav/test-8000Hz-le-3ch-5S-24bit.wav', 3, 5, 8000, 0.57735],
  ['wav/test-8000Hz-le-4ch-9S-12bit.wav', 4, 9, 8000, 0.577302],
  ['sigmf/sigmf_logo', 2, 288000, 48000, 0.164232],
])('%s has its known values', ([name, channels, samples, sampleRate, rms], { skip }) => {
  const found = inspect(publicFile(skip, name));
  expect(found).toMatchObject({ format: name.split('/')[0], channels, samples, sampleRate });
  expect(Number(found.rms.toPrecision(6))).toBe(rms);
});

test.for([
  ['segy/truncated.sgy', /cut off inside trace 4/],
  ['segy/text.sgy', /no traces/],
  ['wav/test-44100Hz-le-1ch-4bytes-early-eof.wav', /cut off after 236/],
] as const)('%s is refused with its cause', ([name, message], { skip }) => {
  const path = publicFile(skip, name);
  expect(() => inspect(path)).toThrow(message);
});

const values = Float32Array.of(1, 0, 0, 1, 1, 1);
const array = { shape: [2, 3], values };
const raw = new Uint8Array(values.buffer);

test.for([
  ['a.NPY', encodeNpy(array), {}, [2, 3]],
  ['a.bin', raw, { shape: [2, 3] }, [2, 3]],
  ['a.png', encodePng(array), {}, [2, 3]],
  ['a-idx2-ubyte', Buffer.from('000008020000000200000003010000010101', 'hex'), {}, [2, 3]],
  ['a.safetensors', encodeSafetensors({ arrays: { array }, metadata: {} }), {}, [1, 6]],
])('measures %s', ([name, bytes, options, [channels, samples]]) => {
  const levels = { rms: Math.sqrt(4 / 6), minimum: 0, maximum: 1, mean: 4 / 6 };
  const expected = { channels, samples, sampleRate: null, ...levels };
  expect(inspect(saved(name, bytes), options)).toMatchObject(expected);
});

test('takes the magnitude of I/Q, and counts NaN apart', () => {
  expect(inspect(saved('a.cf32', raw))).toMatchObject({ samples: 3, rms: Math.sqrt(4 / 3) });
  const holed = encodeNpy({ shape: [3], values: Float32Array.of(2, NaN, -2) });
  expect(inspect(saved('holed.npy', holed))).toMatchObject({ rms: 2, notFinite: 1 });
});

test('does not guess at a file with no header, or override one that has', () => {
  expect(() => inspect(saved('a.bin', raw))).toThrow(/24 bytes.*--shape.*--type/);
  const quietCapture = new Uint8Array(new Int16Array(2000).fill(3).buffer);
  expect(() => inspect(saved('a.dat', quietCapture))).toThrow(/no known format/);
  const npy = saved('a.npy', encodeNpy(array));
  expect(() => inspect(npy, { sampleType: 'cu8' })).toThrow(/Leave out --type/);
  expect(() => inspect(npy, { shape: [6] })).toThrow(/Leave out --shape/);
});
