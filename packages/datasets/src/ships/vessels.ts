/** A class is the same whatever its letter case, and however its words are joined. */
export function plainLabel(label: string): string {
  return label
    .normalize('NFKC')
    .toLowerCase()
    .replace(/(?<=\p{L})[\s_-]+(?=\p{L})|\.$/gu, '');
}

/** Taking two vessels for one leaks nothing, so their names are compared more loosely still. */
export function plainVessel(name: string): string {
  return plainLabel(name).replace(/[\s._-]+/g, '');
}

/**
 * A number for each recording, which it shares with every other that may be of the same vessel.
 * Each recording is known by any number of keys, and one key in common joins two of them.
 */
export function joinedGroups(keysOfEach: string[][]): number[] {
  const parents = [...keysOfEach.keys()];
  const rootOf = (at: number) => {
    for (; parents[at] !== at; at = parents[at]) parents[at] = parents[parents[at]];
    return at;
  };
  const holders = new Map<string, number>();
  for (const [at, keys] of keysOfEach.entries()) {
    for (const key of keys) {
      const roots = [rootOf(holders.get(key) ?? at), rootOf(at)];
      parents[Math.max(...roots)] = Math.min(...roots);
      holders.set(key, at);
    }
  }
  return parents.map((_, at) => rootOf(at));
}
