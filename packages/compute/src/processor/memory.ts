import { totalmem } from 'node:os';
import type { Values } from '../language/buffer.ts';
import { checkFits, type Executable } from '../program.ts';

export const machineBytes = () => Math.min(totalmem(), process.constrainedMemory() || Infinity);

export function checkFitsMachine(bytes: number): void {
  checkFits(bytes, machineBytes(), 'this machine');
}

const bytesIn = (values: Values) =>
  new Uint8Array(values.buffer, values.byteOffset, values.byteLength);

/** Reads and writes a program's memory, which begins at `start`. */
export function regionsIn(
  memory: ArrayBufferLike,
  start: number,
): Pick<Executable, 'read' | 'write' | 'memory'> {
  const regionFor = (offset: number, values: Values) =>
    new Uint8Array(memory, start + offset, values.byteLength);
  return {
    memory: { bytes: memory, start },
    write: (offset, values) => regionFor(offset, values).set(bytesIn(values)),
    read: (offset, into) => bytesIn(into).set(regionFor(offset, into)),
  };
}
