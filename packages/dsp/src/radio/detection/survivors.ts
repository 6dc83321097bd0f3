import type { Constellation } from '../constellation.ts';
import { Beliefs, type Doubt } from './beliefs.ts';
import { History } from './history.ts';
import type { Selection } from './selection.ts';
import type { Whitened } from './whitening.ts';

/** The likeliest symbols of one source, and what the search learnt of its channel on the way. */
export interface Path {
  readonly symbols: Int32Array;
  /** What the source's own gain should be multiplied by: [symbols, 2]. */
  readonly gains: Float64Array;
  readonly frequency: number;
  readonly echo: number[];
}

/** A generation of paths: each one's cost, latest bits, and newest node of either source. */
function generation(capacity: number) {
  return {
    costs: new Float64Array(capacity),
    states: new Int32Array(capacity),
    heads: new Int32Array(2 * capacity),
  };
}

/** The paths that a search has kept, each with its own beliefs about the channel. */
export class Survivors {
  private count = 0;
  /** Which survivor follows the guide, and which candidate. */
  private guided = 0;
  private guidedCandidate = -1;
  private current;
  private next;
  private readonly candidates;
  private readonly beliefs: Beliefs;
  private readonly history: History;
  private readonly kept: Int32Array;
  /** Of each survivor: the error before the new symbol (complex), and its variance. */
  private readonly errors: Float64Array;
  private readonly regressors: Float64Array;
  private readonly observation = new Float64Array(5);

  constructor(
    private readonly system: Whitened,
    private readonly alphabets: readonly Constellation[],
    private readonly widest: Selection,
    doubts: readonly Doubt[] = [],
  ) {
    const [angles, otherAngles = [0]] = alphabets.map(({ symmetry }, source) => {
      const length = doubts.at(source)?.phases ?? 1;
      return Array.from({ length }, (_, at) => (2 * Math.PI * at) / (symmetry * length));
    });
    const capacity = Math.max(widest.width + 1, angles.length * otherAngles.length);
    const offers = capacity * 2 ** Math.max(...alphabets.map((it) => it.bitsPerSymbol));
    this.current = generation(capacity);
    this.next = generation(capacity);
    this.candidates = {
      count: 0,
      least: 0,
      costs: new Float64Array(offers),
      states: new Int32Array(offers),
      parents: new Int32Array(offers),
      symbols: new Int8Array(offers),
    };
    this.beliefs = new Beliefs(doubts, capacity);
    this.history = new History(system, capacity);
    this.kept = new Int32Array(capacity);
    this.regressors = new Float64Array(2 * this.beliefs.regressorCount);
    this.errors = new Float64Array(3 * capacity);
    for (const angle of angles) {
      for (const other of otherAngles) {
        this.current.states[this.count] = this.count;
        this.beliefs.begin(this.count++, [angle, other]);
      }
    }
  }

  /**
   * Offers each survivor each symbol, and lists the paths that may be worth keeping. Gives the
   * least cost.
   */
  extend(step: number, guideSymbol: number): number {
    const { system, candidates, beliefs, history, regressors, errors, current } = this;
    const { records, regressorCount } = beliefs;
    const owner = system.owners[step];
    const diagonal = system.rows[2 * system.band * step];
    const { points, bitsPerSymbol } = this.alphabets[owner];
    const { margin } = this.widest;
    history.takeRow(step);
    let least = Infinity;
    let count = 0;
    this.guidedCandidate = -1;
    for (let survivor = 0; survivor < this.count; survivor++) {
      history.regress(current.heads, survivor, regressors);
      const means = survivor * beliefs.stride + beliefs.means;
      let errorRe = system.targets[2 * step];
      let errorIm = system.targets[2 * step + 1];
      for (let at = 0; at < 2 * regressorCount; at += 2) {
        errorRe -=
          regressors[at] * records[means + at] - regressors[at + 1] * records[means + at + 1];
        errorIm -=
          regressors[at] * records[means + at + 1] + regressors[at + 1] * records[means + at];
      }
      const known = beliefs.predictiveVariance(survivor, regressors);
      errors[3 * survivor] = errorRe;
      errors[3 * survivor + 1] = errorIm;
      errors[3 * survivor + 2] = known;

      // The cost of point a is base + curvature · |a|² − Re(ā · pull).
      const variance = known + diagonal * diagonal * beliefs.gainVariance(survivor, owner);
      const rotor = survivor * beliefs.stride + 3 * owner;
      const gain = means + 2 * owner;
      const gainRe = records[gain] * records[rotor] - records[gain + 1] * records[rotor + 1];
      const gainIm = records[gain] * records[rotor + 1] + records[gain + 1] * records[rotor];
      const pullRe = (2 * diagonal * (gainRe * errorRe + gainIm * errorIm)) / variance;
      const pullIm = (2 * diagonal * (gainRe * errorIm - gainIm * errorRe)) / variance;
      const curvature =
        (gainRe * gainRe + gainIm * gainIm) * ((diagonal * diagonal) / variance - 1);
      const misfit = (errorRe * errorRe + errorIm * errorIm) / variance;
      const base = current.costs[survivor] + misfit + (variance === 1 ? 0 : Math.log(variance));

      const wanted = survivor === this.guided ? guideSymbol : -1;
      for (let symbol = 0; 2 * symbol < points.length; symbol++) {
        const re = points[2 * symbol];
        const im = points[2 * symbol + 1];
        const cost = base + re * (curvature * re - pullRe) + im * (curvature * im - pullIm);
        if (symbol === wanted) this.guidedCandidate = count;
        else if (cost > least + margin) continue;
        if (cost < least) least = cost;
        candidates.costs[count] = cost;
        candidates.states[count] = (current.states[survivor] << bitsPerSymbol) + symbol;
        candidates.parents[count] = survivor;
        candidates.symbols[count++] = symbol;
      }
    }
    candidates.count = count;
    return (candidates.least = least);
  }

