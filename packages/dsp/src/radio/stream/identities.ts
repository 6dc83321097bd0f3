import { constellations, decide, type Modulation } from '../constellation.ts';
import { shiftFrequency } from '../model/baseband.ts';
import {
  amplitudeOf,
  indexAt,
  isRestless,
  over,
  periodOf,
  portionOf,
  type Source,
} from '../model/source.ts';
import { lastOf } from '../model/track.ts';
import type { Part, Piece } from './piece.ts';

/** More of one output stream. */
export interface Delivery {
  /** 0 or 1. A carrier keeps its stream through a loss of lock. */
  readonly stream: number;
  readonly source: Source;
  /** [symbols, 2]. Those lost in a brief gap are zero. */
  readonly points: Float32Array;
  /** Otherwise symbols may be missing before these, and the constellation may have turned. */
  readonly isContinuous: boolean;
  /** Whether the sources are too alike to be sure that they did not change places just before. */
  readonly mayBeSwapped: boolean;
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

/** In nats: the lead by which one casting is clearly the better. */
const clearLead = 2;
/** So many symbols with no click among them show what a source is like. */
const portraitSymbols = 128;

/** Decides which output stream each source belongs to, at each new lock and after each click. */
export class Identities {
  /** Each stream's latest symbols, what they were turned by, and its latest good likeness. */
  private readonly latest: ({ source: Source; turn: number; portrait: Source } | undefined)[] = [];
  private readonly roles = new Map<number, Seam & Pick<Delivery, 'stream' | 'mayBeSwapped'>>();

  constructor(private readonly modulations?: readonly Modulation[]) {}

  /** Casts the sources of a new lock, by its first pieces. */
  cast(pieces: readonly Piece[]): void {
    const entries = entriesOf(pieces);
    const [straight, crossed] = [0, 1].map((crossing) => {
      const roles = entries.map(({ id, first, portrait }) => {
        const stream = id ^ crossing;
        return { id, portrait, stream, ...this.seam(stream, first) };
      });
      const credits = roles.map(({ kind }) => ({ overlap: 1000, bridge: 1.5, none: 0 })[kind]);
      return { roles, cost: credits.reduce((cost, it) => cost - it, this.costOf(roles)) };
    });
    const { roles } = crossed.cost < straight.cost ? crossed : straight;
    // Lost samples can put each source on the other's clock, so a bridge proves nothing.
    const lead = this.leadOf(roles);
    const isLinked = roles.some(({ kind }) => kind === 'overlap');
    const mayBeSwapped = this.latest.length > 0 && !isLinked && lead < clearLead;
    for (const role of roles) this.roles.set(role.id, { ...role, mayBeSwapped });
  }

  /** The same after a click. The sources keep their streams unless they have plainly changed. */
  recast(pieces: readonly Piece[]): void {
    const roles = entriesOf(pieces).flatMap((entry) => {
      const role = this.roles.get(entry.id);
      return role ? { ...role, ...entry } : [];
    });
    // Restless sources click by themselves, and change too much from one likeness to the next.
    const isSteady = ({ stream, portrait }: Role) =>
      !isRestless(this.latest[stream]?.portrait ?? portrait);
    const lead = roles.length > 1 && roles.every(isSteady) ? this.leadOf(roles) : Infinity;
    for (const { id, stream, turn } of roles) {
      const mayBeSwapped = Math.abs(lead) < clearLead;
      const own = lead <= -clearLead ? 1 - stream : stream;
      this.roles.set(id, { stream: own, turn, kind: 'none', mayBeSwapped });
    }
  }

