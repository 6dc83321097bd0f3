import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from '@siglab/core';
import { dataSetNamed, folderOf, seaNoise } from '@siglab/datasets';
import { encodeWav, openAudio, readChannels } from '@siglab/formats';
import { z } from 'zod';
import type { Benchmark, Options, Row } from '../benchmark.ts';
import { withBundle } from '../bundled.ts';
import { keepFreedMemory, measure, pythonWith } from '../processes.ts';
import { job } from './job.ts';

const cost = z.object({
  seconds: z.number(),
  cpuSeconds: z.number(),
  peakMegabytes: z.number().nullable(),
});
const decomposition = cost.extend({ centres: z.array(z.number()), iterations: z.number() });
const oursSchema = decomposition.extend({ firstSeconds: z.number() });
const peerSchema = decomposition.extend({ modeError: z.number() });

const noPeer = { peer: null, peerSeconds: null, ratio: null };

/** VMD of a real tanker beside vmdpy, and the fused features of an hour of audio. */
export const vmd: Benchmark = async (options) => {
  const rows: Row[] = [];
  if ('vmd/tanker'.endsWith(options.only)) rows.push(...(await tanker(options)));
  if ('vmd/fused-hour'.endsWith(options.only)) rows.push(await fusedHour());
  return rows;
};

async function tanker({ threads, backend }: Options): Promise<Row[]> {
  const recording = join(folderOf(dataSetNamed('deepship')), 'Tanker', '43.wav');
  if (!existsSync(recording)) {
    console.error(
      'vmd/tanker is not timed: it needs real audio. Run `siglab data fetch deepship`.',
    );
    return [];
  }
  const python = pythonWith('vmdpy');
  return withBundle(join(import.meta.dirname, 'ours.ts'), (folder) => {
    const path = join(folder, 'tanker');
    writeFileSync(path, readChannels(openAudio(recording))[0].subarray(0, job.samples));
    const command = [process.execPath, join(folder, 'ours.js'), path, String(threads), backend];
    const { centres, ...ours } = measure(oursSchema, command, {});
    const row = { name: 'vmd/tanker', ...ours };
    if (!python) return [{ ...row, ...noPeer }];

    const script = [python, '-B', join(import.meta.dirname, 'peer.py'), path, JSON.stringify(job)];
    const peer = measure(peerSchema, script, {
      ...keepFreedMemory,
      OMP_NUM_THREADS: String(threads),
    });
    if (!(peer.modeError < 0.01)) {
      throw new Error(`A mode differs from vmdpy's by ${peer.modeError} of its RMS.`);
    }
    const compared = {
      peer: 'vmdpy',
      peerSeconds: peer.seconds,
      ratio: peer.seconds / ours.seconds,
      peerCpuSeconds: peer.cpuSeconds,
      peerPeakMegabytes: peer.peakMegabytes,
      peerIterations: peer.iterations,
      // The worst mode's, as a share of its RMS; and the worst centre's, in cycles a sample.
      modeError: peer.modeError,
      centreError: Math.max(...centres.map((centre, k) => Math.abs(centre - peer.centres[k]))),
    };
    return [{ ...row, ...compared }];
  });
}

/** A minute in ShipsEar's format is read sixty times. The cost does not depend on the sound. */
function fusedHour(): Promise<Row> {
  return withBundle(join(import.meta.dirname, 'hour.ts'), (folder) => {
    const [path, clip] = [join(folder, 'minute.wav'), { seconds: 60, sampleRateHz: 52_734 }];
    const channels = [seaNoise(clip, Random.fromSeed(0))];
    writeFileSync(path, encodeWav({ ...clip, channels, type: 'int24' }));
    const [tenth, hour] = ['6', '60'].map((minutes) =>
      measure(cost, [process.execPath, join(folder, 'hour.js'), path, minutes], {}),
    );
    return {
      name: 'vmd/fused-hour',
      ...hour,
      ...noPeer,
      sixMinutesPeakMegabytes: tenth.peakMegabytes,
    };
  });
}
