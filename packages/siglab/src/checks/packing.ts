/** Version 2 of a results file says once, as `common`, what all trials of a table or row share. */
import { isDeepStrictEqual } from 'node:util';
import { isGroup } from '@siglab/tracking';
import type { Recorded, RecordedTable } from './results-file.ts';

type Group = Record<string, unknown>;

export function packed(results: Recorded) {
  return { ...results, version: 2, tables: results.tables.map(packedTable) };
}

/** What follows from the trials, and is bulky, is left out. */
function packedTable({ comparisons, rows, ...table }: RecordedTable) {
  const sharedBy = ({ trials }: RecordedTable['rows'][number]) =>
    trials.map(({ seed, metrics, ...others }): Group => others).reduce(commonTo);
  const ofRows = rows.map(sharedBy);
  const common = ofRows.reduce(commonTo);
  return {
    ...table,
    common,
    rows: rows.map(({ seeds, trials, ...row }, at) => ({
      ...row,
      common: without(ofRows[at], common),
      trials: trials.map((trial) => without(trial, ofRows[at])),
    })),
  };
}

/** Anything that is not as `packed` left it is passed on for the schema to judge. */
export function unpacked(document: unknown): unknown {
  const spread = (part: unknown, lists: string[], inherited: Group): unknown => {
    if (!isGroup(part)) return part;
    if (lists.length === 0) return merged(inherited, part);
    const { common, [lists[0]]: list, ...others } = part;
    if (!Array.isArray(list)) return part;
    const shared = isGroup(common) ? merged(inherited, common) : inherited;
    return { ...others, [lists[0]]: list.map((item) => spread(item, lists.slice(1), shared)) };
  };
  return spread(document, ['tables', 'rows', 'trials'], {});
}

function commonTo(one: Group, other: Group): Group {
  const entries = Object.entries(one).flatMap(([key, value]) => {
    if (isGroup(value) && isGroup(other[key])) return [[key, commonTo(value, other[key])]];
    return isDeepStrictEqual(value, other[key]) ? [[key, value]] : [];
  });
  return Object.fromEntries(entries);
}

function without(whole: Group, common: Group): Group {
  const entries = Object.entries(whole).flatMap(([key, value]) => {
    if (isDeepStrictEqual(value, common[key])) return [];
    return [[key, isGroup(value) && isGroup(common[key]) ? without(value, common[key]) : value]];
  });
  return Object.fromEntries(entries);
}

function merged(common: Group, own: Group): Group {
  const entries = Object.entries(own).map(([key, value]) => [
    key,
    isGroup(value) && isGroup(common[key]) ? merged(common[key], value) : value,
  ]);
  return { ...common, ...Object.fromEntries(entries) };
}
