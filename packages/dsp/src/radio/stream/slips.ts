import { constellations, decide } from '../constellation.ts';
import { type Baseband, shiftFrequency, type Span } from '../model/baseband.ts';
import { type Fit, fitOf } from '../model/fit.ts';
import { indexAt, type Source } from '../model/source.ts';
import { clicksIn } from './clicks.ts';

/** In symbols: how far a click blinds a tracker on either side, and what shows the carrier beyond. */
const [blindSymbols, steadySymbols] = [6, 16];

/**
 * A tracker is blind during a click, and may come out of it with the constellation turned. This
 * takes the turn at which each carrier has moved least, so that the answer is not left to chance.
 */
export function withoutSlips(signal: Baseband, fit: Fit): Fit {
  const clicks = clicksIn(fit, { from: -Infinity, to: Infinity });
  const sources = fit.sources.map((source) => clicks.reduce(straightened, source));
  const isSame = sources.every((source, at) => source === fit.sources[at]);
  return isSame ? fit : fitOf(signal, sources, fit.complexity);
}

function straightened(source: Source, click: Span): Source {
  const first = indexAt(source, click.from) - blindSymbols;
  const last = indexAt(source, click.to) + blindSymbols;
  const { values } = source.phase;
  if (first < steadySymbols || last + steadySymbols >= values.length) return source;
  const outside = values[last + steadySymbols] - values[first - steadySymbols];
  const across = values[last] - values[first];
  const excess = across - ((last - first) * (outside - across)) / (2 * steadySymbols);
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
