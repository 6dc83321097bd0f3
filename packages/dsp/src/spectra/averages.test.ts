import { Random } from '@siglab/core';
import { expect, test } from 'vitest';
import { powerSpectrum, threeHalvesSpectrum } from './averages.ts';
import { medianOf } from './summaries.ts';
import { powerOf, realFft } from './fft.ts';

const frameLength = 256;
const framing = { frameLength };

/** Lines at three bins, of which the third is the sum. Phases wander, and the third's may follow. */
function triple(isCoupled, noise) {
  const random = Random.fromSeed(1);
  const phases = [0, 0, 0];
  return Float64Array.from({ length: 1000 * frameLength }, (_, n) => {
    for (let i = 0; i < 3; i++) phases[i] += 0.04 * random.normal();
    if (isCoupled) phases[2] = phases[0] + phases[1];
    const line = (bin, i) => Math.cos((2 * Math.PI * bin * n) / frameLength + phases[i]);
    return line(20, 0) + line(33, 1) + line(53, 2) + noise * random.normal();
  });
}

test('the 3/2-D spectrum keeps coupled lines, and suppresses uncoupled ones and noise', () => {
  const [coupled, uncoupled] = [triple(true, 2), triple(false, 2)];
  const [kept, lost] = [coupled, uncoupled].map((it) => threeHalvesSpectrum(it, framing));
  const [power, samePower] = [coupled, uncoupled].map((it) => powerSpectrum(it, framing));
  for (const bin of [20, 33, 53]) {
    // x² holds each line with amplitude 1, so the cross-spectrum is ½ · ½.
    expect(kept[bin]).toBeCloseTo(0.25, 1);
    expect(lost[bin]).toBeLessThan(kept[bin] / 8);
    expect(samePower[bin] / power[bin]).toBeCloseTo(1, 1);
    expect(kept[bin] / medianOf(kept)).toBeGreaterThan((5 * power[bin]) / medianOf(power));
  }
});

test('a frame longer than the signal is refused', () => {
  expect(() => threeHalvesSpectrum(new Float32Array(80), framing)).toThrow('256, for 80 samples');
});

test('it is the transform of the diagonal of the third-order cumulant', () => {
  const x = Float64Array.from({ length: frameLength }, (_, n) =>
    [7, 14, 21, 50].reduce(
      (sum, bin) => sum + Math.cos((2 * Math.PI * bin * n) / frameLength + bin ** 2) / bin,
      0,
    ),
  );
  const diagonal = x.map((_, lag) =>
    x.reduce((sum, value, n) => sum + (value * x[(n + lag) % frameLength] ** 2) / frameLength, 0),
  );
  const expected = powerOf(realFft(diagonal)).map((it) => Math.sqrt(it) / frameLength);
  const found = threeHalvesSpectrum(
    x.map((value) => value + 5),
    framing,
  );
  for (const bin of [7, 14, 21, 50]) expect(found[bin]).toBeCloseTo(expected[bin], 10);
  expect(expected[7]).toBeGreaterThan(1e-4);
});
