/** CSV files that a user keeps: a list of recordings, and a list that says which vessel each is. */
import { basename, dirname, resolve } from 'node:path';
import { distinct, groupsOf } from '@siglab/core';
import { readCsv } from '@siglab/formats';
import { type Entry, type Listing, listingOf, stemOf } from './listing.ts';
import { idOf } from './shipsear.ts';

/** The columns are file, label and, where it is known, vessel. Paths count from the manifest. */
export function listManifest(manifest: string): Listing {
  const rows = readCsv(manifest, { required: ['file', 'label'], optional: ['vessel'] });
  const firstLines = new Map<string, number>();
  return listingOf(rows, ({ line, cells: { file, label, vessel } }) => {
    const where = `${manifest}, line ${line}`;
    if (!file) return `${where} names no file. Fill it in, or delete the row.`;
    if (!label) return `${where} gives ${file} no label. Fill it in, or delete the row.`;
    const path = pathOf(file, manifest);
    const first = firstLines.get(path);
    if (first) return `${where} repeats ${file}, of line ${first}. Delete one of the rows.`;
    firstLines.set(path, line);
    return { path, label, vessels: vessel ? [vessel] : [] };
  });
}

/** The columns are file and vessel. A file goes by its path, its name or its leading number. */
export function withVessels({ entries, problems }: Listing, overrides: string): Listing {
  const namesOf = ({ path }: Entry) => [resolve(path), basename(path), stemOf(path), idOf(path)];
  const pairs = entries.flatMap((entry) =>
    distinct(namesOf(entry).map(String)).map((name) => ({ name, entry })),
  );
  const named = new Map(groupsOf(pairs, ({ name }) => name).map((all) => [all[0].name, all]));
  const rows = readCsv(overrides, { required: ['file', 'vessel'] });
  const renamed = new Map<Entry, string>();
  const refusals = rows.flatMap(({ line, cells: { file, vessel } }) => {
    const where = `${overrides}, line ${line}`;
    const found = named.get(pathOf(file, overrides)) ?? named.get(file) ?? [];
    if (found.length !== 1) {
      return `${where}: "${file}" names ${found.length} of the recordings. Give the path of one.`;
    }
    if (!vessel) return `${where} gives ${file} no vessel. Fill it in, or delete the row.`;
    renamed.set(found[0].entry, vessel);
    return [];
  });
  return {
    entries: entries.map((entry) => {
      const vessel = renamed.get(entry);
      return vessel ? { ...entry, vessels: [vessel] } : entry;
    }),
    problems: [...problems, ...refusals],
  };
}

/** A list that was made on Windows works elsewhere too. */
function pathOf(file: string, list: string): string {
  return resolve(dirname(list), file.replaceAll('\\', '/'));
}
