import { readFileSync } from 'node:fs';
import type { NdArray } from '@siglab/core';
import { decodeSafetensors } from '@siglab/formats';
import { artifactNames, type Panel, type RunStore } from '@siglab/tracking';
import type { ResultTable } from '../results.ts';

/** The panels whose arrays were saved. A run that failed early leaves its panels out. */
export function readPanels(
  store: RunStore,
  table: ResultTable,
  panels: Panel[],
): { label: string; array: NdArray }[] {
  return panels.flatMap(({ label, row, array }) => {
    const run = table.rows.find(({ name }) => name === row)?.runs[0];
    const path = run && store.findArtifact(run.id, artifactNames.array(array));
    return path ? { label, array: decodeSafetensors(readFileSync(path), path).arrays[array] } : [];
  });
}