  /** Makes the chosen candidates the survivors. */
  select(step: number, selection: Selection): void {
    const { system, candidates, beliefs, kept, errors, observation, current, next } = this;
    const { records } = beliefs;
    const owner = system.owners[step];
    const diagonal = system.rows[2 * system.band * step];
    const { points } = this.alphabets[owner];
    this.count = selection.choose(candidates, kept);
    if (this.guidedCandidate >= 0) this.keepGuide();
    for (let child = 0; child < this.count; child++) {
      const parent = candidates.parents[kept[child]];
      const symbol = candidates.symbols[kept[child]];
      const rotor = parent * beliefs.stride + 3 * owner;
      const gain = parent * beliefs.stride + beliefs.means + 2 * owner;
      const pointRe = points[2 * symbol];
      const pointIm = points[2 * symbol + 1];
      const re = pointRe * records[rotor] - pointIm * records[rotor + 1];
      const im = pointRe * records[rotor + 1] + pointIm * records[rotor];
      observation[0] = diagonal * re;
      observation[1] = diagonal * im;
      observation[2] =
        errors[3 * parent] - diagonal * (re * records[gain] - im * records[gain + 1]);
      observation[3] =
        errors[3 * parent + 1] - diagonal * (re * records[gain + 1] + im * records[gain]);
      observation[4] = errors[3 * parent + 2];
      beliefs.inherit(child, parent, owner, observation);

      const node = this.history.add(
        current.heads[2 * parent + owner],
        symbol,
        re,
        im,
        records[gain] * records[rotor] - records[gain + 1] * records[rotor + 1],
        records[gain] * records[rotor + 1] + records[gain + 1] * records[rotor],
      );
      next.costs[child] = candidates.costs[kept[child]];
      next.states[child] = candidates.states[kept[child]];
      next.heads[2 * child + owner] = node;
      next.heads[2 * child + 1 - owner] = current.heads[2 * parent + 1 - owner];
    }
    beliefs.commit();
    this.current = next;
    this.next = current;
  }

  /** A survivor that has rejoined the guide by a cheaper way takes its place. */
  private keepGuide(): void {
    const { kept, guidedCandidate } = this;
    const { states } = this.candidates;
    this.guided = 0;
    while (this.guided < this.count && (states[kept[this.guided]] ^ states[guidedCandidate]) << 4) {
      this.guided++;
    }
    if (this.guided === this.count) kept[this.count++] = guidedCandidate;
  }

  best(): { paths: Path[]; cost: number } {
    const costs = this.current.costs.subarray(0, this.count);
    const winner = costs.reduce((best, cost, at) => (cost < costs[best] ? at : best), 0);
    const paths = this.alphabets.map((_, source) => ({
      ...this.history.trace(this.current.heads[2 * winner + source], source),
      ...this.beliefs.conclusions(winner, source),
    }));
    return { paths, cost: costs[winner] };
  }
}
