import { expect, test } from 'vitest';
import { python, saved } from '../files.test-support.ts';
import { asIq, encodeWav, openAudio, readChannels } from '../index.ts';

const channels = [Float32Array.of(0.5, -1, 0.25), Float32Array.of(0, 0.75, -0.5)];
const wav = (type: 'int16' | 'int24' | 'int32' | 'float32' = 'int16') =>
  Buffer.from(encodeWav({ channels, sampleRateHz: 52734, type }));

test.for(['int16', 'int24', 'int32', 'float32'] as const)('%s comes back as written', (type) => {
  const audio = openAudio(saved('clip.WAV', wav(type)));
  expect(audio).toMatchObject({ sampleType: type, sampleRateHz: 52734, samples: 3 });
  expect(readChannels(audio)).toEqual(channels);
  expect([...readChannels(asIq(audio))[0]]).toEqual([0.5, 0, -1, 0.75, 0.25, -0.5]);
});

test("Python's reader agrees on what we write", ({ skip }) => {
  saved('ours.wav', wav());
  const script = `
import array
file = wave.open("ours.wav")
print(json.dumps([*file.getparams()[:4], *array.array("h", file.readframes(3))]))`;
  expect(python(skip, 'wave', script)).toEqual([
    2, 2, 52734, 3, 16384, 0, -32768, 24576, 8192, -16384,
  ]);
});

test('steps over an odd chunk, and leaves a trailing one out', () => {
  const note = Buffer.from('LIST\x03\0\0\0abc\0');
  const path = saved('notes.wav', wav().subarray(0, 36), note, wav().subarray(36), note);
  expect(readChannels(openAudio(path))).toEqual(channels);
});

test.for([
  ['a pipe', 0xffffffff, 0xffffffff],
  ['a recorder that never finished', 36, 0],
] as const)('reads to the end a file from %s', ([, fileSize, dataSize]) => {
  const bytes = wav();
  bytes.writeUInt32LE(fileSize, 4);
  bytes.writeUInt32LE(dataSize, 40);
  expect(readChannels(openAudio(saved('open.wav', bytes)))).toEqual(channels);
});

test('opening is enough to refuse a cut-off, absurd or compressed file', () => {
  expect(() => openAudio(saved('cut.wav', wav().subarray(0, -1)))).toThrow(
    /cut\.wav is cut off after 2 of its 3 samples/,
  );
  expect(() => openAudio(saved('huge.wav', wav().fill(0xff, 40, 44)))).toThrow(/of its 1073741823/);
  expect(() => openAudio(saved('adpcm.wav', wav().fill(2, 20, 21)))).toThrow(/is compressed/);
  expect(() => openAudio(saved('song.mp3', 'ID3'))).toThrow(/not a WAV or FLAC/);
});
