import { BadInputError, distinct } from '@siglab/core';
import { formatSettings, type StoredRow } from '@siglab/tracking';
import { choose } from '../choices.ts';
import { rowSettings, tableSettings } from '../plan.ts';
import { gridOf, parseDimension, type SearchSpace } from '../search/index.ts';
import { describeSettings, type FlatSettings, mergeSettings, show } from '../settings.ts';
import type { Profile, Study, Table } from '../study.ts';
import type { Kind, Spec } from './spec.ts';

/** A method to be run: a row but for its seeds and folds. */
export interface RowDesign extends Omit<StoredRow, 'trials'> {
  /** All that comes on top of the profile. */
  settings: FlatSettings;
  /** The keys that make the row what it is named for. */
  defining: string[];
}

/** The table's declaration, less what is not true of the rows that were asked for. */
export interface RowsDesign extends Omit<Table<FlatSettings>, 'rows'> {
  id: string;
  rows: RowDesign[];
}

/** What the user asked of one study. */
export interface Brief {
  kind: Kind;
  study: Study;
  profile: Profile;
  overrides: FlatSettings;
  spec: Spec;
}

const mostRows = 1000;

/** The study's own rows, or those that the spec derives from one of them. */
export function designRows(brief: Brief): RowsDesign {
  const { kind, study, profile, spec } = brief;
  const tables = Object.keys(study.tables);
  const id = choose('table', spec.table ?? tables[0], tables);
  const table = study.tables[id];
  const isDerived = Boolean(spec.variants ?? spec.leaveOut ?? spec.factors);
  const takesAll = kind === 'cv' ? spec.table !== undefined : kind !== 'sweep' && !isDerived;
  const names = spec.rows?.length ? spec.rows : takesAll ? rowsIn(table, profile) : [];
  const own = distinct(names).map((name) => ownRow(brief, id, name));
  if (own.length > 0 && !isDerived) return { ...table, id, rows: own };

  if (own.length > 1) {
    throw new BadInputError(`Variants start from one row, not ${own.length}. Name only one.`);
  }
  const start = { ...(own[0] ?? defaultRow(brief)), series: undefined, at: undefined };
  const rows = isDerived ? derive(brief, start) : [start];
  const about = own.length > 0 ? `the row ${start.name}` : 'the default method';
  const title = `${titles[kind]} of ${about}`;
  const { figures, metrics, seeds, folds, profiles, allowRareClasses } = table;
  const isOfTable = own.length > 0 || spec.table !== undefined;
  const kept = isOfTable ? { metrics, seeds, folds, profiles, allowRareClasses } : {};
  return { ...kept, id: kind, title, rows, figures };
}

export function isIncluded(part: { includedIn?: readonly Profile[] }, profile: Profile): boolean {
  return part.includedIn?.includes(profile) ?? true;
}

function rowsIn({ rows }: Table<FlatSettings>, profile: Profile): string[] {
  const included = Object.keys(rows).filter((name) => isIncluded(rows[name], profile));
  return included.length > 0 ? included : Object.keys(rows);
}

const titles = { reproduce: 'Runs', ablate: 'Ablation', sweep: 'Sweep', cv: 'Cross-validation' };

function ownRow({ study, profile, overrides }: Brief, table: string, wanted: string): RowDesign {
  const { rows } = study.tables[table];
  const name = choose('row', wanted, Object.keys(rows));
  const { note, series, at, published } = rows[name];
  return {
    name,
    note,
    series,
    at,
    published,
    settings: rowSettings(study, profile, { table, row: name }, overrides),
    defining: Object.keys(mergeSettings(study, rows[name].settings)),
  };
}

function defaultRow({ study, profile, overrides, spec: { table } }: Brief): RowDesign {
  const shared = table === undefined ? {} : tableSettings(study, profile, table);
  return { name: 'default', settings: mergeSettings(study, shared, overrides), defining: [] };
}

function derive({ study, spec }: Brief, start: RowDesign): RowDesign[] {
  const { variants = {}, leaveOut = {}, factors } = spec;
  const changed = (name: string, given: object): RowDesign => {
    const changes = mergeSettings(study, given);
    const shown = formatSettings(changes);
    return {
      name,
      note: name.includes(shown) ? undefined : shown,
      settings: { ...start.settings, ...changes },
      defining: Object.keys(changes),
    };
  };
  const named = [
    ...Object.entries(variants).map(([name, changes]) => changed(name, changes)),
    ...Object.entries(leaveOut).map(([name, changes]) => changed(`without ${name}`, changes)),
  ];
  if (!factors) return checked([start, ...named]);
  if (named.length > 0) {
    throw new BadInputError('Factors cannot be mixed with variants. Run two ablations.');
  }
  return checked(
    gridOf(spaceOf(study, factors)).map((point) => ({
      ...changed(formatSettings(point), point),
      levels: Object.fromEntries(Object.entries(point).map(([key, level]) => [key, show(level)])),
    })),
  );
}

function checked(rows: RowDesign[]): RowDesign[] {
  if (rows.length < 2 || rows.length > mostRows) {
    throw new BadInputError(
      `An ablation has from 2 to ${mostRows} rows, and this one has ${rows.length}. ` +
        'Change its variants or its levels.',
    );
  }
  const names = rows.map(({ name }) => name);
  const twice = names.find((name, at) => names.indexOf(name) < at);
  if (twice === undefined) return rows;
  throw new BadInputError(`Two rows would be named "${twice}". Rename the variant.`);
}

/** Reads settings, nested or dotted, that each have values or a range. */
export function spaceOf(study: Study, given: object): SearchSpace {
  const dimensions = Object.entries(mergeSettings(study, given));
  return Object.fromEntries(
    dimensions.map(([key, written]) => {
      const dimension = parseDimension(key, written);
      const isWhole = describeSettings(study).some(
        (one) => one.key === key && one.type === 'integer',
      );
      return [
        key,
        isWhole && 'low' in dimension
          ? parseDimension(key, { ...dimension, integer: true })
          : dimension,
      ];
    }),
  );
}
