/** Finds a VSP's depths, shots and components in SEG-Y trace headers, or says why it cannot. */
import { BadInputError, groupsOf } from '@siglab/core';
import { leastLevels, liveTraces, rowsOf, slopesOf, tracesFrom } from '@siglab/dsp';
import { type Segy, type SegyField, segyField, segyMetres } from '@siglab/formats';
import type { GatherPlan } from './survey.ts';

export interface HeaderOptions {
  /** Even spacing in metres, shallowest first, in place of any depths in the headers. */
  dz?: number;
  /** Positions in a trace header, from 1. */
  depthByte?: number;
  shotByte?: number;
  componentByte?: number;
  /** How many traces of each level are components, in the order of the file. 1 makes them repeats. */
  components?: number;
  /** Of the headers' lengths: metres or feet. By default the file's, or else metres. */
  unit?: string;
}

/** Places in the file. */
type Group = number[];

const kindNames: Record<number, string> = {
  11: 'pressure',
  12: 'vertical',
  13: 'cross-line',
  14: 'in-line',
  15: 'rotated vertical',
  16: 'transverse',
  17: 'radial',
};

/** A dead or dummy trace holds no signal, but has a receiver's place in the file's order. */
const isDead = (kind: number) => kind === 2 || kind === 3;
/** Such as time breaks and sweeps. */
const isAuxiliary = (kind: number) => (kind >= 4 && kind <= 10) || (kind >= 18 && kind <= 21);

const distinct = (group: Group, values: readonly unknown[]) =>
  new Set(group.map((i) => values[i])).size;

export function segyGathers(segy: Segy, intervalSeconds: number, options: HeaderOptions) {
  const kinds = segyField(segy, 'traceKind');
  const usable = [...kinds.keys()].filter((i) => !isDead(kinds[i]) && !isAuxiliary(kinds[i]));
  const headers = new Headers(segy, usable, options);
  const shots = headers.shots();
  const gathers = shots.flatMap((shot, at) =>
    headers
      .components(shot)
      .map(({ name, group }) => ({
        name: [shots.length > 1 && `shot ${at + 1}`, name].filter(Boolean).join(', '),
        ...headers.inDepthOrder(group),
      }))
      .filter(({ traces }) => traces.length > 0),
  );
  if (usable.length < kinds.length) {
    headers.notes.add(
      `Left out, as marked dead or auxiliary: ${kinds.length - usable.length} of the ${kinds.length} traces.`,
    );
  }
  return { gathers: headers.facingDown(gathers, intervalSeconds), notes: [...headers.notes] };
}

class Headers {
  readonly notes = new Set<string>();
  /** For each trace in the file. Without them, traces are `dz` apart. */
  private readonly depths?: number[];
  private readonly columns = new Map<SegyField, number[]>();

  constructor(
    private readonly segy: Segy,
    private readonly usable: Group,
    private readonly options: HeaderOptions,
  ) {
    const { dz, depthByte, componentByte, components = 1 } = options;
    if (dz !== undefined && depthByte !== undefined)
      this.refuse('Give --dz or --depth-byte, not both.');
    if (options.components !== undefined && componentByte !== undefined) {
      this.refuse('Give --components or --component-byte, not both.');
    }
    if (!(Number.isInteger(components) && components >= 1)) {
      this.refuse(`--components is ${components}. Give a whole number from 1.`);
    }
    if (usable.length === 0) this.refuse('Every trace is marked dead or auxiliary in bytes 29–30.');
    if (dz === undefined) this.depths = this.readDepths();
    else this.notes.add('Depths are from --dz, below the first trace.');
  }

  private refuse(sentence: string): never {
    throw new BadInputError(`${this.segy.path}: ${sentence}`);
  }

  private column(field: SegyField): number[] {
    const values = this.columns.get(field) ?? segyField(this.segy, field);
    this.columns.set(field, values);
    return values;
  }

