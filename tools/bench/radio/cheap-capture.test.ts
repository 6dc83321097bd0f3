import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { separateRadio } from '@siglab/siglab';
import { expect, test } from 'vitest';
import { cheap, scoreSeparation, writeCheapCapture } from './cheap-capture.ts';

test("a cheap receiver's capture is separated through its flaws and lost samples", async () => {
  const out = mkdtempSync(join(tmpdir(), 'cheap-'));
  const file = join(out, 'capture.cu8');
  const truth = writeCheapCapture(file, 10_000, 3);
  const result = await separateRadio({ file, out, rate: cheap.sampleRateHz, waveforms: false });

  const { symbolErrorRate, recoveredShare } = scoreSeparation(result, out, truth);
  expect(symbolErrorRate).toBeLessThan(1e-3);
  expect(recoveredShare).toBeGreaterThan(0.99);
  expect(result.sources.map(({ stretches }) => stretches.length)).toEqual([4, 4]);
  expect(result.sources[0].carrierHz).toBeCloseTo(cheap.offCentreHz + 150, -1);
  expect(result.sources[0].symbolRateHz).toBeCloseTo(
    cheap.symbolRateHz / (1 + cheap.clockError),
    -1,
  );
  expect(result.corrections.imageDb).toBeCloseTo(-29, -0.7);

  const swapped = { ...truth, sent: truth.sent.toReversed() };
  expect(scoreSeparation(result, out, swapped).symbolErrorRate).toBeGreaterThan(0.7);
  rmSync(out, { recursive: true });
});
