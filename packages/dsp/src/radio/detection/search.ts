import type { Constellation } from '../constellation.ts';
import { Beliefs, type Doubt } from './beliefs.ts';
import { beam, type Selection } from './selection.ts';
import type { Whitened } from './whitening.ts';

export interface SearchPlan {
  readonly selection: Selection;
  /** One for each source, or none if the channel is taken as known. */
  readonly doubts?: readonly Doubt[];
  /** Once the best path is this many nats behind half of its promise, only it is carried on. */
  readonly patience?: number;
}

/** The likeliest symbols of one source, and what the search learnt of its channel on the way. */
export interface Path {
  readonly symbols: Int32Array;
  /** What the source's own gain should be multiplied by: [symbols, 2]. */
  readonly gains: Float64Array;
  readonly frequency: number;
  readonly echo: number[];
}

/** A row's oldest entries are dropped while their power is below this share of the noise's. */
const negligible = 0.03;
const greedy = beam(1);

/** Every path so far, as a tree for each source. Node 0 is the root. Searches reuse the memory. */
const tree = {
  /** The parent and the symbol. */
  links: new Int32Array(0),
  /** The symbol as its rotor turned it, and the gain: two complex numbers. */
  values: new Float64Array(0),
};

/**
 * Seeks the symbols that minimise ‖w − La‖² − ‖a‖², one step at a time. A `guide`, which is a
 * symbol for each step, is never dropped, so the result is nowhere worse than it. `evidence` is the
 * log of how much likelier the samples are under the result than under Gaussian symbols.
 */
export function search(
  system: Whitened,
  alphabets: readonly Constellation[],
  plan: SearchPlan,
  guide?: Int32Array,
): { paths: Path[]; evidence: number } {
  const survivors = new Survivors(system, alphabets, plan);
  // The evidence that the true path can expect, since its cost stays near zero.
  let promise = 0;
  let hasGivenUp = false;
  system.owners.forEach((owner, step) => {
    const diagonal = system.rows[2 * system.band * step];
    promise += 2 * Math.log(diagonal) - alphabets[owner].bitsPerSymbol * Math.LN2;
    const least = survivors.extend(step, guide ? guide[step] : -1);
    hasGivenUp ||= least > (plan.patience ?? Infinity) + Math.max(promise, 0) / 2;
    survivors.select(step, hasGivenUp ? greedy : plan.selection);
  });
  const { paths, cost } = survivors.best();
  return { paths, evidence: promise - cost };
}

/** A generation of paths: each one's cost, latest bits, and newest node of either source. */
function generation(capacity: number) {
  return {
    costs: new Float64Array(capacity),
    states: new Int32Array(capacity),
    heads: new Int32Array(2 * capacity),
  };
}

class Survivors {
  private count = 0;
  private nodes = 1;
  /** Which survivor follows the guide, and which candidate. */
  private guided = 0;
  private guidedCandidate = -1;
  private current;
  private next;
  private readonly candidates;
  private readonly beliefs: Beliefs;
  private readonly kept: Int32Array;
  /** The row of L in hand, split by source: [2, band, 2], and how many entries each has. */
  private readonly taps: Float64Array;
  private readonly tapCounts = new Int32Array(2);
  /** Of each survivor: the error before the new symbol (complex), and its variance. */
  private readonly errors: Float64Array;
  private readonly regressors = new Float64Array(8);
  private readonly observation = new Float64Array(5);

