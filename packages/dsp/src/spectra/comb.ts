/** Evenly spaced frequencies: `first` + k · `step`. */
export interface Comb {
  readonly first: number;
  readonly step: number;
}

/** gain · e^(−iω·delay) at each frequency, written to `into`. */
export function phasors({ first, step }: Comb, gain: number, delay: number, into: Float64Array) {
  const turnRe = Math.cos(step * delay);
  const turnIm = -Math.sin(step * delay);
  let re = gain * Math.cos(first * delay);
  let im = -gain * Math.sin(first * delay);
  for (let at = 0; at < into.length; at += 2) {
    into[at] = re;
    into[at + 1] = im;
    const nextRe = re * turnRe - im * turnIm;
    im = re * turnIm + im * turnRe;
    re = nextRe;
  }
  return into;
}
