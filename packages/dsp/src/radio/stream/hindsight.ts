/** When a lock that still holds is worth a second look. */
import { windowSymbols } from './locker.ts';
import { harmlessNoise, type Piece } from './piece.ts';

/** So many pieces are kept in mind. */
const recentPieces = 16;

/** Watches the pieces of a lock, and of those that carry it on. */
export class Hindsight {
  private recent: Piece[] = [];
  private pairUntil = -Infinity;
  private leastNoise = Infinity;
  /** In pieces: the time between two searches for a second source, and to the next one. */
  private wait = 4;
  private due = 4;

  constructor(private readonly period: number) {}

  /** Forgets the last lock, but not how often a second source has been sought in vain. */
  restart(): void {
    [this.recent, this.pairUntil, this.leastNoise] = [[], -Infinity, Infinity];
    this.due = this.wait;
  }

  /** Whether a piece fits so much better than earlier ones that those were followed badly. */
  hasRecovered(piece: Piece): boolean {
    const symbolsIn = ({ span }: Piece) => (span.to - span.from) / this.period;
    const most = Math.max(1.3 * piece.noisePower, harmlessNoise(piece));
    const poorSymbols = this.recent
      .filter((it) => it.parts.length === piece.parts.length && it.noisePower > most)
      .reduce((sum, it) => sum + symbolsIn(it), 0);
    const hasRecovered = Math.min(symbolsIn(piece), poorSymbols) > windowSymbols;
    this.recent = [...(hasRecovered ? [] : this.recent.slice(1 - recentPieces)), piece];
    return hasRecovered;
  }

  /**
   * Whether it is time to seek a second source in a piece. One need not break a lone source's lock,
   * and then shows only in what is left. Searches thin out until that leaps.
   */
  mayHideAnother({ parts, span, noisePower }: Piece, expectedNoise: number): boolean {
    if (parts.length > 1) this.pairUntil = span.to;
    if (noisePower > 3 * this.leastNoise) [this.wait, this.due] = [1, 0];
    this.leastNoise = Math.min(this.leastNoise, noisePower);
    const isAlone = span.to - this.pairUntil > windowSymbols * this.period;
    if (this.due-- > 0 || !isAlone || noisePower < 3 * expectedNoise) return false;
    [this.due, this.leastNoise] = [this.wait, noisePower];
    this.wait *= this.wait < 8 ? 2 : 4;
    return true;
  }
}
