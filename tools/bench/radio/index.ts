/**
 * `separate radio` on a cheap receiver's capture: its speed, its memory, and that it stays right.
 */
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { type Benchmark, isChosen } from '../benchmark.ts';
import { withBundle } from '../bundled.ts';
import { measure } from '../processes.ts';
import { cheap, scoreSeparation, writeCheapCapture } from './cheap-capture.ts';

const symbolsBetweenDrops = 100_000;
const measured = z.object({
  seconds: z.number(),
  processorSeconds: z.number(),
  peakMegabytes: z.number(),
});

function separating(jobs: Record<string, { symbols: number; waveforms: boolean }>): Benchmark {
  return (options) =>
    withBundle(join(import.meta.dirname, 'ours.ts'), (bundle) =>
      Object.entries(jobs)
        .filter(([name]) => isChosen(name, options))
        .map(([name, { symbols, waveforms }]) => {
          const out = mkdtempSync(join(tmpdir(), 'siglab-bench-'));
          try {
            const file = join(out, 'capture.cu8');
            const truth = writeCheapCapture(file, symbols, symbols / symbolsBetweenDrops);
            const given = {
              file,
              out,
              waveforms,
              modulations: 'QPSK',
              rate: cheap.sampleRateHz,
              symbolRate: cheap.symbolRateHz,
            };
            const ours = measure(
              measured,
              [process.execPath, join(bundle, 'ours.js'), JSON.stringify(given)],
              {},
            );
            return {
              name,
              ...ours,
              peer: null,
              peerSeconds: null,
              ratio: null,
              bytes: readdirSync(out).reduce((sum, it) => sum + statSync(join(out, it)).size, 0),
              symbolsPerSecond: symbols / ours.seconds,
              ...scoreSeparation(
                JSON.parse(readFileSync(join(out, 'report.json'), 'utf8')),
                out,
                truth,
              ),
            };
          } finally {
            rmSync(out, { recursive: true, force: true });
          }
        }),
    );
}

export const radio = separating({
  'radio/1-million-symbols': { symbols: 1e6, waveforms: true },
  'radio/1-million-symbols-no-waveforms': { symbols: 1e6, waveforms: false },
});

/** It needs 2 GB of disk. */
export const radioLong = separating({
  'radio/10-million-symbols': { symbols: 1e7, waveforms: true },
});
