/**
 * Signs that samples were lost while the lock held. If they were nearly a whole number of symbols,
 * and of quarter turns of the carrier, nothing else shows it.
 */
import { meanPower, type Span, spanOf, within } from '../model/baseband.ts';
import type { Fit } from '../model/fit.ts';
import { readingsOf } from '../model/refit.ts';
import { longestPeriod, powerOf } from '../model/source.ts';
import { type Readings, still, type Track } from '../model/track.ts';

/** Signs this few symbols apart have one cause. */
const clickSymbols = 40;

/** By the median, which a stretch out of lock hardly moves. */
export function typicalNoise({ residual: { values } }: Fit): number {
  const powers = new Float64Array(Math.max(values.length >> 5, 1)).map((_, at) =>
    meanPower(values.subarray(32 * at, 32 * (at + 1))),
  );
  return powers.sort()[powers.length >> 1];
}

/** The moments in a span for which the residual leaps. */
export function clicksIn(fit: Fit, span: Span): Span[] {
  const { start, values } = within(fit.residual, span);
  const threshold = 5 * typicalNoise(fit) + 0.004 * powerOf(fit.sources);
  const apart = clickSymbols * longestPeriod(fit.sources);
  const clicks: { from: number; to: number }[] = [];
  for (let n = 0, power = 0; 2 * n < values.length; n++) {
    const now = values[2 * n] ** 2 + values[2 * n + 1] ** 2;
    power += (now - power) / 6;
    if (Math.min(power, now) <= threshold) continue;
    const last = clicks.at(-1);
    if (last && start + n < last.from + apart) last.to = start + n;
    else clicks.push({ from: start + n, to: start + n });
  }
  return clicks;
}

/** Of χ² with six degrees of freedom, which chance reaches once in 10¹⁰ tries. */
const certainJump = 60;
/** A jump is sought no nearer than this many symbols to a fit's ends. */
const marginSymbols = 24;

/** Listens to one lock for clicks, and watches its tracks for jumps too small to click. */
export class ClickWatch {
  /** Of the latest few fits' tracks. */
  private strays: number[][];
  private jumps: number[] = [];
  private readonly period: number;

  /** It hears nothing before the time `from`. */
  constructor(
    lock: Fit,
    private from: number,
  ) {
    this.period = longestPeriod(lock.sources);
    // The lock itself may hold a jump, so it is not believed to stray far.
    this.strays = [
      tracksOf(lock).map(({ stray }) => (stray < Infinity ? Math.min(stray, 3) : stray)),
    ];
    this.see(lock);
  }

  /** Looks for a jump in the lock's next fit. */
  see(fit: Fit): void {
    const { period, strays } = this;
    const { from, to } = spanOf(fit.residual);
    const start = from + marginSymbols * period;
    const places = Math.floor((to - start) / period) - marginSymbols;
    if (places < 1) return;
    const tracks = tracksOf(fit);
    const scores = new Float64Array(places);
    tracks.forEach(({ times, steps }, at) => {
      // A jump spoils one fit, or two where they overlap.
      const scale = 1 / Math.min(...strays.map((it) => it[at]));
      for (let place = 0, k = 0; place < places; place++) {
        while (times[k] < start + place * period) k++;
        scores[place] += scale * (steps[k] ?? 0);
      }
    });
    this.strays = [...strays.slice(-2), tracks.map(({ stray }) => stray)];
    if (!scores.some((score) => score > certainJump)) return;

    // A small jump is hard to place, but the splice leaves a trace in the residual too.
    const noise = typicalNoise(fit);
    const timeOf = (place: number) => start + place * period;
    const traced = scores.map((score, place) => {
      const near = { from: timeOf(place - 1), to: timeOf(place + 1) };
      return score + (4 * meanPower(within(fit.residual, near).values)) / noise;
    });
    this.jumps.push(timeOf(traced.indexOf(Math.max(...traced))));
  }

  /** The clicks and jumps since it was last asked, in a fit that reaches beyond `to`. */
  clicksUpTo(to: number, fit: Fit): number[] {
    const apart = clickSymbols * this.period;
    const clicks = clicksIn(fit, { from: this.from, to }).map(({ from }) => from);
    for (const jump of this.jumps) {
      const isNews = jump >= this.from && clicks.every((it) => Math.abs(it - jump) > apart);
      if (isNews && jump < to) clicks.push(jump);
    }
    this.jumps = this.jumps.filter((jump) => jump >= to);
    this.from = Math.max(this.from, to, ...clicks.map((time) => time + apart));
    return clicks.sort((a, b) => a - b);
  }
}

/**
 * Every track's step scores, and how many times they exceed what noise would give. A track that
 * wanders makes jumps of its own, and so counts for nothing.
 */
function tracksOf(fit: Fit) {
  return fit.sources.flatMap((source, at) => {
    const readings = readingsOf(fit, at);
    return (['time', 'phase', 'level'] as const).map((name) => {
      const steps = stepScores(source[name], readings[name]);
      const stray = steps.reduce((sum, it) => sum + it) / steps.length;
      const isStill = source[name].wander === still;
      return {
        times: source.time.values,
        steps,
        stray: isStill ? Math.max(2 * stray, 1) : Infinity,
      };
    });
  });
}

/** For each symbol: the χ² that a step just before it saves, over one line through the readings. */
function stepScores({ values }: Track, { errors, precisions }: Readings): Float64Array {
  const count = values.length;
  const chord = (values[count - 1] - values[0]) / count;
  const reading = (k: number) => values[k] - values[0] - chord * k + errors[k];
  let [weight, place, level] = [0, 0, 0];
  for (let k = 0; k < count; k++) {
    weight += precisions[k];
    place += precisions[k] * k;
    level += precisions[k] * reading(k);
  }
  const [centre, mean] = [place / weight, level / weight];
  let [spread, trend] = [0, 0];
  for (let k = 0; k < count; k++) {
    spread += precisions[k] * (k - centre) ** 2;
    trend += precisions[k] * (k - centre) * reading(k);
  }
  const scores = new Float64Array(count);
  for (let k = 0, before = 0, lever = 0, misfit = 0; k < count; k++) {
    const variance = before - before ** 2 / weight - lever ** 2 / spread;
    if (variance > 1e-6 * weight) scores[k] = misfit ** 2 / variance;
    before += precisions[k];
    lever += precisions[k] * (k - centre);
    misfit += precisions[k] * (reading(k) - mean - (trend / spread) * (k - centre));
  }
  return scores;
}
