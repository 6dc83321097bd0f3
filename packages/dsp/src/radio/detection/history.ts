import type { Whitened } from './whitening.ts';

/** A row's oldest entries are dropped while their power is below this share of the noise's. */
const negligible = 0.03;

/** Searches reuse the memory. Node 0 is the root. */
const tree = {
  /** The parent and the symbol. */
  links: new Int32Array(0),
  /** The symbol as its rotor turned it, and the gain: two complex numbers. */
  values: new Float64Array(0),
};

/** Every path so far, as a tree for each source, and what a path's past adds to a row of L. */
export class History {
  private nodes = 1;
  private step = 0;
  /** The row in hand, split by source: [2, band, 2], and how many entries each has. */
  private readonly taps: Float64Array;
  private readonly tapCounts = new Int32Array(2);

  /** `capacity` is the most paths that any step keeps. */
  constructor(
    private readonly system: Whitened,
    capacity: number,
  ) {
    this.taps = new Float64Array(4 * system.band);
    const nodes = capacity * system.owners.length + 1;
    if (tree.links.length < 2 * nodes) {
      tree.links = new Int32Array(2 * nodes);
      tree.values = new Float64Array(4 * nodes);
    }
  }

  takeRow(step: number): void {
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
    this.step = step;
  }

  /**
   * Writes what a path's earlier symbols add to the row in hand: for each source, then for each
   * echo. `heads` has each path's newest node of either source.
   */
  regress(heads: Int32Array, path: number, regressors: Float64Array): void {
    const { taps, step } = this;
    const { band, rows, owners } = this.system;
    const { links, values } = tree;
    for (let regressor = 0; 2 * regressor < regressors.length; regressor++) {
      const source = regressor & 1;
      let node = heads[2 * path + source];
      let re = 0;
      let im = 0;
      if (regressor > 1) {
        if (source === owners[step]) {
          re = rows[2 * band * step] * values[4 * node];
          im = rows[2 * band * step] * values[4 * node + 1];
        }
        node = links[2 * node];
      }
      const first = 2 * source * band;
      for (let at = first, end = first + 2 * this.tapCounts[source]; at < end; at += 2) {
        re += taps[at] * values[4 * node] - taps[at + 1] * values[4 * node + 1];
        im += taps[at] * values[4 * node + 1] + taps[at + 1] * values[4 * node];
        node = links[2 * node];
      }
      regressors[2 * regressor] = re;
      regressors[2 * regressor + 1] = im;
    }
  }

  /** Adds a node, with the symbol as its rotor turned it and with the gain, and gives its number. */
  add(parent: number, symbol: number, re: number, im: number, gainRe: number, gainIm: number) {
    const { links, values } = tree;
    const node = this.nodes++;
    links[2 * node] = parent;
    links[2 * node + 1] = symbol;
    values[4 * node] = re;
    values[4 * node + 1] = im;
    values[4 * node + 2] = gainRe;
    values[4 * node + 3] = gainIm;
    return node;
  }

  /** One source's symbols and gains, along the path that ends at a node. */
  trace(head: number, source: number) {
    const length = this.system.owners.reduce((sum, owner) => sum + Number(owner === source), 0);
    const symbols = new Int32Array(length);
    const gains = new Float64Array(2 * length);
    for (let k = length - 1, node = head; k >= 0; k--, node = tree.links[2 * node]) {
      symbols[k] = tree.links[2 * node + 1];
      gains[2 * k] = tree.values[4 * node + 2];
      gains[2 * k + 1] = tree.values[4 * node + 3];
    }
    return { symbols, gains };
  }
}
