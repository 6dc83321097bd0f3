import { bitsIn, constellations, type Modulation } from '../constellation.ts';
import type { Baseband, Span } from './baseband.ts';
import { mirroredResponse, type Response, tableDensity } from './response.ts';
import { meanSlope, mirroredTrack, portion, straight, type Track } from './track.ts';

/** In place of a symbol that is not yet known. */
export const undecided = -1;

/**
 * A receiver's picture of one carrier over a run of symbols. Symbol k adds
 * aₖ exp(levelₖ + j phaseₖ) response(t − timeₖ) to the signal.
 */
export interface Source {
  readonly modulation: Modulation;
  readonly response: Response;
  readonly symbols: Int32Array;
  readonly time: Track;
  readonly phase: Track;
  /** The logarithm of the amplitude. */
  readonly level: Track;
}

/** A carrier that does not drift, by one of its symbols. */
export interface Steady extends Pick<Source, 'modulation' | 'response'> {
  readonly time: number;
  /** Samples a symbol. */
  readonly period: number;
  readonly amplitude: number;
  readonly phase: number;
  readonly radiansPerSymbol: number;
}

export function steadySource(steady: Steady): Source {
  return {
    modulation: steady.modulation,
    response: steady.response,
    symbols: Int32Array.of(undecided),
    time: straight(steady.time, steady.period),
    phase: straight(steady.phase, steady.radiansPerSymbol),
    level: straight(Math.log(steady.amplitude), 0),
  };
}

export const periodOf = (source: Source) => meanSlope(source.time);

export const longestPeriod = (sources: readonly Source[]) => Math.max(...sources.map(periodOf));

export const bitsOf = (sources: readonly Source[]) => bitsIn(sources.map((it) => it.modulation));

/** The share of a mixture's power by which its model may be wrong before detection suffers. */
export const toleranceOf = (bits: number) => 0.04 * 2 ** (-0.65 * bits);

export function amplitudeOf({ level: { values } }: Source): number {
  return Math.exp(values.reduce((sum, value) => sum + value, 0) / values.length);
}

/** Whether its phase wanders more than a good oscillator's. */
export const isRestless = ({ phase: { wander } }: Source) =>
  wander.value + 100 * wander.slope > 5e-5;

export function powerOf(sources: readonly Source[]): number {
  return sources.reduce((sum, source) => sum + amplitudeOf(source) ** 2, 0);
}

/** The index of the first symbol at or after a time. It may lie beyond the run. */
export function indexAt({ time: { values, firstSlope, lastSlope } }: Source, time: number): number {
  const last = values.length - 1;
  if (time <= values[0]) return Math.ceil((time - values[0]) / firstSlope);
  if (time > values[last]) return last + Math.ceil((time - values[last]) / lastSlope);
  return values.findIndex((value) => value >= time);
}

/** The source cut down to a span, or predicted out to it with symbols that are not yet known. */
export function over(source: Source, { from, to }: Span): Source {
  const first = indexAt(source, from);
  return portionOf(source, first, Math.max(indexAt(source, to), first + 1));
}

/** The same by the symbols' indices. */
export function portionOf(source: Source, first: number, end: number): Source {
  const symbols = new Int32Array(end - first).fill(undecided);
  if (end > 0 && first < source.symbols.length) {
    symbols.set(source.symbols.subarray(Math.max(first, 0), end), Math.max(-first, 0));
  }
  return {
    ...source,
    symbols,
    time: portion(source.time, first, end),
    phase: portion(source.phase, first, end),
    level: portion(source.level, first, end),
  };
}

/** The source as it appears in `reversed` samples. */
export function mirrored(source: Source): Source {
  return {
    modulation: source.modulation,
    response: mirroredResponse(source.response),
    symbols: source.symbols.toReversed(),
    time: mirroredTrack(source.time, -1),
    phase: mirroredTrack(source.phase),
    level: mirroredTrack(source.level),
  };
}