  private readDepths(): number[] {
    const { depthByte = 41, unit = this.segy.lengthUnit } = this.options;
    if (unit !== undefined && unit !== 'metres' && unit !== 'feet') {
      this.refuse(`--unit is ${unit}. Give metres or feet.`);
    }
    const values = segyMetres(this.segy, depthByte, unit);
    const levels = distinct(this.usable, values);
    if (levels < leastLevels) {
      const varying = [37, 41, 45, 49, 53, 81, 85, 181, 185].filter(
        (byte) => distinct(this.usable, this.column(byte)) >= leastLevels,
      );
      this.refuse(
        `The receiver depths at byte ${depthByte} take only ${levels} value${levels > 1 ? 's' : ''}. ` +
          (varying.length > 0 ? `Lengths do vary at byte ${varying.join(' and ')}. ` : '') +
          'Say where the depths are with --depth-byte, or give an even spacing with --dz.',
      );
    }
    this.notes.add(
      `Depths are from byte ${depthByte}, in ${unit ?? 'metres (the file states no unit)'}.`,
    );
    return this.areBelowDatum() ? values.map((value) => 0 - value) : values;
  }

  /** As the standard has it: elevations, none of which is positive. */
  private areBelowDatum(): boolean {
    const values = this.column(this.options.depthByte ?? 41);
    return this.usable.every((i) => values[i] <= 0);
  }

  /** A VSP often has a record for each setting of its tool, so records are shots only if they repeat the well. */
  shots(): Group[] {
    const { usable, depths, options } = this;
    if (options.shotByte !== undefined) {
      this.notes.add(`Shots are from byte ${options.shotByte}.`);
      const numbers = this.column(options.shotByte);
      return groupsOf(usable, (i) => numbers[i]);
    }
    const levelsOf = (group: Group) => (depths ? distinct(group, depths) : group.length);
    const areGathers = (groups: Group[]) => groups.every((it) => levelsOf(it) >= leastLevels);
    const repeatWell = (groups: Group[]) => {
      if (!depths) return true;
      const [counts, levels] = [groups.map(levelsOf), levelsOf(groups.flat())];
      const total = counts.reduce((sum, count) => sum + count);
      return counts.some((count) => count >= 0.75 * levels) && total >= 1.25 * levels;
    };
    const [x, y] = (['sourceX', 'sourceY'] as const).map((name) => segyMetres(this.segy, name));
    let places = groupsOf(usable, (i) => `${x[i]},${y[i]}`);
    const [first] = usable;
    const wander = usable.reduce(
      (most, i) => Math.max(most, Math.hypot(x[i] - x[first], y[i] - y[first])),
      0,
    );
    if (wander <= mostWanderMetres && !(areGathers(places) && repeatWell(places))) {
      places = [usable];
    } else if (!areGathers(places)) {
      this.refuse(
        `The source has ${places.length} positions, up to ${Math.round(wander)} m apart, and some have fewer ` +
          `than ${leastLevels} levels. Say which traces belong together with --shot-byte.`,
      );
    }
    if (places.length > 1) this.notes.add('Shots are told apart by their source positions.');
    const records = this.column('fieldRecord');
    return places.flatMap((place) => {
      const shots = groupsOf(place, (i) => records[i]);
      if (shots.length === 1 || !areGathers(shots) || !repeatWell(shots)) return [place];
      this.notes.add('Shots are told apart by their field records (byte 9).');
      return shots;
    });
  }

  components(shot: Group): { name: string; group: Group }[] {
    const { componentByte, components } = this.options;
    const placed = this.withDead(shot);
    const by = (values: readonly number[], source: string, names: typeof kindNames = {}) => {
      this.notes.add(`Components are from ${source}.`);
      return groupsOf(placed, (i) => values[i]).map((group) => {
        const value = values[group[0]];
        return { name: names[value] ?? `component ${value}`, group };
      });
    };
    if (componentByte !== undefined) return by(this.column(componentByte), `byte ${componentByte}`);
    if (components !== undefined)
      return by(this.turnsOf(placed, components), 'the order of the traces');
    const kinds = this.column('traceKind');
    const { depths } = this;
    const areNamed = shot.every((i) => kinds[i] in kindNames);
    if (areNamed && (depths || placed.length === shot.length))
      return by(kinds, 'byte 29', kindNames);
    if (areNamed && distinct(shot, kinds) > 1) {
      this.refuse(
        'Dead traces name no component, so --dz cannot place the others. Give --components or --component-byte.',
      );
    }
    const levels = groupsOf(shot, (i) => (depths ? depths[i] : i));
    const repeated = levels.filter((level) => level.length > 1);
    if (repeated.length < levels.length / 2 || this.areAlike(repeated))
      return [{ name: '', group: placed }];
    return this.refuse(
      `${repeated.length} of the ${levels.length} levels have ${repeated[0].length} traces that are not alike, and ` +
        'byte 29 names no components. Give --component-byte or --shot-byte, or --components with how many take turns at each level (1 if they are repeats).',
    );
  }

