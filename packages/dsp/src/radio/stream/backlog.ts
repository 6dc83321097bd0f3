import { type Piece, piecesOver, savingOver, stepSymbols } from './piece.ts';

/** A piece, and which lock it is of. */
export interface Held extends Piece {
  readonly lock: number;
}

/** A new lock keeps this many symbols before it takes over, to show how it joins the last. */
export const seamSymbols = 40;
/** It is followed this far back without doing better than the last. */
const patienceSymbols = 512;

/**
 * Pieces that are not yet final. A lock taken later may know better: it has found a second source,
 * or has learnt the channel from richer symbols than a preamble's.
 */
export class Backlog {
  private pieces: Held[] = [];
  private locks = 0;

  constructor(private readonly period: number) {}

  /**
   * Begins a lock with its pieces before a time, the latest first. They displace those that they
   * improve on, and no more are asked for once they have long ceased to.
   */
  begin(backward: Iterable<Piece>, time: number): void {
    const step = stepSymbols * this.period;
    const start = this.pieces.at(0)?.span.from ?? Infinity;
    const earlier: Piece[] = [];
    let handover = Math.min(time, this.pieces.at(-1)?.span.to ?? -Infinity);
    let [to, gain, best] = [handover, 0, 0];
    for (const piece of backward) {
      earlier.unshift(piece);
      for (; to - step >= Math.max(start, piece.span.from); to -= step) {
        gain += savingOver(this.pieces, earlier, { from: to - step, to }, this.period);
        if (gain > best) [best, handover] = [gain, to - step];
      }
      if (handover - to > patienceSymbols * this.period) break;
    }
    // Less than a step cannot be compared, and is not worth a seam.
    if (earlier[0].span.from < start + this.period && handover < start + step)
      handover = Math.min(handover, start);
    this.pieces = piecesOver(this.pieces, { from: -Infinity, to: handover });
    this.locks++;
    const from = handover - seamSymbols * this.period;
    for (const piece of piecesOver(earlier, { from, to: Infinity })) this.add(piece);
  }

  add(piece: Piece): void {
    if (piece.parts.length > 0) this.pieces.push({ ...piece, lock: this.locks });
  }

  /** Gives up each piece that ends before a time, along with the rest of its lock so far. */
  *release(before: number): Generator<[Held, ...Held[]]> {
    while (this.pieces.length > 0 && this.pieces[0].span.to < before) {
      const [first, ...rest] = this.pieces;
      this.pieces = rest;
      yield [first, ...rest.filter(({ lock }) => lock === first.lock)];
    }
  }
}
