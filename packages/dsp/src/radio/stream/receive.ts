import {
  type Baseband,
  meanPower,
  reversed,
  type Span,
  spanOf,
  within,
} from '../model/baseband.ts';
import { extentOf, type Fit, fitOf } from '../model/fit.ts';
import { mirrored } from '../model/source.ts';
import { Backlog, seamSymbols } from './backlog.ts';
import { type Block, BlockMaker } from './blocks.ts';
import { follow } from './follow.ts';
import { Hindsight } from './hindsight.ts';
import { fewestSymbols, Locker, type StreamExpectation, windowSymbols } from './locker.ts';
import { mirroredPiece, type Piece } from './piece.ts';
import { Tape } from './tape.ts';

/** A lock is followed this far back over what would not lock by itself. */
const historySymbols = 32_768;
/** What is in lock is held back this long, in case a later lock does better. */
const backlogSymbols = 8192;

/** Separates a stream of any length, in blocks of [samples, 2], in a fixed amount of memory. */
export function receiveStream(
  blocks: Iterable<Float32Array>,
  expectation: StreamExpectation,
): Iterable<Block> {
  return new StreamReceiver(new Tape(blocks), expectation).blocks();
}

class StreamReceiver {
  private readonly period: number;
  private readonly locker: Locker;
  private readonly hindsight: Hindsight;
  private readonly backlog: Backlog;
  private readonly output: BlockMaker;
  /** The end of what is in lock. */
  private reached = 0;

  constructor(
    private readonly tape: Tape,
    private readonly expectation: StreamExpectation,
  ) {
    this.period = Math.max(...expectation.periodChoices[0]);
    this.locker = new Locker(expectation);
    this.hindsight = new Hindsight(this.period);
    this.backlog = new Backlog(this.period);
    this.output = new BlockMaker((windowSymbols * this.period) / 2, expectation.modulations);
  }

  *blocks(): Generator<Block> {
    const length = windowSymbols * this.period;
    let [cursor, nextAttempt, lastPower] = [0, 0, 0];
    for (let isLast = false; !isLast;) {
      // The last window takes in what would be too short for another.
      const far = this.tape.reach(cursor + 1.25 * length);
      isLast = far < cursor + 1.25 * length;
      const window = this.tape.read({ from: cursor, to: isLast ? far : cursor + length });
      if (window.values.length < 2 * fewestSymbols * this.period) break;
      const noisePower = this.locker.noiseIn(window);
      const power = meanPower(window.values);

      const hasChanged = Math.abs(Math.log(power / lastPower)) > 0.35;
      const burst = withoutSilence(window, 16 * this.period);
      const { from, to } = spanOf(burst);
      if (noisePower) this.output.noteSignal({ from, to });
      // A burst that has only just begun is better seen from the next window.
      const isReady = isLast || from < cursor + length / 2;
      if (
        noisePower &&
        isReady &&
        to - from >= fewestSymbols * this.period &&
        (cursor >= nextAttempt || hasChanged)
      ) {
        let lock = this.locker.lockOn(burst, noisePower, isLast && this.reached === 0);
        const before = this.reached;
        this.hindsight.restart();
        while (lock) lock = yield* this.along(lock);
        if (this.reached > Math.max(before, cursor + length / 4)) {
          [cursor, nextAttempt, this.locker.failures, isLast] = [this.reached, 0, 0, false];
          continue;
        }
        // Attempts thin out, since a later lock recovers what they skip.
        nextAttempt =
          cursor +
          Math.min(length * 2 ** (this.locker.failures++ / 2 - 1), historySymbols * this.period);
        lastPower = power;
      }
      cursor += length / 2;
      yield* this.release(cursor);
      const oldest = cursor - historySymbols * this.period;
      if (oldest > this.output.done + 16 * length) yield* this.output.outOfLock(oldest);
    }
    yield* this.release(Infinity);
    yield* this.output.outOfLock(this.tape.reach(Infinity));
  }

  /** The blocks of whatever has been in the backlog long enough by this time. */
  private *release(time: number): Generator<Block> {
    for (const pieces of this.backlog.release(time - backlogSymbols * this.period))
      yield* this.output.inLock(pieces);
    this.tape.forget(this.output.done - windowSymbols * this.period);
  }

  /**
   * Follows a lock back as far as it holds, and then forward. The result is a lock to start again
   * from: on a second source that has turned up under a lone one, or on a fit that has recovered.
   */
  private *along(lock: Fit): Generator<Block, Fit | undefined> {
    const { hindsight, expectation } = this;
    const { from, to } = extentOf(lock.sources);
    const middle = (from + to) / 2;
    this.backlog.begin(this.before(lock, middle), middle);
    this.reached = middle;
    for (const { piece, fit } of follow(this.tape, lock, middle)) {
      this.backlog.add(piece);
      this.locker.learnFrom(piece);
      if (piece.parts.length > 0) this.reached = piece.span.to;
      if (hindsight.hasRecovered(piece)) return fit;
      if (!expectation.count && hindsight.mayHideAnother(piece, expectation.noisePower)) {
        const found = this.lockBefore(piece.span.to);
        if (found?.sources.length === 2) return found;
      }
      yield* this.release(piece.span.to);
    }
    return undefined;
  }

  /** A lock's pieces before a time within it, the latest first. */
  private *before(lock: Fit, time: number): Generator<Piece> {
    const earliest = Math.max(this.output.done - seamSymbols * this.period, 0);
    const { to } = extentOf(lock.sources);
    const past = reversed(this.tape.read({ from: earliest - 16 * this.period, to }));
    const backward = {
      reach: (far: number) => Math.min(far, Math.max(1e-6 - earliest, -time)),
      read: (span: Span) => within(past, span),
    };
    const reverse = fitOf(past, lock.sources.map(mirrored));
    for (const { piece } of follow(backward, reverse, -time)) yield mirroredPiece(piece);
  }

  private lockBefore(to: number): Fit | undefined {
    const from = Math.max(to - windowSymbols * this.period, this.output.done);
    const window = this.tape.read({ from, to: from + windowSymbols * this.period });
    const isLong = window.values.length > 2 * fewestSymbols * this.period;
    const noisePower = isLong && this.locker.noiseIn(window);
    return noisePower ? this.locker.lockOn(window, noisePower) : undefined;
  }
}

/** A window less the pieces at either end that are far quieter than the loudest. */
function withoutSilence(window: Baseband, piece: number): Baseband {
  const { from, to } = spanOf(window);
  const starts = Array.from(
    { length: Math.ceil((to - from) / piece) },
    (_, at) => from + at * piece,
  );
  const powers = starts.map((start) =>
    meanPower(within(window, { from: start, to: start + piece }).values),
  );
  const isLoud = (power: number) => power > Math.max(...powers) / 8;
  const [first, last] = [powers.findIndex(isLoud), powers.findLastIndex(isLoud)];
  // A burst's first and last pieces are only partly filled.
  return within(window, {
    from: first > 0 ? from + (first + 1) * piece : from,
    to: last < starts.length - 1 ? from + last * piece : to,
  });
}