  /** With the dead traces that follow its own or open the file, since --dz and --components count them. */
  private withDead(shot: Group): Group {
    const kinds = this.column('traceKind');
    return shot.flatMap((i) => {
      const run = i === this.usable[0] ? [...Array(i + 1).keys()] : [i];
      for (let at = i + 1; isDead(kinds[at]) || isAuxiliary(kinds[at]); at++) run.push(at);
      return run.filter((at) => !isAuxiliary(kinds[at]));
    });
  }

  /** For each trace of a shot, its turn from 1 among those of its level. */
  private turnsOf(shot: Group, components: number): number[] {
    const turns: number[] = [];
    for (const level of groupsOf(shot, (i) => this.depths?.[i])) {
      level.forEach((i, at) => (turns[i] = (at % components) + 1));
    }
    return turns;
  }

  /** Repeats of a level differ by less than a quarter of their energy. Components do not. */
  private areAlike(levels: Group[]): boolean {
    const rows = rowsOf(this.segy.traces);
    const areTwins = (a: Float32Array, b: Float32Array) =>
      a.reduce((sum, value, t) => sum + (value - b[t]) ** 2 - (value ** 2 + b[t] ** 2) / 8, 0) <= 0;
    const alike = levels.filter(([first, ...others]) =>
      others.every((i) => areTwins(rows[first], rows[i])),
    );
    return alike.length >= levels.length / 2;
  }

  inDepthOrder(group: Group): Omit<GatherPlan, 'name'> {
    const { depths, options } = this;
    const [kinds, starts] = [this.column('traceKind'), this.column('delayMs')];
    const placed = group
      .map((i, at) => ({ i, depth: depths?.[i] ?? at * (options.dz ?? 0) }))
      .filter(({ i }) => !isDead(kinds[i]))
      .sort((a, b) => a.depth - b.depth);
    const traces = placed.map(({ i }) => i);
    if (distinct(traces, starts) > 1) {
      this.refuse(
        'The traces of a gather start at different times (bytes 109–110). Export them with one start.',
      );
    }
    return { traces, depthsMetres: placed.map(({ depth }) => depth) };
  }

  /** Positive numbers may be depths or elevations. The strongest wave, which goes down, tells which. */
  facingDown(gathers: GatherPlan[], intervalSeconds: number): GatherPlan[] {
    if (!this.depths || this.areBelowDatum()) return gathers;
    const rows = rowsOf(this.segy.traces);
    const votes = gathers.slice(0, votingGathers).map(({ traces, depthsMetres }) => {
      const live = liveTraces(tracesFrom(traces.map((i) => rows[i]))).slice(-votingTraces);
      if (live.length < leastLevels) return 0;
      const [, slope] = slopesOf({
        traces: tracesFrom(live.map((at) => rows[traces[at]])),
        depthsMetres: live.map((at) => depthsMetres[at]),
        intervalSeconds,
      });
      return Math.sign(slope);
    });
    if (votes.reduce((sum, vote) => sum + vote) >= 0) return gathers;
    this.notes.add(
      'They are elevations, since the strongest wave reaches the lower numbers later. Depths are below their datum.',
    );
    return gathers.map(({ name, traces, depthsMetres }) => ({
      name,
      traces: traces.toReversed(),
      depthsMetres: depthsMetres.map((height) => 0 - height).reverse(),
    }));
  }
}

/** A source that is moved no further than this, as between shot holes, is one source. */
const mostWanderMetres = 30;
const [votingGathers, votingTraces] = [3, 48];
