/** Turns scheduled kernels into one WebAssembly module. */
import { writeBody } from '../emit/body.ts';
import type { Notation } from '../emit/notation.ts';
import type { Storage } from '../language/buffer.ts';
import type { Expr } from '../language/expression.ts';
import type { Routine } from '../processor/dispatch.ts';
import { bytes, code, list, sized, unsigned, type ValueType, valueTypes } from './encoding.ts';
import { importedFunctions, store, valueTypeOf, wasmExpressions as spell } from './syntax.ts';

export const pageBytes = 1 << 16;
export const mostPages = 1 << 16;

/** A routine's parameters: where its pointers are listed, and the begin and end of its range. */
const [table, task, end] = [0, 1, 2].map(code.get);

function functionOf({ kernel, parameters }: Routine): string {
  const instructions: string[] = [];
  const locals: ValueType[] = [];
  /** The locals that are in sight, and those whose block has ended, which can serve again. */
  const taken: number[] = [];
  const free: Record<ValueType, number[]> = { i32: [], f32: [], f64: [], v128: [] };

  const assign = (variable: string, value: string) =>
    void instructions.push(value, code.set(variable));
  const declare: Notation['declare'] = (value) => {
    const type = valueTypeOf(value);
    const local = free[type].pop() ?? locals.push(type) - 1;
    taken.push(local);
    assign(code.get(3 + local), value.text);
    return code.get(3 + local);
  };
  const block = (start: string, write: () => void, finish = '') => {
    const outside = taken.length;
    instructions.push(start);
    write();
    instructions.push(finish, code.end);
    for (const local of taken.splice(outside)) free[locals[local]].push(local);
  };
  /** Runs at least once. */
  const count = (counter: string, limit: string, write: () => void) => {
    const step = counter + code.i32(1) + code.add + code.set(counter);
    block(code.loop, write, step + counter + limit + code.less + code.again);
  };
  const index = (text: string) => declare({ text, type: 'index', width: 1 });

  const names = new Map<Storage | Expr, string>([[kernel.axes[0], task]]);
  parameters.forEach((storage, constant) => {
    const offset = { terms: [], constant, lowest: 0 };
    names.set(storage, index(spell.load({ pointer: table, type: 'int32', offset }, 1)));
  });
  const notation: Notation = {
    spell,
    names,
    declare,
    assign,
    store: (element, value, width) => void instructions.push(store(element, value, width)),
    when: (condition, write) => block(condition + code.if(), write),
    repeat(times, write) {
      const counter = index(code.i32(0));
      count(counter, code.i32(times), () => write(counter));
    },
  };
  count(task, end, () => writeBody(kernel.body, notation));
  return sized(
    list(locals.map((it) => bytes(1) + valueTypes[it])) + instructions.join('') + code.end,
  );
}

/** It imports a shared memory and some mathematics, and exports each routine by its number. */
export function moduleOf(routines: readonly Routine[]): Buffer {
  const { i32, f64 } = valueTypes;
  const signature = (from: string[], to: string[]) => bytes(0x60) + list(from) + list(to);
  const imported = (name: string, kind: string) => sized('host') + sized(name) + kind;
  const sharedMemory = bytes(2, 3) + unsigned(1) + unsigned(mostPages);
  const sections = {
    1: [signature([i32, i32, i32], []), signature([f64, f64], [f64])],
    2: [
      ...importedFunctions.map((it) => imported(it, bytes(0, 1))),
      imported('memory', sharedMemory),
    ],
    3: routines.map(() => bytes(0)),
    7: routines.map((_, i) => sized(`${i}`) + bytes(0) + unsigned(importedFunctions.length + i)),
    10: routines.map(functionOf),
  };
  const contents = Object.entries(sections).map(([id, items]) => bytes(+id) + sized(list(items)));
  return Buffer.from(`\0asm\x01\0\0\0${contents.join('')}`, 'latin1');
}