/** What each symbol would add to the signal if it were 1: a source's columns of H in y = Ha + v. */
export interface Columns {
  readonly width: number;
  /** The time of each column's first sample. */
  readonly starts: Float64Array;
  /** [symbols, width, 2] */
  readonly values: Float32Array;
}

/** Columns are large and short-lived, so a few blocks of memory are used again and again. */
const slots: Float32Array[] = [];

/**
 * The result lasts until the next call for its `slot`. The response is cut off `span` symbols from
 * its peak.
 */
export function columnsOf(source: Source, slot: number, span = source.response.reach): Columns {
  const { reach, table } = source.response;
  const period = periodOf(source);
  const width = Math.floor(2 * span * period + 0.05);
  const starts = new Float64Array(source.symbols.length);
  const length = 2 * width * starts.length;
  if (!(slots[slot]?.length >= length)) slots[slot] = new Float32Array(2 * length);
  const values = slots[slot];
  const turn = meanSlope(source.phase) / period;
  const [turnRe, turnIm] = [Math.cos(turn), Math.sin(turn)];
  const stride = tableDensity / period;
  const lastPoint = 2 * reach * tableDensity;
  for (let k = 0, at = 0; k < starts.length; k++) {
    starts[k] = Math.ceil(source.time.values[k] - width / 2);
    const lead = starts[k] - source.time.values[k];
    const amplitude = Math.exp(source.level.values[k]);
    let gainRe = amplitude * Math.cos(source.phase.values[k] + turn * lead);
    let gainIm = amplitude * Math.sin(source.phase.values[k] + turn * lead);
    let position = Math.max(lead * stride + reach * tableDensity, 0);
    for (let n = 0; n < width; n++, at += 2, position += stride) {
      const point = Math.min(position | 0, lastPoint);
      const share = position - point;
      const re = table[2 * point] + share * (table[2 * point + 2] - table[2 * point]);
      const im = table[2 * point + 1] + share * (table[2 * point + 3] - table[2 * point + 1]);
      values[at] = re * gainRe - im * gainIm;
      values[at + 1] = re * gainIm + im * gainRe;
      const nextRe = gainRe * turnRe - gainIm * turnIm;
      gainIm = gainRe * turnIm + gainIm * turnRe;
      gainRe = nextRe;
    }
  }
  return { width, starts, values };
}

/** Adds `scale` times the waveform of the source's first `count` symbols to a signal. */
export function addWaveform(
  signal: Baseband,
  source: Source,
  scale = 1,
  { width, starts, values } = columnsOf(source, 0),
  count = starts.length,
): void {
  const { points } = constellations[source.modulation];
  const samples = signal.values;
  for (let k = 0; k < count; k++) {
    const symbol = source.symbols[k];
    if (symbol === undecided) continue;
    const re = scale * points[2 * symbol];
    const im = scale * points[2 * symbol + 1];
    const first = (2 * (starts[k] - signal.start)) | 0;
    const end = Math.min(first + 2 * width, samples.length);
    for (let at = Math.max(first, 0), from = 2 * width * k + at - first; at < end; at += 2) {
      const columnRe = values[from++];
      const columnIm = values[from++];
      samples[at] += re * columnRe - im * columnIm;
      samples[at + 1] += re * columnIm + im * columnRe;
    }
  }
}

/** Hᴴy, the matched filter's output for each symbol: [symbols, 2]. */
export function correlate({ width, starts, values }: Columns, signal: Baseband): Float64Array {
  const samples = signal.values;
  const outputs = new Float64Array(2 * starts.length);
  for (let k = 0; k < starts.length; k++) {
    const first = (2 * (starts[k] - signal.start)) | 0;
    const end = Math.min(first + 2 * width, samples.length);
    let re = 0;
    let im = 0;
    for (let at = Math.max(first, 0), from = 2 * width * k + at - first; at < end; at += 2) {
      const columnRe = values[from++];
      const columnIm = values[from++];
      re += columnRe * samples[at] + columnIm * samples[at + 1];
      im += columnRe * samples[at + 1] - columnIm * samples[at];
    }
    outputs[2 * k] = re;
    outputs[2 * k + 1] = im;
  }
  return outputs;
}
