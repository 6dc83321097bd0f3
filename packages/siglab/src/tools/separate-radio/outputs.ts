import { join } from 'node:path';
import type { NdArray } from '@siglab/core';
import { type Signal, SigmfWriter } from '@siglab/formats';
import { Detuner, type Tuning } from '@siglab/dsp';

/** Every file that may be written to a folder. A waveform's path lacks SigMF's two endings. */
export function outputsIn(folder: string) {
  const sources = [1, 2].map((source) => ({
    waveform: join(folder, `source-${source}`),
    symbols: join(folder, `symbols-${source}.npy`),
    bits: join(folder, `bits-${source}.npy`),
    picture: join(folder, `constellation-${source}.png`),
  }));
  const blocks = join(folder, 'blocks.csv');
  const report = join(folder, 'report.json');
  const paths = sources.flatMap(({ waveform, ...others }) => [
    ...sigmfFiles(waveform),
    ...Object.values(others),
  ]);
  return { sources, blocks, report, paths: [...paths, blocks, report] };
}

export type RadioOutputs = ReturnType<typeof outputsIn>;

export const sigmfFiles = (stem: string) => [`${stem}.sigmf-meta`, `${stem}.sigmf-data`];

/**
 * A SigMF recording with the capture's rate, frequency and length, written from a receiver's
 * samples.
 */
export function waveformFile(stem: string, signal: Signal, tuning: Tuning) {
  const file = new SigmfWriter(stem, {
    sampleRateHz: signal.sampleRateHz,
    frequencyHz: signal.captures?.at(0)?.frequencyHz,
    description: 'One source of a mixture, separated by siglab',
  });
  const detuner = new Detuner(tuning, signal.samples, (block) => file.write(block));
  return { detuner, close: () => file.close() };
}

export async function constellationPicture(label: string, array: NdArray): Promise<Uint8Array> {
  const { drawPng } = await import('@siglab/reports');
  const title = 'Symbols after separation';
  return drawPng({
    kind: 'scatter',
    title,
    x: 'in-phase',
    y: 'quadrature',
    panels: [{ label, array }],
  });
}