  /** What is new in a piece, for each stream. */
  deliver(piece: Piece): Delivery[] {
    return piece.parts.flatMap((part) => {
      const { id, source: whole, points: found } = part;
      const role = this.roles.get(id);
      if (!role) return [];
      const { stream, turn, kind, mayBeSwapped } = role;
      const former = this.latest[stream];
      const next = former ? indexAt(whole, lastOf(former.source.time) + periodOf(whole) / 2) : 0;
      if (next >= whole.symbols.length) return [];
      const first = kind === 'none' ? Math.max(next, 0) : next;
      const source = portionOf(whole, first, whole.symbols.length);
      const points = new Float32Array(2 * source.symbols.length);
      points.set(found.subarray(2 * Math.max(first, 0)), 2 * Math.max(-first, 0));
      shiftFrequency(points, 0, turn);
      const portrait = !former || mayBeSwapped || isPortrait(piece, part) ? whole : former.portrait;
      this.latest[stream] = { source: whole, turn, portrait };
      this.roles.set(id, { stream, turn, kind: 'overlap', mayBeSwapped: false });
      return { stream, source, points, isContinuous: kind === 'overlap', mayBeSwapped };
    });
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
    const turn =
      Math.round(((lastOf(own.phase) - lastOf(old.phase)) * symmetry) / (2 * Math.PI)) / symmetry;
    if (shared.from - shared.to > longestBridge * period)
      return { turn: latest.turn + turn, kind: 'none' };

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

  /** The nats by which these streams suit the sources better than the other way round. */
  private leadOf(roles: readonly Role[]): number {
    const crossed = roles.map((role) => ({ ...role, stream: 1 - role.stream }));
    return this.costOf(crossed) - this.costOf(roles);
  }

  private costOf(roles: readonly Role[]): number {
    const before = roles.flatMap(({ stream }) => this.latest[stream]?.portrait ?? []);
    const after = roles.map(({ portrait }) => portrait);
    const costs = roles.map(({ stream, portrait }) => {
      const former = this.latest[stream]?.portrait;
      const expected = former?.modulation ?? this.modulations?.[stream] ?? portrait.modulation;
      if (expected !== portrait.modulation) return 100;
      if (former) return unlikeness(former, portrait);
      // An unused stream is the last resort, and the first one takes the stronger source.
      return 40 + stream * (1 + Math.atan(Math.log(amplitudeOf(portrait))) / 2);
    });
    return costs.reduce((a, b) => a + b, before.length > 1 ? delayChange(before, after) : 0);
  }
}

interface Role {
  readonly stream: number;
  readonly portrait: Source;
}

const isPortrait = ({ clicks }: Piece, { source }: Part) =>
  clicks.length === 0 && source.symbols.length >= portraitSymbols;

/** Each source in some pieces: its first symbols, and a good likeness from before the next click. */
function entriesOf(pieces: readonly Piece[]) {
  return [0, 1].flatMap((id) => {
    const own = pieces.flatMap((piece) =>
      piece.parts.filter((part) => part.id === id).map((part) => ({ piece, part })),
    );
    if (own.length === 0) return [];
    const found = own.find(({ piece, part }, at) =>
      at > 0 && piece.clicks.length > 0 ? true : isPortrait(piece, part),
    );
    const { part } = found?.piece.clicks.length === 0 ? found : own[0];
    return { id, first: own[0].part.source, portrait: part.source };
  });
}

/** In nats, roughly. A difference counts for little once it is large, since any one may change. */
const surprise = (change: number, variance: number) =>
  Math.min(Math.log1p(change ** 2 / variance), 9);

function unlikeness(former: Source, source: Source): number {
  const drift = ({ phase: { wander } }: Source) => wander.value / 100 + 100 * wander.slope;
  const offset = source.phase.firstSlope - former.phase.lastSlope;
  return (
    surprise(source.level.values[0] - lastOf(former.level), 0.03 ** 2) +
    surprise(offset, 0.001 ** 2 + drift(former) + drift(source)) +
    surprise(periodOf(source) / periodOf(former) - 1, 0.0005 ** 2) +
    surprise(source.response.rollOff - former.response.rollOff, 0.05 ** 2)
  );
}

/** Lost samples move both sources alike, so the delay between two of one rate tells them apart. */
function delayChange(before: readonly Source[], after: readonly Source[]): number {
  const period = periodOf(before[0]);
  if (Math.abs(periodOf(before[1]) / period - 1) > 5e-4) return 0;
  const old = lastOf(before[0].time) - lastOf(before[1].time);
  const change = (after[0].time.values[0] - after[1].time.values[0] - old) / period;
  return surprise(change - Math.round(change), 0.02 ** 2);
}
