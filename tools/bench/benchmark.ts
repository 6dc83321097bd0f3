/** One job beside its peer. The peer's fields are null where it is not installed. */
export interface Row {
  name: string;
  seconds: number;
  peer: string | null;
  peerSeconds: number | null;
  /** peerSeconds / seconds: above 1, ours is the faster. */
  ratio: number | null;
  peakMegabytes?: number | null;
  /** Floating-point operations done in `seconds`, or else the bytes that the job must read and write. */
  operations?: number;
  bytes?: number;
}

export interface Options {
  threads: number;
  backend: 'native' | 'cuda';
  only: string;
  /** How long `leak` trains. */
  steps: number;
  /** Whether PyTorch is also tried with torch.compile. */
  peerCompiles: boolean;
}

export const isChosen = (row: string, { only }: Options) => new RegExp(`(${only})$`).test(row);

export type Benchmark = (options: Options) => Promise<Row[]>;

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}
