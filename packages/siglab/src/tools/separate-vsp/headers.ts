/** A VSP's trace headers, with the user's word on how to read them. */
import { BadInputError, getOrMake } from '@siglab/core';
import { type Segy, type SegyField, segyField } from '@siglab/formats';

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
export type Group = number[];

/** For each trace in the file. Without them, traces are `dz` apart. */
export type Depths = number[] | undefined;

export class Headers {
  /** The traces that hold a receiver's signal. */
  readonly usable: Group;
  /** Where the geometry came from. */
  readonly notes = new Set<string>();
  private readonly columns = new Map<SegyField, number[]>();

  constructor(
    readonly segy: Segy,
    readonly options: HeaderOptions,
  ) {
    const traces = [...this.column('traceKind').keys()];
    this.usable = traces.filter((i) => !this.isDead(i) && !this.isAuxiliary(i));
  }

  column(field: SegyField): number[] {
    return getOrMake(this.columns, field, () => segyField(this.segy, field));
  }

  /** A dead or dummy trace holds no signal, but has a receiver's place in the file's order. */
  isDead(trace: number): boolean {
    return [2, 3].includes(this.column('traceKind')[trace]);
  }

  /** Such as time breaks and sweeps. */
  isAuxiliary(trace: number): boolean {
    const kind = this.column('traceKind')[trace];
    return (kind >= 4 && kind <= 10) || (kind >= 18 && kind <= 21);
  }

  refusal(sentence: string): BadInputError {
    return new BadInputError(`${this.segy.path}: ${sentence}`);
  }
}

/** How many different values the group's traces have. */
export function countValues(group: Group, values: readonly number[]): number {
  return new Set(group.map((i) => values[i])).size;
}
