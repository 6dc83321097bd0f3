import { constellations } from '../constellation.ts';
import { type Baseband, reversed, type Span, within } from '../model/baseband.ts';
import { reachFor, withEcho } from '../model/response.ts';
import {
  addWaveform,
  columnsOf,
  indexAt,
  longestPeriod,
  mirrored,
  over,
  type Source,
} from '../model/source.ts';
import { search, type SearchPlan } from './search.ts';
import type { Path } from './survivors.ts';
import { type Unknowns, whiten } from './whitening.ts';

export interface Detection extends SearchPlan {
  /** The symbols in this span are sought. */
  readonly span: Span;
  /** In one sample. It should cover whatever the model gets wrong, too. */
  readonly noisePower: number;
  /** Takes the sources' symbols before the span for true, and keeps them in the result. */
  readonly anchored?: boolean;
  /** Takes the sources' symbols in the span for a first answer, which it can only improve. */
  readonly guided?: boolean;
  /**
   * The share of each pulse's energy that may be cut off its tails. The work goes as the length
   * squared.
   */
  readonly trimming?: number;
}

/** Samples this many symbols beyond the span still tell of the symbols in it. */
const lookAround = 3;

/** Joint detection: the sources with their likeliest symbols, and the search's evidence. */
export function detect(signal: Baseband, sources: readonly Source[], detection: Detection) {
  const { span, anchored, guided, trimming = 0 } = detection;
  const widened = (symbols: number) => {
    const samples = symbols * longestPeriod(sources);
    return { from: span.from - samples, to: span.to + samples };
  };
  const { start, values } = within(signal, widened(lookAround));
  const samples = { start, values: values.slice() };
  const unknowns = sources.map((whole, at): Unknowns => {
    const reach = reachFor(whole.response, trimming);
    const source = over(whole, widened(lookAround + reach));
    const columns = columnsOf(source, at, reach);
    const first = indexAt(source, span.from);
    const known = anchored ? first : 0;
    addWaveform(samples, source, -1, columns, known);
    return { source, columns, known, first, end: indexAt(source, span.to) };
  });
  const system = whiten(samples, unknowns, detection.noisePower);
  const guide = guided
    ? system.indices.map((k, step) => Math.max(unknowns[system.owners[step]].source.symbols[k], 0))
    : undefined;
  const alphabets = sources.map(({ modulation }) => constellations[modulation]);
  const { paths, evidence } = search(system, alphabets, detection, guide);
  const found = sources.map((source, at) => {
    const from = anchored ? Math.min(source.time.values[0], span.from) : span.from;
    return following(
      over(source, { from, to: span.to }),
      paths[at],
      detection.doubts !== undefined,
    );
  });
  return { sources: found, evidence };
}

/** The same from the span's end to its start, so that an anchor lies after the span. */
export function detectBackward(signal: Baseband, sources: readonly Source[], detection: Detection) {
  const span = { from: -detection.span.to, to: -detection.span.from };
  const found = detect(reversed(signal), sources.map(mirrored), { ...detection, span });
  return { ...found, sources: found.sources.map(mirrored) };
}

/** Writes a path over the end of a fresh copy of a source. */
function following(source: Source, path: Path, isTracked: boolean): Source {
  const { symbols, gains, frequency, echo } = path;
  const { phase, level, response } = source;
  const first = source.symbols.length - symbols.length;
  source.symbols.set(symbols.subarray(Math.max(-first, 0)), Math.max(first, 0));
  if (!isTracked) return source;
  for (let k = 0, angle = 0; k < symbols.length; k++) {
    const turn = Math.atan2(gains[2 * k + 1], gains[2 * k]) - angle;
    angle += turn - 2 * Math.PI * Math.round(turn / (2 * Math.PI));
    phase.values[first + k] += angle;
    level.values[first + k] += Math.log(gains[2 * k] ** 2 + gains[2 * k + 1] ** 2 + 1e-6) / 2;
  }
  return {
    ...source,
    response: echo.some((part) => part !== 0) ? withEcho(response, 1, echo) : response,
    phase: {
      ...phase,
      firstSlope: phase.firstSlope + (first > 0 ? 0 : frequency),
      lastSlope: phase.lastSlope + frequency,
    },
  };
}
