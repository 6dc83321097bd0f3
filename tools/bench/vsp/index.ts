import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Random } from '@siglab/core';
import { layeredVspSchema, randomVsp } from '@siglab/datasets';
import { fkFilter, medianFilter, separateByContinuation, type VspGather } from '@siglab/dsp';
import { encodeNpy } from '@siglab/formats';
import { z } from 'zod';
import { type Benchmark, median, type Row } from '../benchmark.ts';
import { timeCommand } from '../command-line.ts';
import { measure, pythonWith } from '../processes.ts';

const alone = { peer: null, peerSeconds: null, ratio: null };

/** `separate vsp` from start to exit, at two sizes, and each method beside SciPy's filters. */
export const vsp: Benchmark = async ({ threads }) => {
  const folder = mkdtempSync(join(tmpdir(), 'siglab-bench-'));
  try {
    const [usual, large] = [400, 4000].map((traces) => saved(traces, folder));
    const python = pythonWith('scipy');
    const peerSecondsOf = (filter: string) => {
      if (!python) return null;
      const command = [
        python,
        '-B',
        join(import.meta.dirname, 'peer.py'),
        filter,
        usual.file,
        String(threads),
      ];
      return median(measure(z.array(z.number()), command, {}));
    };
    const [fk, medians] = ['f-k', 'median'].map(peerSecondsOf);
    return [
      await command(usual, folder),
      await command(large, folder),
      method('improved', () => separateByContinuation(usual.gather), 'median', medians),
      method('median', () => medianFilter(usual.gather), 'median', medians),
      method('f-k', () => fkFilter(usual.gather), 'f-k', fk),
    ];
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
};

/** The same 2 km of well, with a little noise. */
function saved(traces: number, folder: string) {
  const settings = {
    traces,
    spacingMetres: 2000 / traces,
    samples: 4000,
    intervalSeconds: 5e-4,
    snrDb: 40,
  };
  const { gather } = randomVsp(layeredVspSchema.parse(settings), Random.fromSeed(0));
  const file = join(folder, `${traces}.npy`);
  writeFileSync(file, encodeNpy(gather.traces));
  return { gather, file };
}

async function command(
  { gather, file }: { gather: VspGather; file: string },
  out: string,
): Promise<Row> {
  const { traces, intervalSeconds, depthsMetres } = gather;
  const geometry = [
    '--dt',
    String(intervalSeconds),
    '--dz',
    String(depthsMetres[1] - depthsMetres[0]),
  ];
  const { seconds } = await timeCommand([
    'separate',
    'vsp',
    file,
    ...geometry,
    '--out',
    out,
    '--force',
  ]);
  return { name: `vsp/command-${traces.shape.join('x')}`, seconds, ...alone };
}

function method(name: string, work: () => unknown, peer: string, peerSeconds: number | null): Row {
  const seconds = median(
    Array.from({ length: 3 }, () => {
      const start = performance.now();
      work();
      return (performance.now() - start) / 1000;
    }),
  );
  const beside = peerSeconds && {
    peer: `SciPy ${peer}`,
    peerSeconds,
    ratio: peerSeconds / seconds,
  };
  return { name: `vsp/${name}`, seconds, ...(beside || alone) };
}
