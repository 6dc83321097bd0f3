/** The generators, the features and the VSP separators, each beside the same job in Python. */
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encodeNpy } from '@siglab/formats';
import { z } from 'zod';
import { type Benchmark, isChosen, type Row } from '../benchmark.ts';
import { withBundle } from '../bundled.ts';
import { keepFreedMemory, measure, pythonWith } from '../processes.ts';
import type { Peer } from './job.ts';
import { roundsSeconds, tables } from './tables.ts';

const cost = z.object({
  seconds: z.number(),
  cpuSeconds: z.number(),
  peakMegabytes: z.number().nullable(),
});
const oursSchema = cost.extend({ operations: z.number(), bytes: z.number() });
const peerSchema = cost.extend({ error: z.number(), transforms: z.string() });

const benchmarkOf =
  (table: string): Benchmark =>
  (options) => {
    const python = pythonWith(table === 'vmd' ? 'vmdpy' : 'scipy');
    const threads = String(options.threads);
    const chosen = Object.entries(tables[table]).filter(([name]) =>
      isChosen(`${table}/${name}`, options),
    );
    return withBundle(join(import.meta.dirname, 'ours.ts'), (folder) =>
      chosen.map(([name, { input, peer }]): Row => {
        const path = join(folder, 'input.npy');
        if (input) writeFileSync(path, encodeNpy(input()));
        else rmSync(path, { force: true });
        const script = join(folder, 'ours.js');
        const ours = measure(
          oursSchema,
          [process.execPath, script, table, name, folder, threads],
          {},
        );
        const row = { name: `${table}/${name}`, ...ours };
        if (!peer || !python) return { ...row, peer: null, peerSeconds: null, ratio: null };
        return beside(row, peer, [python, folder, threads]);
      }),
    );
  };

function beside(
  row: Pick<Row, 'name' | 'seconds'>,
  peer: Peer,
  [python, folder, threads]: string[],
) {
  const task = JSON.stringify({ ...peer, roundsSeconds });
  const { seconds, cpuSeconds, peakMegabytes, error, transforms } = measure(
    peerSchema,
    [python, '-B', join(import.meta.dirname, 'peer.py'), folder, task],
    { ...keepFreedMemory, OMP_NUM_THREADS: threads },
  );
  if (!(error <= peer.tolerance)) {
    throw new Error(`${row.name} differs from its peer by ${error} (limit ${peer.tolerance}).`);
  }
  return {
    ...row,
    peer: peer.name + transforms,
    peerSeconds: seconds,
    ratio: seconds / row.seconds,
    peerCpuSeconds: cpuSeconds,
    peerPeakMegabytes: peakMegabytes,
    error,
  };
}

export const signals = Object.fromEntries(
  Object.keys(tables).map((name) => [name, benchmarkOf(name)]),
);
