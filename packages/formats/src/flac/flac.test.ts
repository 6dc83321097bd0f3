import { readFileSync } from 'node:fs';
import { Random } from '@siglab/core';
import { expect, test } from 'vitest';
import { flacOf, sameValues, saved } from '../files.test-support.ts';
import { encodeWav, openAudio, readChannels } from '../index.ts';

/** Stretches that each call for another kind of subframe, and for each stereo mode. */
function recording(channelCount: number, type: 'int16' | 'int24' | 'int32', samples = 24_001) {
  const random = Random.fromSeed(1);
  const channels = Array.from({ length: channelCount }, (_, channel) =>
    new Float32Array(samples).map((_, at) => {
      const [tone, hiss] = [0.7 * Math.sin(at / 7), 0.01 * random.normal()];
      const sign = channel % 2 ? -1 : 1;
      const stretches = [
        0.25,
        random.uniform(-1, 1),
        Math.round(64 * tone) / 64,
        tone + (channel === 0 ? hiss : 0),
        tone + (channel === 1 ? hiss : 0),
        tone + 0.01 * sign * Math.sin(at * at),
      ];
      return stretches[Math.floor(at / 4000) % 6];
    }),
  );
  return encodeWav({ channels, sampleRateHz: 52734, type });
}

test.for([
  [1, 'int16', '-0'],
  [2, 'int16', '-8 -b 1024'],
  [2, 'int24', '-m -l 32 -b 1000'],
  [2, 'int32', '-5 -b 192'],
  [6, 'int24', '-5 -b 100'],
] as const)(
  '%i channels of %s, encoded with %s, lose nothing',
  ([count, type, options], { skip }) => {
    const wav = recording(count, type);
    const audio = openAudio(flacOf(skip, wav, ...options.split(' ')));
    expect(audio).toMatchObject({ sampleType: type, samples: 24_001, sampleRateHz: 52734 });
    const original = readChannels(openAudio(saved('original.wav', wav)));
    expect(sameValues(readChannels(audio), original)).toBe(true);
  },
);

test('finds the length under tags, and where the encoder did not know it', ({ skip }) => {
  const bytes = readFileSync(flacOf(skip, recording(1, 'int16'))).fill(0, 22, 26);
  const path = saved('tagged.flac', 'ID3\x04\0\0\0\0\0\x02..', bytes, 'TAG'.padEnd(128));
  expect(readChannels(openAudio(path))[0]).toHaveLength(24_001);
});

test('a cut shows on opening, and a changed bit on reading', ({ skip }) => {
  const bytes = readFileSync(flacOf(skip, recording(1, 'int16')));
  expect(() => openAudio(saved('cut.flac', bytes.subarray(0, -1)))).toThrow(
    /cut\.flac is cut off after 20480 of its 24001 samples/,
  );
  bytes[5000] ^= 1;
  const audio = openAudio(saved('changed.flac', bytes));
  expect(() => readChannels(audio)).toThrow(/is damaged after 4096 of its 24001 samples/);
});
