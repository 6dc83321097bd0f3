/** Statements in the C family. */
import type { Storage } from '../language/buffer.ts';
import type { Expr } from '../language/expression.ts';
import type { Statement } from '../language/kernel.ts';
import type { Reduction } from '../schedule/reductions.ts';
import { writeBody } from './body.ts';
import type { Notation } from './notation.ts';
import { cExpressions as spell, typeName } from './syntax.ts';

/** What a target supplies to turn scheduled statements into a function of the C family. */
export interface Dialect {
  /** The name of each storage's pointer, and of each axis that the function's header defines. */
  readonly names: ReadonlyMap<Storage | Expr, string>;
  /** Combines each value of an array, in place, over the threads that share an axis of `names`. */
  readonly acrossThreads?: (reduction: Reduction, array: string) => string;
  /** Whether four float32 neighbours, where aligned, move as one of CUDA's `float4`. */
  readonly hasQuads?: boolean;
  /** A line to put before the innermost loop of this many reductions. */
  readonly innerLoopHint?: (reductions: number) => string;
}

/** The statements as lines of C or CUDA. */
export function emitBody(body: readonly Statement[], dialect: Dialect): string[] {
  const lines: string[] = [];
  let [depth, variables] = [1, 0];
  const line = (text: string) => void lines.push('  '.repeat(depth) + text);
  const block = (head: string, write: () => void) => {
    line(`${head} {`);
    depth++;
    write();
    depth--;
    line('}');
  };
  const declare = (type: string, text: string, suffix = '') => {
    const name = `v${variables++}`;
    line(`${type} ${name}${suffix} = ${text};`);
    return name;
  };
  const quads: Notation['quads'] = {
    load(first, guard) {
      const whole = `*(float4 *)&${spell.load(first, 1)}`;
      const text = guard ? `${guard} ? ${whole} : make_float4(0, 0, 0, 0)` : whole;
      return { key: text, declare: () => declare('float4', text) };
    },
    part: (quad, place) => `${quad}.${'xyzw'[place]}`,
    store: (first, values) =>
      line(`*(float4 *)&${spell.load(first, 1)} = make_float4(${values.join(', ')});`),
  };

  writeBody(body, {
    spell,
    names: dialect.names,
    declare: (value) => declare(typeName(value), value.text),
    assign: (variable, value) => line(`${variable} = ${value};`),
    store: (element, value, width) => line(`${spell.load(element, width)} = ${value};`),
    when: (condition, write) => block(`if (${condition})`, write),
    repeat(count, write, reductions) {
      if (reductions && dialect.innerLoopHint) line(dialect.innerLoopHint(reductions));
      // Not `i`, since i32 and i64 name types.
      const i = `n${variables++}`;
      block(`for (idx ${i} = 0; ${i} < ${count}; ${i}++)`, () => write(i));
    },
    quads: dialect.hasQuads ? quads : undefined,
    acrossThreads(reduction, terms) {
      const array = declare(typeName(terms[0]), `{${terms.map((it) => it.text).join(', ')}}`, '[]');
      line(`${dialect.acrossThreads?.(reduction, array)};`);
      return terms.map((_, i) => `${array}[${i}]`);
    },
  });
  return lines;
}
