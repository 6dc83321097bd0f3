// Finding stored runs by what they hold. A user's text is only ever compared, never evaluated.
import { isDeepStrictEqual } from 'node:util';
import { BadInputError } from '@siglab/core';
import { closest } from 'fastest-levenshtein';
import { flattened, isGroup } from './dotted-keys.ts';
import { outcomeSchema, type Run } from './run.ts';

export interface RunQuery {
  study?: string;
  status?: string;
  /** Conditions that must all hold, such as `training.steps>=100` and `data.name~MNIST`. */
  where?: string[];
  /** A key to sort by, least first. Otherwise the order is kept. */
  sort?: string;
  reverse?: boolean;
}

const statuses = [...outcomeSchema.shape.status.options, 'unfinished'];

/** A run with no outcome is still running, or was killed. */
export function statusOfRun({ outcome }: Run) {
  return outcome?.status ?? 'unfinished';
}

export function selectRuns(runs: Run[], query: RunQuery): Run[] {
  const { study, status, where = [], sort, reverse = false } = query;
  if (status !== undefined && !statuses.includes(status)) {
    throw new BadInputError(`There is no status "${status}". Choose from ${statuses.join(', ')}.`);
  }
  const conditions = where.map((text) => parseCondition(text, runs));
  const selected = runs.filter(
    (run) =>
      (study === undefined || run.study === study) &&
      (status === undefined || statusOfRun(run) === status) &&
      conditions.every((holds) => holds(run)),
  );
  if (sort === undefined) return reverse ? selected.reverse() : selected;

  const valueOf = readerOf(sort, runs);
  const entries = selected.map((run) => ({ run, value: valueOf(run) }));
  const isMissing = ({ value }: { value: unknown }) => value === undefined || Number.isNaN(value);
  const sorted = entries
    .filter((entry) => !isMissing(entry))
    .sort((a, b) => order(a.value, b.value) * (reverse ? -1 : 1));
  return [...sorted, ...entries.filter(isMissing)].map(({ run }) => run);
}

/** A key is a metric, a setting, or a field of the run's records, looked for in that order. */
const placesIn = (run: Run) => [run.outcome?.metrics, run.config, run, run.outcome];

function readerOf(key: string, runs: Run[]): (run: Run) => unknown {
  const path = key.split('.');
  const inside = (group: unknown, name: string) =>
    isGroup(group) && Object.hasOwn(group, name) ? group[name] : undefined;
  const read = (run: Run) =>
    key === 'status'
      ? statusOfRun(run)
      : placesIn(run)
          .map((place) => path.reduce(inside, place))
          .find((value) => value !== undefined && !isGroup(value));
  if (runs.length === 0 || runs.some((run) => read(run) !== undefined)) return read;

  const examples = [...new Map(runs.map((run) => [run.study + statusOfRun(run), run])).values()];
  const keys = examples.flatMap(placesIn).flatMap((place) => Object.keys(flattened(place ?? {})));
  const nearest = keys.find((known) => known.endsWith(`.${key}`)) ?? closest(key, keys);
  throw new BadInputError(`No stored run has "${key}". Did you mean "${nearest}"?`);
}

function parseCondition(text: string, runs: Run[]): (run: Run) => boolean {
  const [, key, operator, typed] = /^([^!<>=~]+)([!<>=]?=|[<>~])(.+)$/s.exec(text) ?? [];
  if (key === undefined) {
    throw new BadInputError(
      `--where takes a key, one of = != < <= > >= ~, and a value, not "${text}". ` +
        "Quote it, as in --where 'training.steps>=100'.",
    );
  }
  const valueOf = readerOf(key.trim(), runs);
  const wanted = typed.trim();
  const literal = parseLiteral(wanted);
  const holds = (value: unknown) => {
    if (operator === '~') return String(value).includes(wanted);
    const other = typeof value === 'string' ? wanted : literal;
    if (!/[<>]/.test(operator)) return isDeepStrictEqual(value, other) === (operator !== '!=');
    if (typeof value === 'number' && typeof other !== 'number') {
      throw new BadInputError(`${key.trim()} is a number, but "${wanted}" is not. Give a number.`);
    }
    const sign = order(value, other);
    return sign === 0 ? operator.endsWith('=') : operator.startsWith('<') ? sign < 0 : sign > 0;
  };
  return (run) => {
    const value = valueOf(run);
    return value !== undefined && holds(value);
  };
}

/** A number, or JSON such as `true` and `[3, 8]`, or else text. */
function parseLiteral(text: string): unknown {
  if (text === 'NaN' || !Number.isNaN(Number(text))) return Number(text);
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function order(a: unknown, b: unknown): number {
  if (typeof a === 'number' && typeof b === 'number') return a === b ? 0 : a - b;
  const [first, second] = [String(a), String(b)];
  return Number(first > second) - Number(first < second);
}
