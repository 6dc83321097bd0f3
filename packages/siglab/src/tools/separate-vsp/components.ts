/** Which traces of a shot are one component. */
import { groupsOf } from '@siglab/core';
import { rowsOf } from '@siglab/dsp';
import { countValues, type Depths, type Group, type Headers } from './headers.ts';

const kindNames: Record<number, string> = {
  11: 'pressure',
  12: 'vertical',
  13: 'cross-line',
  14: 'in-line',
  15: 'rotated vertical',
  16: 'transverse',
  17: 'radial',
};

export function componentsOf(headers: Headers, depths: Depths, shot: Group) {
  const { componentByte, components } = headers.options;
  const placed = withDead(headers, shot);
  const by = (values: readonly number[], source: string, names: typeof kindNames = {}) => {
    headers.notes.add(`Components are from ${source}.`);
    return groupsOf(placed, (i) => values[i]).map((group) => {
      const value = values[group[0]];
      return { name: names[value] ?? `component ${value}`, group };
    });
  };
  if (componentByte !== undefined) {
    return by(headers.column(componentByte), `byte ${componentByte}`);
  }
  if (components) return by(turnsOf(placed, depths, components), 'the order of the traces');

  const kinds = headers.column('traceKind');
  const areNamed = shot.every((i) => kinds[i] in kindNames);
  if (areNamed && (depths || placed.length === shot.length)) return by(kinds, 'byte 29', kindNames);
  if (areNamed && countValues(shot, kinds) > 1) {
    throw headers.refusal(
      'Dead traces name no component, so --dz cannot place the others. Give --components or --component-byte.',
    );
  }
  const levels = groupsOf(shot, (i) => (depths ? depths[i] : i));
  const repeated = levels.filter((level) => level.length > 1);
  if (repeated.length < levels.length / 2 || areAlike(headers, repeated)) {
    return [{ name: '', group: placed }];
  }
  throw headers.refusal(
    `${repeated.length} of the ${levels.length} levels have ${repeated[0].length} traces that are not alike, and ` +
      'byte 29 names no components. Give --component-byte or --shot-byte, or --components with how many take turns at each level (1 if they are repeats).',
  );
}

/** With the dead traces that follow its own or open the file, since --dz and --components count them. */
function withDead(headers: Headers, shot: Group): Group {
  return shot.flatMap((i) => {
    const run = i === headers.usable[0] ? [...Array(i + 1).keys()] : [i];
    for (let at = i + 1; headers.isDead(at) || headers.isAuxiliary(at); at++) run.push(at);
    return run.filter((at) => !headers.isAuxiliary(at));
  });
}

/** For each trace of a shot, its turn from 1 among those of its level. */
function turnsOf(shot: Group, depths: Depths, components: number): number[] {
  const turns: number[] = [];
  for (const level of groupsOf(shot, (i) => depths?.[i])) {
    level.forEach((i, at) => (turns[i] = (at % components) + 1));
  }
  return turns;
}

/** Repeats of a level differ by less than a quarter of their energy. Components do not. */
function areAlike({ segy }: Headers, levels: Group[]): boolean {
  const rows = rowsOf(segy.traces);
  const areTwins = (a: Float32Array, b: Float32Array) =>
    a.reduce((sum, value, t) => sum + (value - b[t]) ** 2 - (value ** 2 + b[t] ** 2) / 8, 0) <= 0;
  const alike = levels.filter(([first, ...others]) =>
    others.every((i) => areTwins(rows[first], rows[i])),
  );
  return alike.length >= levels.length / 2;
}
