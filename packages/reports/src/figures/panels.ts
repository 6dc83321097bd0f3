import { readFileSync } from 'node:fs';
import { decodeSafetensors } from '@siglab/formats';
import {
  annotationsSchema,
  artifactNames,
  type Panel,
  type Run,
  type RunStore,
} from '@siglab/tracking';
import type { ResultTable } from '../results.ts';
import type { Plotted } from './picture.ts';

/** The panels whose arrays were saved. A run that failed early leaves its panels out. */
export function readPanels(
  store: RunStore,
  table: ResultTable,
  panels: Panel[],
  { summed = false } = {},
): Plotted[] {
  return panels.flatMap(({ label, row, array }) => {
    const runs = table.rows.find(({ name }) => name === row)?.runs ?? [];
    const [first, ...others] = (summed ? runs : runs.slice(0, 1)).flatMap((run) =>
      saved(store, run, array),
    );
    if (!first) return [];
    const { shape, values } = first.array;
    const sum = () =>
      values.map((value, at) =>
        others.reduce((total, other) => total + other.array.values[at], value),
      );
    return { ...first, label, array: { shape, values: summed ? sum() : values } };
  });
}

function saved(store: RunStore, { id }: Run, name: string) {
  const path = store.findArtifact(id, artifactNames.array(name));
  if (!path) return [];
  const { arrays, metadata } = decodeSafetensors(readFileSync(path), path);
  // JSON turns a NaN into null. An array is still worth drawing without its annotations.
  const annotations = annotationsSchema.safeParse(JSON.parse(metadata.annotations ?? '{}')).data;
  return { ...annotations, array: arrays[name] };
}
