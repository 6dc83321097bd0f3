import { BadInputError } from '@siglab/core';
import {
  type Field,
  Header,
  type TraceFieldName,
  traceFields,
  traceHeaderBytes,
} from './headers.ts';
import type { Segy } from './read.ts';

/** A trace header's field: a name, the position of its first byte (from 1), or a whole account. */
export type SegyField = TraceFieldName | number | Field;

const metresPerFoot = 0.3048;

/** A field's integer in each trace, as stored. */
export function segyField({ layout, traceHeaders }: Segy, which: SegyField): number[] {
  const field = resolve(which);
  const header = new Header(traceHeaders, layout.type.bigEndian);
  return Array.from({ length: layout.traces }, (_, trace) =>
    header.get(field, trace * layout.headerBytes),
  );
}

/** A length in each trace, after its scalar. Without a stated unit, the file is in metres. */
export function segyMetres(segy: Segy, which: SegyField, unit = segy.lengthUnit): number[] {
  const field = resolve(which);
  const scalars = field.scalar && segyField(segy, field.scalar);
  return segyField(segy, field).map((value, trace) => {
    const scalar = scalars?.[trace] || 1;
    return (scalar < 0 ? value / -scalar : value * scalar) * (unit === 'feet' ? metresPerFoot : 1);
  });
}

function resolve(which: SegyField): Field {
  const field =
    typeof which === 'string'
      ? traceFields[which]
      : typeof which === 'number'
        ? standardFieldAt(which)
        : which;
  const last = traceHeaderBytes + 1 - field.width;
  if (!Number.isInteger(field.byte) || field.byte < 1 || field.byte > last) {
    throw new BadInputError(
      `Byte ${field.byte} cannot start a ${field.width}-byte field of a trace header. ` +
        `Give a position from 1 to ${last}.`,
    );
  }
  return field;
}

/** The width and the scalar that the standard gives to the field at a position. */
function standardFieldAt(byte: number): Field {
  const within = (first: number, last: number) => byte >= first && byte <= last;
  if (within(41, 68)) return { byte, width: 4, scalar: 'elevationScalar' };
  if (within(73, 88) || within(181, 188)) return { byte, width: 4, scalar: 'coordinateScalar' };
  const short = within(29, 36) || within(69, 180) || within(201, 204) || within(209, 218);
  return { byte, width: short ? 2 : 4 };
}
