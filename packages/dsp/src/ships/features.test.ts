import { describe, expect, test } from 'vitest';
import { resample } from '../spectra/resampler.ts';
import { shipFeatureSettings, shipFeatureShape } from './feature-settings.ts';
import { shipFeatures } from './features.ts';
import { modulated, seaOf } from './sea.test-support.ts';

const rateHz = 4096;
const ship = modulated(seaOf('white', 9, rateHz, 1), rateHz, {
  shaftHz: 3,
  depths: { 4: 0.6, 8: 0.3 },
});
const settingsOf = (changes) => shipFeatureSettings.parse({ highHz: 1500, modes: 3, ...changes });
const featuresOf = (samples, changes = {}, sampleRateHz = rateHz) =>
  shipFeatures(
    { sampleRateHz, blocks: [samples.subarray(0, 777), samples.subarray(777)] },
    settingsOf(changes),
  );
const rmsGap = (a, b) =>
  Math.hypot(...a.values.map((it, i) => it - b.values[i])) / Math.sqrt(a.values.length);

describe.each(['vmd', 'emd', 'bands', 'none'])('fused features from %s', (decomposition) => {
  test('peak at the blade rate, in both kinds of spectrum', async () => {
    const { shape, values } = await featuresOf(ship, { decomposition });
    const [, bins, channels] = shape;
    expect(shape).toEqual([2, ...shipFeatureShape(settingsOf({ decomposition }))]);
    for (let channel = 0; channel < channels; channel++) {
      const spectrum = Array.from({ length: bins }, (_, i) => values[i * channels + channel]);
      expect((spectrum.indexOf(Math.max(...spectrum)) + 1) / 4).toBe(12);
    }
  });
});

test.for([{}, { kind: 'logMel', bins: 32 }])(
  '%o is unmoved by offset, gain and rate',
  async (changes) => {
    const plain = await featuresOf(ship, changes);
    expect(
      rmsGap(
        plain,
        await featuresOf(
          ship.map((it) => 0.003 * it + 0.2),
          changes,
        ),
      ),
    ).toBeLessThan(1e-3);
    const faster = resample(ship, { fromHz: rateHz, toHz: 11025 });
    expect(rmsGap(plain, await featuresOf(faster, changes, 11025))).toBeLessThan(0.02);
  },
);

test.for([1e-25, 1e17])('a gain of %s moves nothing', async (gain) => {
  const scaled = await featuresOf(ship.map((it) => gain * it));
  expect(rmsGap(await featuresOf(ship), scaled)).toBeLessThan(1e-4);
});

test('log-mel peaks at a tone', async () => {
  const withTone = ship.map((it, n) => it + Math.sin((2 * Math.PI * 700 * n) / rateHz));
  const values = (await featuresOf(withTone, { kind: 'logMel', bins: 32 })).values.slice(0, 32);
  const mel = (hz) => 2595 * Math.log10(1 + hz / 700);
  const place = (33 * (mel(700) - mel(100))) / (mel(1500) - mel(100)) - 1;
  expect(values.indexOf(Math.max(...values))).toBe(Math.round(place));
});

test('audio that cannot give features is refused, with the cause', async () => {
  await expect(featuresOf(ship.subarray(0, rateHz))).rejects.toThrow('lasts 1 s');
  await expect(featuresOf(ship.map(() => 0.03))).rejects.toThrow('silent');
  await expect(featuresOf(ship.with(5, NaN))).rejects.toThrow('NaN');
  await expect(featuresOf(ship, { highHz: 3000 })).rejects.toThrow('nothing above 2048 Hz');
});
