import { acquire, type Expectation } from '../blind/acquire.ts';
import type { Finding } from '../blind/finding.ts';
import type { Modulation } from '../constellation.ts';
import {
  type Baseband,
  meanPower,
  powerSpectrum,
  reversed,
  type Span,
  spanOf,
  within,
} from '../model/baseband.ts';
import { extentOf, type Fit, fitOf } from '../model/fit.ts';
import { longestPeriod, mirrored, over, periodOf, type Source } from '../model/source.ts';
import { shifted } from '../model/track.ts';
import { Backlog, seamSymbols } from './backlog.ts';
import { type Block, BlockMaker } from './blocks.ts';
import { follow } from './follow.ts';
import { harmlessNoise, mirroredPiece, type Piece } from './piece.ts';
import { withoutSlips } from './slips.ts';
import { Tape } from './tape.ts';

export interface StreamExpectation extends Pick<
  Expectation,
  'modulations' | 'count' | 'noisePower'
> {
  /**
   * What the sources' samples a symbol may be, the likeliest first: one value for both, or one
   * each.
   */
  readonly periodChoices: readonly (readonly number[])[];
}

const windowSymbols = 256;
/** A lock needs this many symbols. */
export const fewestSymbols = 64;
/** A lock is followed this far back over what would not lock by itself. */
const historySymbols = 32_768;
/** What is in lock is held back this long, in case a later lock does better. */
const backlogSymbols = 8192;
/** Either carrier is sought this far from the centre, in cycles a symbol. */
const offsetRange = 0.3;

/** Separates a stream of any length, in blocks of [samples, 2], in a fixed amount of memory. */
export function receiveStream(
  blocks: Iterable<Float32Array>,
  expectation: StreamExpectation,
): Iterable<Block> {
  return new StreamReceiver(new Tape(blocks), expectation).blocks();
}

class StreamReceiver {
  private readonly period: number;
  private readonly backlog: Backlog;
  private readonly output: BlockMaker;
  /** The end of what is in lock. */
  private reached = 0;
  /** The latest pair in lock. */
  private pair: readonly Source[] | undefined;
  /** What that pair left. No better fit is to be had, whatever the noise alone would leave. */
  private leftover = 0;
  /** Attempts since the last lock. */
  private failures = 0;
  /** In blocks: how long a lone source is followed before what it leaves is searched again. */
  private patience = 4;

