import { acquire, type Expectation } from '../blind/acquire.ts';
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
import { follow, mirroredPiece, type Piece } from './follow.ts';
import { type Delivery, Identities } from './identities.ts';
import { Tape } from './tape.ts';

/** What the receiver made of a span. Blocks follow each other without gaps. */
export interface Block {
  readonly span: Span;
  readonly state: 'locked' | 'unlocked' | 'noise';
  /** Those in lock. */
  readonly streams: readonly number[];
  readonly deliveries: readonly Delivery[];
}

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
/** A new lock is followed this far into the last one, to find whether it carries that on. */
const seamSymbols = 40;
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
  private readonly identities: Identities;
  /** Blocks have been given up to this time. */
  private done = 0;
  /** The spans since then that hold a signal. */
  private busy: Span[] = [];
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
    this.identities = new Identities(expectation.modulations);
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
      if (noisePower) this.busy.push({ from, to });
      // A burst that has only just begun is better seen from the next window.
      const isReady = isLast || from < cursor + length / 2;
      if (
        noisePower &&
        isReady &&
        to - from >= fewestSymbols * this.period &&
        (cursor >= nextAttempt || hasChanged)
      ) {
        let lock = this.lockOn(burst, noisePower, isLast && this.done === 0);
        const before = this.done;
        while (lock) lock = yield* this.along(lock);
        if (this.done > Math.max(before, cursor + length / 4)) {
          [cursor, nextAttempt, this.failures, isLast] = [this.done, 0, 0, false];
          continue;
        }
        // Attempts thin out, since a later lock recovers what they skip.
        nextAttempt =
          cursor + Math.min(length * 2 ** (this.failures++ / 2 - 1), historySymbols * this.period);
        lastPower = power;
      }
      cursor += length / 2;
      const oldest = cursor - historySymbols * this.period;
      if (oldest > this.done + 16 * length) yield* this.outOfLock(oldest);
    }
    yield* this.outOfLock(this.tape.reach(Infinity));
  }

  /** The noise in a window that holds a signal. The quiet edges of its spectrum bound it. */
  private noiseIn({ values }: Baseband): number | undefined {
    const noisePower = Math.max(this.expectation.noisePower, 1.1 * this.leftover);
    const spectrum = powerSpectrum(values, 32);
    const mean = (bins: Float64Array) => bins.reduce((sum, power) => sum + power) / bins.length;
    const centre = (mean(spectrum.subarray(0, 6)) + mean(spectrum.subarray(27))) / 2;
    const edges = mean(spectrum.subarray(12, 21));
    return centre > 2.5 * edges ? Math.min(noisePower, 1.6 * edges) : undefined;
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
      const found = acquire(window, wanted, rounds, pair && atEveryTiming(pair, from));
      if (found?.isLocked && found.fit.sources.every(sendsAtMiddle)) return found.fit;
    }
    return undefined;
  }

  /**
   * All the blocks of a lock: those before it as far as it holds, and then those after. If a second
   * source turns up under a lone one, the result is the lock on both.
   */
  private *along(lock: Fit): Generator<Block, Fit | undefined> {
    const { from, to } = extentOf(lock.sources);
    const middle = (from + to) / 2;
    const earliest = Math.max(this.done - seamSymbols * this.period, 0);
    const past = reversed(this.tape.read({ from: earliest - 16 * this.period, to }));
    const backward = {
      reach: (time: number) => Math.min(time, Math.max(1e-6 - earliest, -middle)),
      read: (span: Span) => within(past, span),
    };
    const reverse = fitOf(past, lock.sources.map(mirrored));
    const earlier = [...follow(backward, reverse, -middle)].map(mirroredPiece).reverse();
    this.identities.cast(lock.sources, earlier);
    for (const piece of earlier) yield* this.inLock(piece);

    let [count, lastNoise] = [0, Infinity];
    for (const piece of follow(this.tape, lock, middle)) {
      // A far weaker source does not break a lone one's lock, and shows only in what is left.
      const mayHideAnother =
        !this.expectation.count &&
        piece.parts.length === 1 &&
        piece.noisePower > 3 * this.expectation.noisePower;
      const isDue = count > this.patience;
      if (mayHideAnother && (isDue || piece.noisePower > 3 * lastNoise)) {
        if (isDue) this.patience *= 4;
        const from = Math.max(piece.span.to - windowSymbols * this.period, this.done);
        const window = this.tape.read({ from, to: from + windowSymbols * this.period });
        const noisePower =
          window.values.length > 2 * fewestSymbols * this.period && this.noiseIn(window);
        const found = noisePower ? this.lockOn(window, noisePower, false) : undefined;
        if (found?.sources.length === 2) return found;
      }
      yield* this.inLock(piece);
      [count, lastNoise] = [count + 1, piece.noisePower];
    }
    return undefined;
  }

  private *inLock({ span, parts, clicks, noisePower }: Piece): Generator<Block> {
    if (parts.length === 0) return;
    if (span.from > this.done + 1e-3) yield* this.outOfLock(span.from);
    const deliveries = parts.flatMap((part) => this.identities.deliver(part, clicks));
    if (parts.length > 1)
      [this.pair, this.leftover] = [parts.map(({ source }) => source), noisePower];
    if (deliveries.length === 0) return;
    const to = Math.max(span.to, this.done);
    const streams = [...new Set(deliveries.map(({ stream }) => stream))];
    yield { span: { from: this.done, to }, state: 'locked', streams, deliveries };
    this.advanceTo(to);
  }

  private *outOfLock(end: number): Generator<Block> {
    const length = windowSymbols * this.period;
    const spans: (Span & Pick<Block, 'state'>)[] = [];
    for (let from = this.done; from < end; from += length / 2) {
      const to = Math.min(from + length / 2, end);
      const isBusy =
        end - this.done < length / 4 ||
        this.busy.some((it) => Math.min(it.to, to) - Math.max(it.from, from) > (to - from) / 2);
      const state = isBusy ? 'unlocked' : 'noise';
      const last = spans.at(-1);
      if (last?.state === state) spans[spans.length - 1] = { ...last, to };
      else spans.push({ from, to, state });
    }
    for (const { state, ...span } of spans) yield { span, state, streams: [], deliveries: [] };
    this.advanceTo(Math.max(end, this.done));
  }

  private advanceTo(time: number): void {
    this.done = time;
    this.busy = this.busy.filter(({ to }) => to > time);
    this.tape.forget(time - windowSymbols * this.period);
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
