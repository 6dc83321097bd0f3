export const modulations = ['BPSK', 'QPSK', '8PSK', '16QAM', '64QAM'] as const;
export type Modulation = (typeof modulations)[number];

/** Points of unit mean power. A symbol is its own bits, and nearest neighbours differ in one. */
export interface Constellation {
  readonly bitsPerSymbol: number;
  /** How many turns of the plane leave it as it was. No blind receiver can tell them apart. */
  readonly symmetry: number;
  /** I and Q of each symbol: [symbols, 2]. */
  readonly points: Float32Array;
}

export const constellations: Record<Modulation, Constellation> = {
  BPSK: phaseShiftKeying(1),
  QPSK: quadratureAmplitude(2),
  '8PSK': phaseShiftKeying(3),
  '16QAM': quadratureAmplitude(4),
  '64QAM': quadratureAmplitude(6),
};

/** The bits that one symbol of each of these carries. */
export function bitsIn(sources: readonly Modulation[]): number {
  return sources.reduce((sum, modulation) => sum + constellations[modulation].bitsPerSymbol, 0);
}

function gray(position: number): number {
  return position ^ (position >> 1);
}

function phaseShiftKeying(bitsPerSymbol: number): Constellation {
  const count = 2 ** bitsPerSymbol;
  const points = new Float32Array(2 * count);
  for (let position = 0; position < count; position++) {
    const angle = (2 * Math.PI * position) / count;
    points.set([Math.cos(angle), Math.sin(angle)], 2 * gray(position));
  }
  return { bitsPerSymbol, symmetry: count, points };
}

function quadratureAmplitude(bitsPerSymbol: number): Constellation {
  const side = 2 ** (bitsPerSymbol / 2);
  const level = (position: number) => (2 * position - side + 1) * Math.sqrt(1.5 / (side ** 2 - 1));
  const points = new Float32Array(2 * side ** 2);
  for (let i = 0; i < side; i++) {
    for (let q = 0; q < side; q++) points.set([level(i), level(q)], 2 * (gray(i) * side + gray(q)));
  }
  return { bitsPerSymbol, symmetry: 4, points };
}

/** The nearest symbol to each received point. received: [symbols, 2]. */
export function decide(received: Float32Array, modulation: Modulation): Int32Array {
  const { points } = constellations[modulation];
  return Int32Array.from({ length: received.length / 2 }, (_, at) => {
    let [nearest, least] = [0, Infinity];
    for (let symbol = 0; symbol < points.length / 2; symbol++) {
      const i = received[2 * at] - points[2 * symbol];
      const q = received[2 * at + 1] - points[2 * symbol + 1];
      if (i * i + q * q < least) [nearest, least] = [symbol, i * i + q * q];
    }
    return nearest;
  });
}

/** The share of the sent bits that were decided wrongly. */
export function bitErrorRate(
  decided: Int32Array,
  sent: Int32Array,
  modulation: Modulation,
): number {
  let errors = 0;
  sent.forEach((symbol, at) => {
    for (let wrong = symbol ^ decided[at]; wrong !== 0; wrong &= wrong - 1) errors++;
  });
  return errors / (sent.length * constellations[modulation].bitsPerSymbol);
}