  constructor(
    private readonly tape: Tape,
    private readonly expectation: StreamExpectation,
  ) {
    this.period = Math.max(...expectation.periodChoices[0]);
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
      const noisePower = this.noiseIn(window);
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
        let lock = this.lockOn(burst, noisePower, isLast && this.reached === 0);
        const before = this.reached;
        const recent: Piece[] = [];
        while (lock) lock = yield* this.along(lock, recent);
        if (this.reached > Math.max(before, cursor + length / 4)) {
          [cursor, nextAttempt, this.failures, isLast] = [this.reached, 0, 0, false];
          continue;
        }
        // Attempts thin out, since a later lock recovers what they skip.
        nextAttempt =
          cursor + Math.min(length * 2 ** (this.failures++ / 2 - 1), historySymbols * this.period);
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

  /** The noise in a window that holds a signal. The quiet edges of its spectrum bound it. */
  private noiseIn({ values }: Baseband): number | undefined {
    const noisePower = Math.max(this.expectation.noisePower, 1.1 * this.leftover);
    const spectrum = powerSpectrum(values, 32);
    const mean = (bins: Float64Array) => bins.reduce((sum, power) => sum + power) / bins.length;
    // Symbols that alternate put all their power half a symbol rate out, in bin 8.
    const centre = (mean(spectrum.subarray(0, 9)) + mean(spectrum.subarray(24))) / 2;
    const edges = mean(spectrum.subarray(12, 21));
    return centre > 2.25 * edges ? Math.min(noisePower, 1.6 * edges) : undefined;
  }

  private lockOn(window: Baseband, noisePower: number, isOnlyChance: boolean): Fit | undefined {
    const { failures, pair, expectation } = this;
    const { from } = spanOf(window);
    const modulations = expectation.modulations ?? (failures < 2 ? modulationsOf(pair) : undefined);
    // A fresh window is a better bet than more rounds, and each round tries every pair that may be.
    const thorough = modulations ? (isOnlyChance ? 128 : 32) : 12;
    const rounds = isOnlyChance || [2, 5, 9].includes(failures) ? thorough : 6;
    const choices = isOnlyChance
      ? expectation.periodChoices
      : [expectation.periodChoices[failures % expectation.periodChoices.length]];
    for (const periods of choices) {
      const wanted = { ...expectation, modulations, periods, noisePower, offsetRange };
      const found =
        (modulations ? undefined : plainlyAlone(window, wanted)) ??
        acquire(window, wanted, rounds, pair && atEveryTiming(pair, from));
      if (found?.isLocked && found.fit.sources.every(sendsAtMiddle))
        return withoutSlips(window, found.fit);
    }
    return undefined;
  }

  /**
   * Follows a lock back as far as it holds, and then forward. The result is a lock to start again
   * from: on a second source that has turned up under a lone one, or on a fit that has recovered.
   */
  private *along(lock: Fit, recent: Piece[]): Generator<Block, Fit | undefined> {
    const { from, to } = extentOf(lock.sources);
    const middle = (from + to) / 2;
    this.backlog.begin(this.before(lock, middle), middle);
    this.reached = middle;
    let aloneFrom = -Infinity;
    let [wait, due, leastNoise] = [this.patience, this.patience, Infinity];
    for (const { piece, fit } of follow(this.tape, lock, middle)) {
      const { parts, span, noisePower } = piece;
      this.backlog.add(piece);
      if (parts.length > 0) this.reached = span.to;
      if (parts.length > 1)
        [this.pair, this.leftover, aloneFrom] = [parts.map((it) => it.source), noisePower, span.to];
      if (hasRecovered(recent, piece, this.period)) {
        recent.splice(0, Infinity, piece);
        return fit;
      }
      if (recent.push(piece) > 16) recent.shift();

      // A second source need not break a lone one's lock, and then shows only in what is left.
      if (noisePower > 3 * leastNoise) [wait, due] = [1, 0];
      leastNoise = Math.min(leastNoise, noisePower);
      const isLongAlone = span.to - aloneFrom > windowSymbols * this.period;
      if (due-- <= 0 && isLongAlone && this.mayHideAnother(piece)) {
        const found = this.lockBefore(span.to);
        if (found?.sources.length === 2) return found;
        [due, wait, leastNoise] = [wait, wait * (wait < 8 ? 2 : 4), noisePower];
        this.patience = Math.max(this.patience, wait);
      }
      yield* this.release(span.to);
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

  private mayHideAnother({ noisePower }: Piece): boolean {
    return !this.expectation.count && noisePower > 3 * this.expectation.noisePower;
  }

  private lockBefore(to: number): Fit | undefined {
    const from = Math.max(to - windowSymbols * this.period, this.output.done);
    const window = this.tape.read({ from, to: from + windowSymbols * this.period });
    const isLong = window.values.length > 2 * fewestSymbols * this.period;
    const noisePower = isLong && this.noiseIn(window);
    return noisePower ? this.lockOn(window, noisePower, false) : undefined;
  }
}

/** Whether a piece fits so much better than those before it that they were probably followed badly. */
function hasRecovered(recent: readonly Piece[], piece: Piece, period: number): boolean {
  const symbolsIn = ({ span }: Piece) => (span.to - span.from) / period;
  const most = Math.max(1.3 * piece.noisePower, harmlessNoise(piece));
  const poor = recent.filter(
    (it) => it.parts.length === piece.parts.length && it.noisePower > most,
  );
  const symbols = poor.reduce((sum, it) => sum + symbolsIn(it), 0);
  return symbolsIn(piece) > windowSymbols && symbols > windowSymbols;
}

/** A carrier that leaves so little that there is no need to try every pair of modulations. */
function plainlyAlone(window: Baseband, expectation: Expectation): Finding | undefined {
  const found = acquire(window, expectation, 0);
  if (!found?.isLocked || found.fit.sources.length > 1) return undefined;
  return found.fit.noisePower < 0.06 * meanPower(window.values) ? found : undefined;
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

/**
 * A lock is followed from its middle, and one on the start of a burst may have nothing there yet.
 */
function sendsAtMiddle({ level: { values } }: Source): boolean {
  return values[values.length >> 1] > Math.max(...values) - Math.LN2 / 2;
}

function modulationsOf(pair?: readonly Source[]): [Modulation, Modulation] | undefined {
  return pair && [pair[0].modulation, pair[1].modulation];
}

/**
 * Lost samples shift both sources' times by one unknown amount, and change nothing else but phases.
 */
function atEveryTiming(pair: readonly Source[], from: number): Source[][] {
  const last = extentOf(pair).to;
  const ends = pair.map((source) => over(source, { from: last - periodOf(source), to: last }));
  const steps = 16;
  const whole = Math.round((from - last) / longestPeriod(pair)) * longestPeriod(pair);
  return Array.from({ length: steps }, (_, step) =>
    ends.map((it) => ({
      ...it,
      time: shifted(it.time, whole + (longestPeriod(pair) * step) / steps),
    })),
  );
}
