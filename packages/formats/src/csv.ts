import { BadInputError, reasonOf } from '@siglab/core';
import { parse } from 'csv-parse/sync';
import { readInputFile } from './input-file.ts';

export interface CsvColumns<Required extends string, Optional extends string> {
  readonly required: readonly Required[];
  readonly optional?: readonly Optional[];
}

export interface CsvRow<Required extends string, Optional extends string> {
  /** For messages. */
  readonly line: number;
  /** Trimmed. An optional cell that is empty is absent; a required one is ''. */
  readonly cells: Record<Required, string> & Partial<Record<Optional, string>>;
}

const limitMegabytes = 50;
const delimiters = [',', ';', '\t', '|'];
const mostTitleRows = 50;
const openingBytes = 2 ** 16;

/**
 * The named columns of a table as a spreadsheet saves it. The header is the first row that has the
 * required names, whatever their letter case, spaces and underscores; it also shows the delimiter.
 */
export function readCsv<const Required extends string, const Optional extends string = never>(
  path: string,
  columns: CsvColumns<Required, Optional>,
): CsvRow<Required, Optional>[];
export function readCsv(
  path: string,
  { required, optional = [] }: CsvColumns<string, string>,
): CsvRow<string, string>[] {
  const bytes = readInputFile(path, limitMegabytes);
  const refusal = (cause: string, remedy: string) =>
    new BadInputError(`${path} ${cause}. ${remedy}.`);
  const isHeader = ({ values }: Row) =>
    required.every((name) => values.map(plainName).includes(plainName(name)));
  const delimiter = delimiters.find((delimiter) => firstRows(bytes, delimiter).some(isHeader));
  if (!delimiter) {
    const [first = ''] = new TextDecoder()
      .decode(bytes.subarray(0, 100))
      .trim()
      .split(/[\r\n]/);
    throw refusal(
      `has no header row with the columns ${required.join(', ')}: it begins ${JSON.stringify(first)}`,
      'Name the columns in the first row, and save it as CSV UTF-8',
    );
  }

  const rows = allRows(bytes, delimiter, path);
  const headerAt = rows.findIndex(isHeader);
  const names = rows[headerAt].values.map(plainName);
  const places = [...required, ...optional].map((name) => {
    const place = names.indexOf(plainName(name));
    if (place !== names.lastIndexOf(plainName(name))) {
      throw refusal(`has two columns named ${name}`, 'Rename or remove one');
    }
    return [name, place] as const;
  });

  // Tables that were joined end to end repeat the header.
  const body = rows.slice(headerAt).filter((row) => !isHeader(row));
  return body.map(({ line, values }) => {
    if (values.slice(names.length).some(Boolean)) {
      throw refusal(
        `has ${values.length} cells on line ${line}, under a header of ${names.length}`,
        `Put a value that contains ${JSON.stringify(delimiter)} in quotation marks`,
      );
    }
    const cells = places
      .map(([name, place]) => [name, values[place] ?? ''])
      .filter(([name, value]) => value !== '' || required.includes(name));
    if (cells.some(([, value]) => value.includes('\ufffd'))) {
      throw refusal(`has a letter on line ${line} that is not UTF-8`, 'Save it as CSV UTF-8');
    }
    return { line, cells: Object.fromEntries(cells) };
  });
}

/** The rows of a table that has no header. The delimiter is the one that splits the most rows. */
export function readCsvRows(path: string): Row[] {
  const bytes = readInputFile(path, limitMegabytes);
  const scores = delimiters.map((delimiter) =>
    firstRows(bytes, delimiter).reduce((sum, { values }) => sum + Math.log(values.length), 0),
  );
  return allRows(bytes, delimiters[scores.indexOf(Math.max(...scores))], path);
}

interface Row {
  readonly line: number;
  readonly values: string[];
}

const plainName = (name: string) => name.toLowerCase().replace(/[\s_#-]/g, '');

function firstRows(bytes: Buffer, delimiter: string): Row[] {
  const opening = bytes.subarray(0, openingBytes);
  return rowsOf(opening, { delimiter, to: mostTitleRows, skip_records_with_error: true });
}

function allRows(bytes: Buffer, delimiter: string, path: string): Row[] {
  try {
    return rowsOf(bytes, { delimiter });
  } catch (cause) {
    throw new BadInputError(
      `${path} is not sound CSV (${reasonOf(cause)}). Check its quotation marks.`,
      { cause },
    );
  }
}

/** The rows that hold anything. */
function rowsOf(
  bytes: Buffer,
  options: { delimiter: string; to?: number; skip_records_with_error?: boolean },
): Row[] {
  const rows: Row[] = [];
  parse(bytes, {
    ...options,
    bom: true,
    record_delimiter: ['\r\n', '\n', '\r'],
    ltrim: true,
    relax_quotes: true,
    relax_column_count: true,
    skip_records_with_empty_values: true,
    on_record(record, { lines }) {
      rows.push({ line: lines, values: record.map((value) => value.trim()) });
      return record;
    },
  });
  return rows;
}