  constructor(
    private readonly system: Whitened,
    private readonly alphabets: readonly Constellation[],
    private readonly plan: SearchPlan,
  ) {
    const { doubts = [], selection } = plan;
    const [angles, otherAngles = [0]] = alphabets.map(({ symmetry }, source) => {
      const length = doubts.at(source)?.phases ?? 1;
      return Array.from({ length }, (_, at) => (2 * Math.PI * at) / (symmetry * length));
    });
    const capacity = Math.max(selection.width + 1, angles.length * otherAngles.length);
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
    this.kept = new Int32Array(capacity);
    this.taps = new Float64Array(4 * system.band);
    this.errors = new Float64Array(3 * capacity);
    const nodes = capacity * system.owners.length + 1;
    if (tree.links.length < 2 * nodes) {
      tree.links = new Int32Array(2 * nodes);
      tree.values = new Float64Array(4 * nodes);
    }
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
    const { system, candidates, beliefs, regressors, errors, current } = this;
    const { records, regressorCount } = beliefs;
    const owner = system.owners[step];
    const diagonal = system.rows[2 * system.band * step];
    const { points, bitsPerSymbol } = this.alphabets[owner];
    const { margin } = this.plan.selection;
    this.gatherTaps(step);
    let least = Infinity;
    let count = 0;
    this.guidedCandidate = -1;
    for (let survivor = 0; survivor < this.count; survivor++) {
      this.gatherRegressors(survivor, owner, diagonal);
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

  private gatherTaps(step: number): void {
    const { system, taps, tapCounts } = this;
    const { band, rows, owners } = system;
    const row = 2 * band * step;
    let last = Math.min(band - 1, step);
    for (let dropped = 0; last > 0; last--) {
      dropped += rows[row + 2 * last] ** 2 + rows[row + 2 * last + 1] ** 2;
      if (dropped > negligible) break;
    }
    tapCounts[0] = tapCounts[1] = 0;
    for (let lag = 1; lag <= last; lag++) {
      const source = owners[step - lag];
      const at = 2 * (source * band + tapCounts[source]++);
      taps[at] = rows[row + 2 * lag];
      taps[at + 1] = rows[row + 2 * lag + 1];
    }
  }

  /** What a survivor's earlier symbols add to this row: for each source, then for each echo. */
  private gatherRegressors(survivor: number, owner: number, diagonal: number): void {
    const { taps, regressors } = this;
    const { links, values } = tree;
    for (let regressor = 0; regressor < this.beliefs.regressorCount; regressor++) {
      const source = regressor & 1;
      let node = this.current.heads[2 * survivor + source];
      let re = 0;
      let im = 0;
      if (regressor > 1) {
        if (source === owner) {
          re = diagonal * values[4 * node];
          im = diagonal * values[4 * node + 1];
        }
        node = links[2 * node];
      }
      const first = 2 * source * this.system.band;
      for (let at = first, end = first + 2 * this.tapCounts[source]; at < end; at += 2) {
        re += taps[at] * values[4 * node] - taps[at + 1] * values[4 * node + 1];
        im += taps[at] * values[4 * node + 1] + taps[at + 1] * values[4 * node];
        node = links[2 * node];
      }
      regressors[2 * regressor] = re;
      regressors[2 * regressor + 1] = im;
    }
  }

  /** Makes the chosen candidates the survivors. */
  select(step: number, selection: Selection): void {
    const { system, candidates, beliefs, kept, errors, observation, current, next } = this;
    const { records } = beliefs;
    const { links, values } = tree;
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

      const node = this.nodes++;
      links[2 * node] = current.heads[2 * parent + owner];
      links[2 * node + 1] = symbol;
      values[4 * node] = re;
      values[4 * node + 1] = im;
      values[4 * node + 2] =
        records[gain] * records[rotor] - records[gain + 1] * records[rotor + 1];
      values[4 * node + 3] =
        records[gain] * records[rotor + 1] + records[gain + 1] * records[rotor];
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
    const paths = this.alphabets.map((_, source) => {
      const length = this.system.owners.reduce((sum, owner) => sum + Number(owner === source), 0);
      const symbols = new Int32Array(length);
      const gains = new Float64Array(2 * length);
      let node = this.current.heads[2 * winner + source];
      for (let k = length - 1; k >= 0; k--, node = tree.links[2 * node]) {
        symbols[k] = tree.links[2 * node + 1];
        gains[2 * k] = tree.values[4 * node + 2];
        gains[2 * k + 1] = tree.values[4 * node + 3];
      }
      return { symbols, gains, ...this.beliefs.conclusions(winner, source) };
    });
    return { paths, cost: costs[winner] };
  }
}
