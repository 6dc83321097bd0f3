import { constellations, decide, type Modulation } from '../constellation.ts';
import { shiftFrequency } from '../model/baseband.ts';
import { amplitudeOf, indexAt, over, periodOf, type Source } from '../model/source.ts';
import { meanSlope } from '../model/track.ts';
import type { Part, Piece } from './follow.ts';

/** More of one output stream. */
export interface Delivery {
  /** 0 or 1. A carrier keeps its stream through a loss of lock. */
  readonly stream: number;
  readonly source: Source;
  /** [symbols, 2] */
  readonly points: Float32Array;
  /** Otherwise symbols may be missing before these, and the constellation may have turned. */
  readonly isContinuous: boolean;
}

interface Role {
  readonly stream: number;
  /** What the points are turned by, in cycles. */
  readonly turn: number;
  isContinuous: boolean;
}

/** Decides which output stream each source of each new lock belongs to. */
export class Identities {
  /** Each stream's latest symbols, and what they were turned by. */
  private readonly latest: ({ source: Source; turn: number } | undefined)[] = [undefined, undefined];
  private roles: Role[] = [];

  constructor(private readonly modulations?: readonly Modulation[]) {}

  /** Casts the sources of a new lock. `earliest` holds the first piece of each. */
  cast(sources: readonly Source[], earliest: readonly Piece[]): void {
    const parts = earliest.flatMap((piece) => piece.parts);
    const first = sources.map((source, id) => parts.find((part) => part.id === id)?.source ?? source);
    const castings = sources.length > 1 ? [[0, 1], [1, 0]] : [[0], [1]];
    const scored = castings.map((streams) => {
      const turns = streams.map((stream, id) => this.seam(stream, first[id]));
      const costs = streams.map((stream, id) =>
        turns[id] === undefined ? this.unlikeness(stream, sources[id]) : -1000,
      );
      const roles = streams.map((stream, id) => ({ stream, turn: turns[id] ?? 0, isContinuous: turns[id] !== undefined }));
      return { roles, cost: costs.reduce((sum, cost) => sum + cost, this.delayChange(streams, sources)) };
    });
    this.roles = scored.reduce((best, next) => (next.cost < best.cost ? next : best)).roles;
  }

  /** What is new in a part, for its stream. */
  deliver({ id, source: whole, points }: Part): Delivery | undefined {
    const role = this.roles[id];
    const { stream, turn, isContinuous } = role;
    const from = (this.latest[stream]?.source.time.values.at(-1) ?? -Infinity) + periodOf(whole) / 2;
    const skipped = Math.max(indexAt(whole, from), 0);
    if (skipped >= whole.symbols.length) return undefined;
    const times = whole.time.values;
    const source = over(whole, { from: times[skipped], to: times[times.length - 1] + 0.5 });
    const turned = points.slice(2 * skipped);
    shiftFrequency(turned, 0, turn);
    this.latest[stream] = { source: whole, turn };
    role.isContinuous = true;
    return { stream, source, points: turned, isContinuous };
  }

  /** If a source repeats the end of a stream, the turn that makes it carry straight on. */
  private seam(stream: number, source: Source): number | undefined {
    const former = this.latest[stream];
    if (former?.source.modulation !== source.modulation) return undefined;
    const { points, symmetry } = constellations[source.modulation];
    const first = Math.max(indexAt(former.source, source.time.values[0] - 0.5), 0);
    const own = indexAt(source, former.source.time.values[first] - periodOf(source) / 4);
    const count = Math.min(former.source.symbols.length - first, source.symbols.length - own);
    if (!(count >= 10)) return undefined;
    const middle = count >> 1;
    const phases = source.phase.values[own + middle] - former.source.phase.values[first + middle];
    const turn = Math.round((phases * symmetry) / (2 * Math.PI)) / symmetry;
    const sent = new Float32Array(2 * count).map((_, at) => points[2 * source.symbols[own + (at >> 1)] + (at & 1)]);
    shiftFrequency(sent, 0, turn);
    const same = decide(sent, source.modulation).filter((it, k) => it === former.source.symbols[first + k]);
    return same.length >= 0.85 * count ? former.turn + turn : undefined;
  }

  /** In nats, roughly. Each difference counts for little once it is large, since any one may change. */
  private unlikeness(stream: number, source: Source): number {
    const former = this.latest[stream]?.source;
    const expected = former?.modulation ?? this.modulations?.[stream] ?? source.modulation;
    if (expected !== source.modulation) return 100;
    // An unused stream is the last resort, and the first one takes the stronger source.
    if (!former) return 30 + stream * (1 + amplitudeOf(source) / (1 + amplitudeOf(source)));
    return (
      surprise(Math.log(amplitudeOf(source) / amplitudeOf(former)) / 0.03) +
      surprise((meanSlope(source.phase) - former.phase.lastSlope) / 0.001) +
      surprise((periodOf(source) / periodOf(former) - 1) / 0.001)
    );
  }

  /** Lost samples move both sources alike, so the delay between them tells equal ones apart. */
  private delayChange(streams: number[], sources: readonly Source[]): number {
    const [one, other] = streams.map((stream) => this.latest[stream]?.source);
    if (!one || !other) return 0;
    const lag = (a: Source, b: Source) => (a.time.values[a.symbols.length - 1] - b.time.values[b.symbols.length - 1]) / periodOf(a);
    const change = lag(sources[0], sources[1]) - lag(one, other);
    return surprise((change - Math.round(change)) / 0.02);
  }
}

const surprise = (deviations: number) => Math.min(Math.log1p(deviations ** 2), 9);
