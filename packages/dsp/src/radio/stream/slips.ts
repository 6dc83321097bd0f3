import { meanOf } from '../../spectra/summaries.ts';
import { constellations, decide } from '../constellation.ts';
import { type Baseband, shiftFrequency, type Span } from '../model/baseband.ts';
import { type Fit, fitOf } from '../model/fit.ts';
import { readingsOf } from '../model/refit.ts';
import { indexAt, type Source } from '../model/source.ts';
import { clicksIn } from './clicks.ts';

/** A click blinds a tracker this many symbols further, and the phase is read over so many. */
const [blindSymbols, readSymbols] = [3, 10];

/**
 * A tracker is blind during a click, and may come out of it with the constellation turned. This
 * takes the turn at which each carrier has moved least, so that the answer is not left to chance.
 */
export function withoutSlips(signal: Baseband, fit: Fit): Fit {
  const clicks = clicksIn(fit, { from: -Infinity, to: Infinity });
  if (clicks.length === 0) return fit;
  const sources = fit.sources.map((whole, at) => {
    const { errors } = readingsOf(fit, at).phase;
    return clicks.reduce((source, click) => straightened(source, errors, click), whole);
  });
  const isSame = sources.every((source, at) => source === fit.sources[at]);
  return isSame ? fit : fitOf(signal, sources, fit.complexity);
}

function straightened(source: Source, errors: Float64Array, click: Span): Source {
  const first = indexAt(source, click.from) - blindSymbols;
  const last = indexAt(source, click.to) + blindSymbols;
  const { values } = source.phase;
  if (first < 2 * readSymbols || last + 2 * readSymbols > values.length) return source;
  // The track spreads a jump out, so each symbol's own reading is added to it.
  const [earlier, before, after, later] = [
    first - 2 * readSymbols,
    first - readSymbols,
    last,
    last + readSymbols,
  ].map(
    (from) =>
      meanOf(values.subarray(from, from + readSymbols)) +
      meanOf(errors.subarray(from, from + readSymbols)),
  );
  const slope = (before - earlier + later - after) / (2 * readSymbols);
  const excess = after - before - slope * (last - first + readSymbols);
  const { points, symmetry } = constellations[source.modulation];
  const turn = Math.round((excess * symmetry) / (2 * Math.PI)) / symmetry;
  if (turn === 0) return source;

  const turned = points.slice();
  shiftFrequency(turned, 0, turn);
  const names = decide(turned, source.modulation);
  const shareAt = (k: number) => Math.min(Math.max((k - first) / (last - first), 0), 1);
  return {
    ...source,
    symbols: source.symbols.map((symbol, k) => (shareAt(k) > 0.5 ? names[symbol] : symbol)),
    phase: {
      ...source.phase,
      values: values.map((phase, k) => phase - 2 * Math.PI * turn * shareAt(k)),
    },
  };
}
