import { constellations, decide, type Modulation } from '../constellation.ts';
import { shiftFrequency } from '../model/baseband.ts';
import { amplitudeOf, indexAt, over, periodOf, portionOf, type Source } from '../model/source.ts';
import { lastOf } from '../model/track.ts';
import type { Part, Piece } from './follow.ts';

/** More of one output stream. */
export interface Delivery {
  /** 0 or 1. A carrier keeps its stream through a loss of lock. */
  readonly stream: number;
  readonly source: Source;
  /** [symbols, 2]. Those lost in a brief gap are zero. */
  readonly points: Float32Array;
  /** Otherwise symbols may be missing before these, and the constellation may have turned. */
  readonly isContinuous: boolean;
}

/** How a source of a new lock joins on to a stream. */
interface Seam {
  /** What its points are turned by, in cycles. */
  readonly turn: number;
  /** It repeats the stream's last symbols, or only keeps time with them, or neither. */
  readonly kind: 'overlap' | 'bridge' | 'none';
}

/**
 * A gap of up to so many symbols is bridged if the clock runs through it, to this share of a
 * symbol.
 */
const [longestBridge, clockSlip] = [32, 0.1];

/** Decides which output stream each source of each new lock belongs to. */
export class Identities {
  /** Each stream's latest symbols, and what they were turned by. */
  private readonly latest: ({ source: Source; turn: number } | undefined)[] = [
    undefined,
    undefined,
  ];
  private roles: (Seam & { stream: number })[] = [];

  constructor(private readonly modulations?: readonly Modulation[]) {}

  /** Casts the sources of a new lock, by the first of its pieces that each is in. */
  cast(sources: readonly Source[], pieces: readonly Piece[]): void {
    const parts = pieces.flatMap((piece) => piece.parts);
    const first = sources.map(
      (source, id) => parts.find((part) => part.id === id)?.source ?? source,
    );
    const castings = [
      [0, 1],
      [1, 0],
    ].map((order) => {
      const roles = first.map((source, id) => ({
        stream: order[id],
        ...this.seam(order[id], source),
      }));
      const costs = roles.map(({ stream, kind }, id) =>
        kind === 'overlap'
          ? -1000
          : this.unlikeness(stream, first[id]) - (kind === 'bridge' ? 2 : 0),
      );
      return {
        roles,
        cost: costs.reduce((sum, cost) => sum + cost, this.delayChange(order, first)),
      };
    });
    this.roles = castings[castings[1].cost < castings[0].cost ? 1 : 0].roles;
  }

  /** What is new in a part, for its stream. Each click begins a new stretch. */
  deliver({ id, source: whole, points: found }: Part, clicks: readonly number[]): Delivery[] {
    const { stream, turn, kind } = this.roles[id];
    const former = this.latest[stream]?.source;
    const next = former ? indexAt(whole, lastOf(former.time) + periodOf(whole) / 2) : 0;
    if (next >= whole.symbols.length) return [];
    const first = kind === 'none' ? Math.max(next, 0) : next;
    const source = portionOf(whole, first, whole.symbols.length);
    const points = new Float32Array(2 * source.symbols.length);
    points.set(found.subarray(2 * Math.max(first, 0)), 2 * Math.max(-first, 0));
    shiftFrequency(points, 0, turn);
    this.latest[stream] = { source: whole, turn };
    this.roles[id] = { stream, turn, kind: 'overlap' };
    const count = source.symbols.length;
    const cuts = clicks.map((time) => indexAt(source, time)).filter((k) => k >= 0 && k < count);
    const bounds = [...new Set([0, ...cuts, count])];
    return bounds.slice(0, -1).map((from, at) => ({
      stream,
      source: portionOf(source, from, bounds[at + 1]),
      points: points.subarray(2 * from, 2 * bounds[at + 1]),
      isContinuous: !cuts.includes(from) && kind === 'overlap',
    }));
  }

  private seam(stream: number, source: Source): Seam {
    const latest = this.latest[stream];
    if (latest?.source.modulation !== source.modulation) return { turn: 0, kind: 'none' };
    const former = latest.source;
    const { points, symmetry } = constellations[source.modulation];
    const period = periodOf(source);

    // Both are compared halfway through what they share, or through the gap between them.
    const shared = {
      from: Math.max(source.time.values[0], former.time.values[0]) - period / 2,
      to: lastOf(former.time) + period / 2,
    };
    const middle = indexAt(former, (shared.from + shared.to) / 2);
    const old = portionOf(former, middle, middle + 1);
    const own = over(source, { from: lastOf(old.time) - period / 2, to: lastOf(old.time) });
    const slip = Math.abs(lastOf(own.time) - lastOf(old.time)) / period;
    if (shared.from - shared.to > longestBridge * period) return { turn: 0, kind: 'none' };
    const turn =
      Math.round(((lastOf(own.phase) - lastOf(old.phase)) * symmetry) / (2 * Math.PI)) / symmetry;

    const before = over(former, shared);
    const start = indexAt(
      source,
      before.time.values[0] + lastOf(own.time) - lastOf(old.time) - period / 2,
    );
    const after = portionOf(source, start, start + before.symbols.length).symbols;
    const repeated = new Float32Array(2 * after.length).map(
      (_, at) => points[2 * after[at >> 1] + (at & 1)],
    );
    shiftFrequency(repeated, 0, turn);
    const same = decide(repeated, source.modulation).filter(
      (symbol, k) => symbol === before.symbols[k],
    );
    const isRepeat = same.length >= Math.max(0.85 * after.length, 10);
    return {
      turn: latest.turn + turn,
      kind: isRepeat ? 'overlap' : slip < clockSlip ? 'bridge' : 'none',
    };
  }

  /**
   * In nats, roughly. Each difference counts for little once it is large, since any one may change.
   */
  private unlikeness(stream: number, source: Source): number {
    const former = this.latest[stream]?.source;
    const expected = former?.modulation ?? this.modulations?.[stream] ?? source.modulation;
    if (expected !== source.modulation) return 100;
    // An unused stream is the last resort, and the first one takes the stronger source.
    if (!former) return 40 + stream * (1 + Math.atan(Math.log(amplitudeOf(source))) / 2);
    return (
      surprise((source.level.values[0] - lastOf(former.level)) / 0.03) +
      surprise((source.phase.firstSlope - former.phase.lastSlope) / 0.001) +
      surprise((periodOf(source) / periodOf(former) - 1) / 0.0005) +
      surprise((source.response.rollOff - former.response.rollOff) / 0.05)
    );
  }

  /** Lost samples move both sources alike, so the delay between them tells equal ones apart. */
  private delayChange(order: number[], sources: readonly Source[]): number {
    const [one, other] = order.map((stream) => this.latest[stream]?.source);
    if (!one || !other || sources.length < 2) return 0;
    const before = (lastOf(one.time) - lastOf(other.time)) / periodOf(one);
    const change = (sources[0].time.values[0] - sources[1].time.values[0]) / periodOf(one) - before;
    return surprise((change - Math.round(change)) / 0.02);
  }
}

const surprise = (deviations: number) => Math.min(Math.log1p(deviations ** 2), 9);
