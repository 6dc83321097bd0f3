export interface Pulse {
  readonly samplesPerSymbol: number;
  readonly rollOff: number;
}

/** The pulse is cut off this many symbols from its peak. */
export const pulseReach = 6;

/** How many symbols touch one sample, for any delay under a symbol. */
export const pulseSpan = 2 * pulseReach + 1;

/** The root-raised-cosine pulse of unit energy, at a time in symbols. */
export function rootRaisedCosine(time: number, rollOff: number): number {
  const { PI, sin, cos, abs, SQRT2 } = Math;
  const scaled = 4 * rollOff * time;
  // The formula is 0/0 at these times, so take its limits.
  if (abs(time) < 1e-7) return 1 - rollOff + (4 * rollOff) / PI;
  if (abs(abs(scaled) - 1) < 1e-7) {
    const angle = PI / (4 * rollOff);
    return (rollOff / SQRT2) * ((1 + 2 / PI) * sin(angle) + (1 - 2 / PI) * cos(angle));
  }
  const numerator = sin(PI * time * (1 - rollOff)) + scaled * cos(PI * time * (1 + rollOff));
  return numerator / (PI * time * (1 - scaled ** 2));
}

/**
 * The delayed pulse in polyphase form, [samplesPerSymbol, pulseSpan]: tap (p, j) is the weight of
 * symbol k + j − pulseReach in sample p of symbol k.
 */
export function polyphaseTaps({ samplesPerSymbol, rollOff }: Pulse, delaySymbols: number) {
  const taps = new Float64Array(samplesPerSymbol * pulseSpan);
  for (let phase = 0; phase < samplesPerSymbol; phase++) {
    for (let tap = 0; tap < pulseSpan; tap++) {
      const time = phase / samplesPerSymbol + pulseReach - tap - delaySymbols;
      taps[phase * pulseSpan + tap] = rootRaisedCosine(time, rollOff);
    }
  }
  return taps;
}
