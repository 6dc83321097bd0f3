/** One job beside its peer. The peer's fields are null where it is not installed. */
export interface Row {
  name: string;
  seconds: number;
  peer: string | null;
  peerSeconds: number | null;
  /** peerSeconds / seconds: above 1, ours is the faster. */
  ratio: number | null;
}

export interface Options {
  threads: number;
  backend: 'native' | 'cuda';
  only: string;
}

export type Benchmark = (options: Options) => Promise<Row[]>;

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}
