import type { Modulation } from '../constellation.ts';
import type { Span } from '../model/baseband.ts';
import type { Held } from './backlog.ts';
import { type Delivery, Identities } from './identities.ts';
import { type Piece, piecesOver } from './piece.ts';

/** What the receiver made of a span. Blocks follow each other without gaps. */
export interface Block {
  readonly span: Span;
  readonly state: 'locked' | 'unlocked' | 'noise';
  /** Those in lock. */
  readonly streams: readonly number[];
  readonly deliveries: readonly Delivery[];
}

/** Makes blocks of the final pieces and of the gaps between them. */
export class BlockMaker {
  /** Blocks have been given up to this time. */
  done = 0;
  /** The spans since then that hold a signal. */
  private busy: Span[] = [];
  private lock = 0;
  private readonly identities: Identities;

  /** A gap is judged `step` samples at a time. */
  constructor(
    private readonly step: number,
    modulations?: readonly Modulation[],
  ) {
    this.identities = new Identities(modulations);
  }

  noteSignal(span: Span): void {
    this.busy.push(span);
  }

  /** The blocks up to the end of a piece. The later ones of its lock help to tell who is who. */
  *inLock([piece, ...later]: readonly [Held, ...Held[]]): Generator<Block> {
    if (piece.lock !== this.lock) this.identities.cast([piece, ...later]);
    this.lock = piece.lock;
    yield* this.outOfLock(piece.span.from);
    const bounds = [-Infinity, ...piece.clicks, Infinity];
    for (const [at, from] of bounds.slice(0, -1).entries()) {
      if (at > 0)
        this.identities.recast([...piecesOver([piece], { from, to: Infinity }), ...later]);
      for (const own of piecesOver([piece], { from, to: bounds[at + 1] }))
        yield* this.delivering({ ...own, clicks: piece.clicks });
    }
  }

  private *delivering(piece: Piece): Generator<Block> {
    const deliveries = this.identities.deliver(piece);
    if (deliveries.length === 0) return;
    const span = { from: this.done, to: Math.max(piece.span.to, this.done) };
    yield { span, state: 'locked', streams: deliveries.map(({ stream }) => stream), deliveries };
    this.advanceTo(span.to);
  }

  *outOfLock(end: number): Generator<Block> {
    if (end < this.done + 1e-3) return;
    const spans: (Span & Pick<Block, 'state'>)[] = [];
    for (let from = this.done; from < end; from += this.step) {
      const to = Math.min(from + this.step, end);
      const isBusy =
        end - this.done < this.step / 2 ||
        this.busy.some((it) => Math.min(it.to, to) - Math.max(it.from, from) > (to - from) / 2);
      const state = isBusy ? 'unlocked' : 'noise';
      const last = spans.at(-1);
      if (last?.state === state) spans[spans.length - 1] = { ...last, to };
      else spans.push({ from, to, state });
    }
    for (const { state, ...span } of spans) yield { span, state, streams: [], deliveries: [] };
    this.advanceTo(end);
  }

  private advanceTo(time: number): void {
    this.done = time;
    this.busy = this.busy.filter(({ to }) => to > time);
  }
}
