/** Evenly spaced frequencies: `first` + k · `step`. */
export interface Comb {
  readonly first: number;
  readonly step: number;
}

/** gain · e^(−iω·delay) at each frequency, written to `into`. */
export function phasors({ first, step }: Comb, gain: number, delay: number, into: Float64Array) {
  const [turnRe, turnIm] = [Math.cos(step * delay), -Math.sin(step * delay)];
  into[0] = gain * Math.cos(first * delay);
  into[1] = -gain * Math.sin(first * delay);
  for (let at = 2; at < into.length; at += 2) {
    into[at] = into[at - 2] * turnRe - into[at - 1] * turnIm;
    into[at + 1] = into[at - 2] * turnIm + into[at - 1] * turnRe;
  }
  return into;
}
