import { getOrMake } from '@siglab/core';
import type { Leases } from '@siglab/tracking';

/** Work in order, but for what has been set aside until a lease is free. */
export class Queue<Item> {
  private readonly parked = new Map<string, Item[]>();

  constructor(
    private ready: Item[],
    private readonly leases: Leases,
  ) {}

  get length(): number {
    return [...this.parked.values()].reduce((sum, { length }) => sum + length, this.ready.length);
  }

  /** Undefined if all that is left is still waiting. */
  take(): Item | undefined {
    for (const [lease, items] of this.parked) {
      if (this.leases.isHeld(lease)) continue;
      this.ready = [...items, ...this.ready];
      this.parked.delete(lease);
    }
    return this.ready.shift();
  }

  putBack(item: Item): void {
    this.ready.unshift(item);
  }

  park(item: Item, lease: string): void {
    getOrMake(this.parked, lease, () => []).push(item);
  }
}
