/**
 * The adjoint needs the forward run backwards. That is cut into segments, each of which is run again
 * from a checkpoint, on to a tape, just before the adjoint passes through it.
 */
import { BadInputError } from '@siglab/core';

export interface TapePlan {
  /** Frames in a segment. */
  readonly tapeFrames: number;
  readonly checkpoints: number;
  /** For one shot. */
  readonly bytes: number;
}

export interface Sizes {
  readonly frames: number;
  readonly stepsInFrame: number;
  readonly frameBytes: number;
  readonly checkpointBytes: number;
  /** What a shot needs besides its tape and checkpoints. */
  readonly otherBytes: number;
}

/** A frame's trip to main memory and back takes about as long as this many steps. */
const stepsWorthAFrame = 4;
/** A tape this short stays in the cache between its writing and its reading. */
const cachedTapeBytes = 4 << 20;

/** It does not depend on the threads, and so the gradient's bits do not either. */
export function planTape(sizes: Sizes, budgetBytes: number): TapePlan {
  const { frames, stepsInFrame, frameBytes, checkpointBytes, otherBytes } = sizes;
  const planOf = (tapeFrames: number, checkpoints: number) => ({
    tapeFrames,
    checkpoints,
    bytes: otherBytes + tapeFrames * frameBytes + checkpoints * checkpointBytes,
  });
  const least = planOf(1, Math.min(frames - 1, 3)).bytes;
  if (budgetBytes < least) {
    const [given, needed] = [budgetBytes, least].map((it) => Math.ceil(it / 1e5) / 10);
    throw new BadInputError(
      `A memory budget of ${given} MB is too small for this gradient. Give it at least ${needed} MB.`,
    );
  }
  const whole = planOf(frames, 0);
  if (stepsInFrame >= stepsWorthAFrame && whole.bytes <= budgetBytes / 2) return whole;

  const leanest = Math.sqrt((frames * checkpointBytes) / frameBytes);
  const fastest = Math.max(leanest / 2, Math.min(leanest, cachedTapeBytes / frameBytes));
  const oneReplay = [fastest, leanest]
    .map((length) => Math.min(frames, Math.ceil(length)))
    .map((length) => planOf(length, Math.max(0, Math.ceil(frames / length) - 2)))
    .find((plan) => plan.bytes <= budgetBytes);
  if (oneReplay) return oneReplay;
  const spare = budgetBytes - least;
  const tapeFrames = Math.min(frames, 1 + Math.floor(spare / 4 / frameBytes));
  const room = budgetBytes - planOf(tapeFrames, 0).bytes;
  return planOf(tapeFrames, Math.floor(room / checkpointBytes));
}

/** Positions count segments. A `restore` with no slot goes back to rest, at position 0. */
export type Move =
  | { kind: 'advance'; from: number; to: number }
  | { kind: 'save'; slot: number }
  | { kind: 'restore'; slot?: number }
  /** Tapes a segment from its start, where the forward run now is, and takes the adjoint through it. */
  | { kind: 'reverse'; segment: number };

/** Binomial checkpointing (Griewank, 1992): the fewest steps that so many checkpoints allow. */
export function movesFor(segments: number, checkpoints: number): Move[] {
  const moves: Move[] = [];
  /** The forward run is at `first`, which `used` − 1 also holds. */
  const reverse = (first: number, count: number, used: number): void => {
    for (let left = count; left > 0;) {
      if (left < count) moves.push({ kind: 'restore', slot: used > 0 ? used - 1 : undefined });
      const skipped = splitOf(left, checkpoints - used);
      if (skipped > 0) moves.push({ kind: 'advance', from: first, to: first + skipped });
      if (left - skipped === 1) moves.push({ kind: 'reverse', segment: first + skipped });
      else {
        moves.push({ kind: 'save', slot: used });
        reverse(first + skipped, left - skipped, used + 1);
      }
      left = skipped;
    }
  };
  reverse(0, segments, 0);
  return moves;
}

/** How many of the segments to pass before the next checkpoint. */
function splitOf(segments: number, free: number): number {
  if (segments === 1 || free === 0) return segments - 1;
  // With s stored states and r passes over each segment, C(s + r, s) segments can be reversed.
  const reach = (states: number, passes: number): number =>
    passes <= 0 ? Number(passes === 0) : (reach(states, passes - 1) * (states + passes)) / passes;
  let passes = 1;
  while (reach(free + 1, passes) < segments) passes++;
  return Math.max(1, reach(free + 1, passes - 2), segments - reach(free, passes));
}
