import { type Baseband, meanPower, reversed, type Span, within } from '../model/baseband.ts';
import { extentOf, type Fit, softPoints } from '../model/fit.ts';
import {
  bitsOf,
  indexAt,
  mirrored,
  periodOf,
  portionOf,
  powerOf,
  type Source,
  toleranceOf,
} from '../model/source.ts';

/** One source's answer over a span. */
export interface Part {
  /** Which of the lock's sources it is. */
  readonly id: number;
  readonly source: Source;
  /** [symbols, 2] */
  readonly points: Float32Array;
}

/** A span in lock. */
export interface Piece {
  readonly span: Span;
  readonly parts: readonly Part[];
  /** Times at which symbols may have been lost. */
  readonly clicks: readonly number[];
  readonly residual: Baseband;
  readonly noisePower: number;
  /** The nats a sample that it takes to describe the parts. */
  readonly overhead: number;
}

export function pieceOf(fit: Fit, ids: readonly number[], span: Span, clicks: number[]): Piece {
  const { residual, noisePower } = fit;
  const parts = fit.sources.flatMap((source, at) => {
    const whole = { id: ids[at], source, points: softPoints(fit, at) };
    // Each fit places a symbol a little differently, so pieces overlap by one lest it fall between.
    return partOver(whole, { ...span, from: span.from - periodOf(source) });
  });
  const overhead = fit.sources.reduce(
    (sum, source) => sum + (bitsOf([source]) * Math.LN2) / periodOf(source),
    (2 * fit.complexity) / residual.values.length,
  );
  return { span, parts, clicks, residual, noisePower, overhead };
}

function partOver({ id, source, points }: Part, { from, to }: Span): Part[] {
  const first = Math.max(indexAt(source, from), 0);
  const end = indexAt(source, Math.min(to, extentOf([source]).to));
  const count = Math.min(end, source.symbols.length) - first;
  if (count <= 0) return [];
  const own = points.subarray(2 * first, 2 * (first + count));
  return [{ id, source: portionOf(source, first, first + count), points: own }];
}

/** What there is of some pieces in a span. */
export function piecesOver<Whole extends Piece>(pieces: readonly Whole[], span: Span): Whole[] {
  return pieces.flatMap((piece) => {
    const [from, to] = [Math.max(piece.span.from, span.from), Math.min(piece.span.to, span.to)];
    if (to <= from) return [];
    if (from === piece.span.from && to === piece.span.to) return piece;
    const parts = piece.parts.flatMap((part) => partOver(part, span));
    const clicks = piece.clicks.filter((time) => time >= span.from && time < span.to);
    return { ...piece, span: { from, to }, parts, clicks };
  });
}

/** Two accounts of the samples are compared so many symbols at a time. */
export const stepSymbols = 8;
/** In nats a sample: what a rival must save to be worth a change, and the most that counts. */
const [leastSaving, mostSaving] = [0.06, 2];

/** How much better a rival describes a span than some pieces do, summed over its steps. */
export function savingOver(
  pieces: readonly Piece[],
  rival: readonly Piece[],
  span: Span,
  period: number,
): number {
  const step = stepSymbols * period;
  let total = 0;
  for (let from = span.from; from + step / 2 < span.to; from += step) {
    const saving = savingIn(pieces, rival, { from, to: from + step });
    total += Math.min(Math.max(saving, -mostSaving), mostSaving) - leastSaving;
  }
  return total;
}

function savingIn(pieces: readonly Piece[], rival: readonly Piece[], span: Span): number {
  const middle = (span.from + span.to) / 2;
  const [own, other] = [pieces, rival].map((all) =>
    all.find((it) => it.span.from <= middle && middle < it.span.to),
  );
  const floor = own && own.parts.length === other?.parts.length ? harmlessNoise(own) : 0;
  const lengthOf = (piece?: Piece) => {
    const power = piece ? meanPower(within(piece.residual, span).values) : 0;
    return piece && power > 0 ? Math.log(Math.max(power, floor)) + piece.overhead : Infinity;
  };
  return lengthOf(own) - lengthOf(other) || 0;
}

/** A residual below this causes no errors, so a lower one is no better. */
export function harmlessNoise({ parts }: Piece): number {
  const sources = parts.map(({ source }) => source);
  return 2 * toleranceOf(bitsOf(sources)) * powerOf(sources);
}

/** A piece of reversed samples, the right way round. */
export function mirroredPiece(piece: Piece): Piece {
  return {
    ...piece,
    span: { from: -piece.span.to, to: -piece.span.from },
    parts: piece.parts.map(({ id, source, points }) => ({
      id,
      source: mirrored(source),
      points: points.map((_, at) => points[points.length - 2 - (at & ~1) + (at & 1)]),
    })),
    clicks: piece.clicks.map((time) => -time).reverse(),
    residual: reversed(piece.residual),
  };
}
