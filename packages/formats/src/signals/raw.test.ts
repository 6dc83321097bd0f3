import { expect, test } from 'vitest';
import { saved } from '../files.test-support.ts';
import { openSignal, readChannels } from '../index.ts';

const iq = Float32Array.of(-1, 0.5);

test.for([
  ['a.CU8', undefined, '00c0'],
  ['a.cs8', undefined, '8040'],
  ['a.cs16', undefined, '00800040'],
  ['a.cfile', undefined, '000080bf0000003f'],
  ['a.iq', 'ci16_be', '80004000'],
  ['a.cu8', 'CU16_LE', '000000c0'],
  ['a.sigmf-data', 'cf32_be', 'bf8000003f000000'],
] as const)('reads %s as %s', ([name, sampleType, hex]) => {
  const signal = openSignal(saved(name, Buffer.from(hex, 'hex')), {
    sampleType,
    sampleRateHz: 2e6,
  });
  expect(signal).toMatchObject({ format: 'raw', complex: true, samples: 1, sampleRateHz: 2e6 });
  expect(readChannels(signal)).toEqual([iq]);
});

test('a missing or wrong type, or a bad rate, gets a message', () => {
  const path = saved('capture.iq', '123456');
  expect(() => openSignal(path)).toThrow(/has no header.*Give --type/);
  expect(() => openSignal(path, { sampleType: 'ci12' })).toThrow(/"ci12" is not a sample type/);
  expect(() => openSignal(path, { sampleType: 'cf32' })).toThrow(/6 bytes.*8-byte cf32_le/);
  expect(() => openSignal(path, { sampleType: 'cu8', sampleRateHz: NaN })).toThrow(/rate is NaN/);
});
