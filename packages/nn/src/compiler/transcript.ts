import { createHash } from 'node:crypto';
import type { Node } from './graph.ts';

const isConstant = (node: Node) =>
  node.uniform !== undefined || (node.kind === 'source' && node.values !== undefined);

/** A running digest of the calls in a trace. Two traces with one digest compile to the same. */
export class Transcript {
  /** The nodes that take their values from outside, in the order that the trace met them. */
  readonly sources: Node[] = [];
  private readonly numbers = new Map<Node, number>();
  private readonly hash = createHash('sha256');

  record(call: string, inputs: readonly Node[], results: readonly Node[] = []): void {
    if (inputs.some((it) => !this.numbers.has(it) && !isConstant(it))) {
      throw new Error(
        'A compiled step cannot use a tensor that was computed in an earlier trace. ' +
          'Make it before the step, or anew in each call.',
      );
    }
    this.hash.update(
      `${call}(${inputs.map(this.label).join()}) ${results.map(this.label).join()}\n`,
    );
  }

  digest(): string {
    return this.hash.copy().digest('hex');
  }

  private readonly label = (node: Node): string => {
    const known = this.numbers.get(node);
    if (known !== undefined) return `#${known}`;
    this.numbers.set(node, this.numbers.size);
    if (node.kind === 'source') this.sources.push(node);
    return `${node.dtype}[${node.shape.join()}]${node.uniform ?? ''}`;
  };
}
