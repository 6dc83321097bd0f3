import { constellations, type Modulation } from './constellation.ts';
import { polyphaseTaps, type Pulse, pulseReach, pulseSpan } from './pulse.ts';
import { shapePulses } from './pulse-shaping.ts';

/** What the path does to one source: h, τ, θ and Δω of Ma et al., eq. 1 and 2. */
export interface Channel {
  readonly amplitude: number;
  /** From 0 up to 1. */
  readonly delaySymbols: number;
  readonly phaseRadians: number;
  readonly offsetCyclesPerSymbol: number;
}

export interface Link extends Pulse {
  readonly modulation: Modulation;
  readonly channel: Channel;
}

/**
 * Writes h exp(j(Δωt + θ)) Σₖ aₖ g(t − kT − τ) into `signal`, [samples, 2]. The symbols run on for
 * `pulseReach` before the signal and after it, so that it has no edges.
 */
export function modulate(symbols: Int32Array, link: Link, signal: Float32Array): void {
  const { channel } = link;
  shapePulses(
    symbols,
    constellations[link.modulation].points,
    polyphaseTaps(link, channel.delaySymbols),
    signal,
  );
  turn(signal, channel.amplitude, channel.phaseRadians, radiansPerSample(link));
}

/**
 * Undoes a known channel, applies the matched filter and samples once a symbol: [samples, 2] to
 * [symbols, 2]. Within `pulseReach` of either end, part of a symbol's pulse is missing.
 */
export function matchedFilter(signal: Float32Array, link: Link): Float32Array {
  const { samplesPerSymbol, channel } = link;
  const baseband = signal.slice();
  const gain = 1 / (channel.amplitude * samplesPerSymbol);
  turn(baseband, gain, -channel.phaseRadians, -radiansPerSample(link));

  const taps = polyphaseTaps(link, channel.delaySymbols);
  const received = new Float32Array(2 * Math.ceil(signal.length / 2 / samplesPerSymbol));
  for (let sample = 0; sample < signal.length / 2; sample++) {
    const first = Math.floor(sample / samplesPerSymbol) - pulseReach;
    const end = Math.min(pulseSpan, received.length / 2 - first);
    for (let tap = Math.max(0, -first); tap < end; tap++) {
      const weight = taps[(sample % samplesPerSymbol) * pulseSpan + tap];
      received[2 * (first + tap)] += weight * baseband[2 * sample];
      received[2 * (first + tap) + 1] += weight * baseband[2 * sample + 1];
    }
  }
  return received;
}

function radiansPerSample({ channel, samplesPerSymbol }: Link): number {
  return (2 * Math.PI * channel.offsetCyclesPerSymbol) / samplesPerSymbol;
}

/** Multiplies sample n by gain · exp(j(start + n · step)), in place. */
export function turn(
  signal: Float32Array | Float64Array,
  gain: number,
  startRadians: number,
  stepRadians: number,
) {
  const stepCos = Math.cos(stepRadians);
  const stepSin = Math.sin(stepRadians);
  let cos = gain * Math.cos(startRadians);
  let sin = gain * Math.sin(startRadians);
  for (let at = 0; at < signal.length; at += 2) {
    const i = signal[at];
    const q = signal[at + 1];
    signal[at] = i * cos - q * sin;
    signal[at + 1] = i * sin + q * cos;
    const nextCos = cos * stepCos - sin * stepSin;
    sin = cos * stepSin + sin * stepCos;
    cos = nextCos;
  }
}
