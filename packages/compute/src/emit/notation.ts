import type { Storage } from '../language/buffer.ts';
import type { Expr, NumberType, Type } from '../language/expression.ts';
import type { Reduction } from '../schedule/reductions.ts';

/** A piece of code that gives `width` lanes of a type. A condition is all ones or all zeros. */
export interface Value {
  readonly text: string;
  readonly type: Type;
  readonly width: number;
}

/** Σ coefficient · text + constant. */
export interface Offset {
  readonly terms: readonly { readonly text: string; readonly coefficient: number }[];
  readonly constant: number;
  /** The least that the terms can sum to. */
  readonly lowest: number;
}

export interface Element {
  readonly pointer: string;
  readonly type: NumberType;
  readonly offset: Offset;
}

/** How a language spells values. */
export interface Expressions {
  literal(value: number, type: Type): string;
  offset(offset: Offset): string;
  /** Operands are constants or variables, and may be narrower than the result. */
  operation(node: Expr, operands: Value[], width: number): string;
  splat(value: Value, width: number): string;
  vector(lanes: readonly Value[]): string;
  lane(vector: Value, lane: number): string;
  /** A vector of chosen lanes, which count through the first operand and then the second. */
  shuffle(first: Value, second: Value, lanes: readonly number[]): string;
  /** The low and the high half of a vector. */
  halves(vector: Value): Value[];
  load(element: Element, width: number): string;
  /** Computes only the side that it gives. */
  either(condition: string, ifTrue: Value, ifFalse: string): string;
}

/** One function, as it is being written in some language. */
export interface Notation {
  readonly spell: Expressions;
  /** What stands for each storage's pointer, and for each axis that the function's header defines. */
  readonly names: ReadonlyMap<Storage | Expr, string>;
  /** Gives the new variable. */
  declare(value: Value): string;
  assign(variable: string, value: string): void;
  store(element: Element, value: string, width: number): void;
  when(condition: string, write: () => void): void;
  /** `reductions` says how many an innermost loop of reductions serves. */
  repeat(count: number, write: (counter: string) => void, reductions?: number): void;
  /** On a GPU, four float32 neighbours that are aligned move as one. */
  readonly quads?: {
    load(first: Element, guard?: string): { key: string; declare(): string };
    part(quad: string, place: number): string;
    store(first: Element, values: readonly string[]): void;
  };
  /** On a GPU, combines each term over the threads that share an axis of `names`. */
  acrossThreads?(reduction: Reduction, terms: readonly Value[]): string[];
}
