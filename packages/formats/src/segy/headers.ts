// Byte positions count from 1, as in the SEG-Y standard (revision 2.0, tables 2 and 3).

export const textBytes = 3200;
export const fileHeaderBytes = 3600;
export const traceHeaderBytes = 240;

export interface Field {
  readonly byte: number;
  readonly width: 2 | 4;
  readonly unsigned?: boolean;
  /** The trace field that scales this one. */
  readonly scalar?: 'elevationScalar' | 'coordinateScalar';
}

export const fileFields = {
  interval: { byte: 3217, width: 2, unsigned: true },
  samples: { byte: 3221, width: 2, unsigned: true },
  sampleFormat: { byte: 3225, width: 2 },
  lengthUnit: { byte: 3255, width: 2 },
  extendedSamples: { byte: 3269, width: 4, unsigned: true },
  revision: { byte: 3501, width: 2 },
  fixedLength: { byte: 3503, width: 2 },
  extendedTexts: { byte: 3505, width: 2 },
  extraTraceHeaders: { byte: 3507, width: 4, unsigned: true },
  trailers: { byte: 3529, width: 4, unsigned: true },
} as const satisfies Record<string, Field>;

export const traceFields = {
  traceInLine: { byte: 1, width: 4 },
  traceInFile: { byte: 5, width: 4 },
  fieldRecord: { byte: 9, width: 4 },
  traceInRecord: { byte: 13, width: 4 },
  sourcePoint: { byte: 17, width: 4 },
  ensemble: { byte: 21, width: 4 },
  /** 1 seismic, 2 dead, 11 pressure, 12 vertical, 13 cross-line, 14 in-line. */
  traceKind: { byte: 29, width: 2 },
  offset: { byte: 37, width: 4 },
  /** Negative below the datum. */
  receiverElevation: { byte: 41, width: 4, scalar: 'elevationScalar' },
  sourceElevation: { byte: 45, width: 4, scalar: 'elevationScalar' },
  sourceDepth: { byte: 49, width: 4, scalar: 'elevationScalar' },
  receiverDatum: { byte: 53, width: 4, scalar: 'elevationScalar' },
  elevationScalar: { byte: 69, width: 2 },
  coordinateScalar: { byte: 71, width: 2 },
  sourceX: { byte: 73, width: 4, scalar: 'coordinateScalar' },
  sourceY: { byte: 77, width: 4, scalar: 'coordinateScalar' },
  receiverX: { byte: 81, width: 4, scalar: 'coordinateScalar' },
  receiverY: { byte: 85, width: 4, scalar: 'coordinateScalar' },
  /** 1 a length; 2 to 4 angles on the globe. */
  coordinateUnit: { byte: 89, width: 2 },
  delayMs: { byte: 109, width: 2 },
  samples: { byte: 115, width: 2, unsigned: true },
  interval: { byte: 117, width: 2, unsigned: true },
  ensembleX: { byte: 181, width: 4, scalar: 'coordinateScalar' },
  ensembleY: { byte: 185, width: 4, scalar: 'coordinateScalar' },
} as const satisfies Record<string, Field>;

export type TraceFieldName = keyof typeof traceFields;

/** The bytes of a header, or of several at different offsets, and their order. */
export class Header {
  readonly bytes: Buffer;
  readonly bigEndian: boolean;

  constructor(bytes: Buffer, bigEndian: boolean) {
    this.bytes = bytes;
    this.bigEndian = bigEndian;
  }

  get({ byte, width, unsigned }: Field, offset = 0): number {
    const at = offset + byte - 1;
    const value = this.bigEndian
      ? this.bytes.readIntBE(at, width)
      : this.bytes.readIntLE(at, width);
    return unsigned && value < 0 ? value + 256 ** width : value;
  }

  set({ byte, width, unsigned }: Field, value: number, offset = 0): void {
    const order = this.bigEndian ? 'BE' : 'LE';
    this.bytes[`write${unsigned ? 'U' : ''}Int${order}`](value, offset + byte - 1, width);
  }
}
