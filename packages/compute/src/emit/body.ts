import type { Storage } from '../language/buffer.ts';
import { Expr } from '../language/expression.ts';
import { axis, strideAlong, termsOf } from '../language/indexing.ts';
import type { Statement, Write } from '../language/kernel.ts';
import { constant } from '../language/operators.ts';
import { substitution } from '../language/rewriting.ts';
import { nodesOf, outerReductions, writesOf } from '../language/traversal.ts';
import { combined, identityOf, partsOf, type Reduction } from '../schedule/reductions.ts';
import { halves, literal, operation, splat, typeName, type Value } from './syntax.ts';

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

/** The statements as lines of C or CUDA. It makes no choice: the schedule has made them all. */
export function emitBody(body: readonly Statement[], dialect: Dialect): string[] {
  const written = new Set(writesOf(body).map((write) => write.storage));
  const writer = new BodyWriter(dialect, written);
  writer.statements(body);
  return writer.lines;
}

const laneOf = (...nodes: Expr[]) =>
  nodes.flatMap((node) => node.axes).find((axis) => axis.form.op === 'lane');

class BodyWriter {
  readonly lines: string[] = [];
  /** The variables in sight, by the expression or the text that they hold; one map a block. */
  private readonly blocks = [new Map<Expr | string, Value>()];
  private readonly kept = new Set<Expr>();
  private variables = 0;
  /** Counts the places after which memory may hold something new: stores, and the starts of loops. */
  private changes = 0;

  constructor(
    private readonly dialect: Dialect,
    private readonly written: ReadonlySet<Storage>,
  ) {}

  statements(body: readonly Statement[]): void {
    for (const statement of body) {
      if (statement.kind === 'keep') {
        this.values(statement.values);
        for (const node of statement.values) this.kept.add(node);
      } else if (statement.kind === 'store') {
        this.reduceTogether(statement.writes.map((write) => write.value));
        for (let done = 0; done < statement.writes.length;)
          done += this.store(statement.writes.slice(done, done + 4));
        this.changes++;
      } else if (statement.kind === 'loop') {
        this.changes++;
        this.loops([statement.counter], () => this.statements(statement.body));
      } else {
        const [condition] = this.values([statement.condition]);
        this.block(`if (${condition.text})`, () => this.statements(statement.body));
      }
    }
  }

  private line(text: string): void {
    this.lines.push('  '.repeat(this.blocks.length) + text);
  }

  private block(head: string, write: () => void): void {
    this.line(`${head} {`);
    this.blocks.push(new Map());
    write();
    this.blocks.pop();
    this.line('}');
  }

  private loops([counter, ...inner]: readonly Expr[], write: () => void, hint?: string): void {
    if (!counter) return write();
    if (counter.value !== undefined) return this.loops(inner, write);
    if (hint && inner.length === 0) this.line(hint);
    // Not `i`, since i32 and i64 name types.
    const i = `n${this.variables++}`;
    this.block(`for (idx ${i} = 0; ${i} < ${counter.extent}; ${i}++)`, () => {
      this.remember(counter, { text: i, type: 'index', width: 1 });
      this.loops(inner, write, hint);
    });
  }

  private recall(key: Expr | string): Value | undefined {
    return this.blocks.findLast((block) => block.has(key))?.get(key);
  }

  private remember(key: Expr | string, value: Value): Value {
    this.blocks[this.blocks.length - 1].set(key, value);
    return value;
  }

  private declare(value: Value, type = typeName(value)): Value {
    const name = `v${this.variables++}`;
    this.line(`${type} ${name} = ${value.text};`);
    return { ...value, text: name };
  }

  private declareOnce(value: Value): Value {
    return this.recall(value.text) ?? this.remember(value.text, this.declare(value));
  }

  private values(nodes: readonly Expr[]): Value[] {
    this.reduceTogether(nodes);
    return nodes.map((node) => this.value(node));
  }

  private value(node: Expr): Value {
    return this.recall(node) ?? this.remember(node, this.compute(node));
  }

  private compute(node: Expr): Value {
    const { form, type, args } = node;
    const lane = laneOf(node);
    const width = lane?.extent ?? 1;
    if (form.op === 'constant') return { text: literal(form.value, type), type, width };
    if (form.op === 'axis') return { text: this.nameOf(node), type, width };
    const parts = partsOf(node);
    if (parts)
      return parts.over[0].form.op === 'lane' ? this.joinLanes(parts) : this.values([node])[0];
    if (form.op === 'linear') return { text: `(${this.offset(node)})`, type, width };
    if (lane && (form.op === 'load' ? !isContiguous(args, lane) : args[0].type === 'index')) {
      const elements = this.values(this.byLane(node, lane));
      const text = `(${typeName({ type, width })}){${elements.map((it) => it.text).join(', ')}}`;
      return this.declareOnce({ text, type, width });
    }
    if (form.op === 'load') return this.load(form.storage, args, width);
    const operands = args.map((arg) => this.value(arg));
    return this.declareOnce({ text: operation(node, operands, width), type, width });
  }

  /** The node at each lane. What was kept comes from its vector, since memory may have changed. */
  private byLane(node: Expr, lane: Expr): Expr[] {
    const kept = nodesOf([node]).filter((it) => this.kept.has(it) && it.axes.includes(lane));
    return Array.from({ length: lane.extent }, (_, i) => {
      const atLane = substitution([[lane, constant(i, 'index')]]);
      for (const it of kept) {
        const vector = this.recall(it);
        if (vector)
          this.remember(atLane(it), { ...vector, text: `${vector.text}[${i}]`, width: 1 });
      }
      return atLane(node);
    });
  }

  private nameOf(key: Storage | Expr): string {
    const name = this.dialect.names.get(key);
    if (!name) throw new Error('A kernel uses an axis outside the loop or reduction that made it.');
    return name;
  }

  /** The offset of the first lane. */
  private offset(index: Expr): string {
    const { atoms, coefficients, constant } = termsOf(index);
    const terms = atoms.flatMap((atom, i) => {
      if (atom.form.op === 'lane') return [];
      return [this.value(atom).text + (coefficients[i] === 1 ? '' : ` * ${coefficients[i]}`)];
    });
    return [...terms, constant].join(' + ');
  }

  private element(storage: Storage, offset: Expr, width: number): string {
    const element = `${this.nameOf(storage)}[${this.offset(offset)}]`;
    return width === 1 ? element : `*(${typeName({ type: storage.type, width })} *)&${element}`;
  }

  private load(storage: Storage, [offset, guard]: readonly Expr[], width: number): Value {
    const { type } = storage;
    const place = this.placeInQuad(storage, offset);
    const guarded = (text: string, zero: string) =>
      guard.value === undefined ? `${this.value(guard).text} ? ${text} : ${zero}` : text;
    if (place !== undefined) {
      const first = this.element(storage, offset.sub(place), 1);
      const text = guarded(`*(float4 *)&${first}`, 'make_float4(0, 0, 0, 0)');
      const key = this.written.has(storage) ? `${text} after ${this.changes}` : text;
      const quad =
        this.recall(key) ?? this.remember(key, this.declare({ text, type, width }, 'float4'));
      return { text: `${quad.text}.${'xyzw'[place]}`, type, width };
    }
    const zero = splat(this.value(constant(0, type)), width);
    const value = { text: guarded(this.element(storage, offset, width), zero), type, width };
    return this.written.has(storage) ? this.declare(value) : this.declareOnce(value);
  }

  /** Where an element lies among four aligned ones, if that is the same on every pass. */
  private placeInQuad(storage: Storage, offset: Expr): number | undefined {
    return this.dialect.hasQuads && storage.type === 'float32' ? offset.mod(4).value : undefined;
  }

  /** Stores the first of the writes, or all four as a quad, and returns how many. */
  private store(writes: readonly Write[]): number {
    const [{ storage, offset }] = writes;
    const follows = (write: Write, i: number) =>
      write.storage === storage && this.offset(write.offset) === this.offset(offset.add(i));
    if (writes.length < 4 || this.placeInQuad(storage, offset) !== 0 || !writes.every(follows)) {
      this.storeOne(writes[0]);
      return 1;
    }
    const values = writes.map((write) => this.value(write.value).text).join(', ');
    this.line(`*(float4 *)&${this.element(storage, offset, 1)} = make_float4(${values});`);
    return 4;
  }

  private storeOne({ storage, offset, value }: Write): void {
    const lane = laneOf(offset, value);
    const result = this.value(value);
    if (!lane || strideAlong(offset, lane) === 1) {
      const width = lane?.extent ?? 1;
      return this.line(`${this.element(storage, offset, width)} = ${splat(result, width)};`);
    }
    this.byLane(offset, lane).forEach((place, i) => {
      const element = result.width === 1 ? result.text : `${result.text}[${i}]`;
      this.line(`${this.element(storage, place, 1)} = ${element};`);
    });
  }

  /** Reductions over the same axes share one loop: that is what makes a tile of registers. */
  private reduceTogether(roots: readonly Expr[]): void {
    const startsLoop = ({ form }: Expr) => form.op === 'reduce' && form.over[0].form.op !== 'lane';
    const groups = new Map<readonly Expr[], Map<Expr, Reduction>>();
    for (const node of nodesOf(roots, (it) => !this.recall(it) && !startsLoop(it))) {
      const parts = partsOf(node);
      if (!parts || !startsLoop(node) || this.recall(node)) continue;
      groups.set(
        parts.over,
        (groups.get(parts.over) ?? new Map<Expr, Reduction>()).set(node, parts),
      );
    }
    for (const [over, group] of groups) {
      if (this.dialect.names.has(over[0])) this.joinThreads(group);
      else this.reduceInLoop(over, group);
    }
  }

  private joinThreads(group: ReadonlyMap<Expr, Reduction>): void {
    const reductions = [...group.values()];
    const terms = this.values(reductions.map((parts) => parts.term));
    const array = `v${this.variables++}`;
    this.line(`${typeName(terms[0])} ${array}[] = {${terms.map((it) => it.text).join(', ')}};`);
    this.line(`${this.dialect.acrossThreads?.(reductions[0], array)};`);
    [...group.keys()].forEach((node, i) =>
      this.remember(node, { ...terms[i], text: `${array}[${i}]` }),
    );
  }

  private reduceInLoop(over: readonly Expr[], group: ReadonlyMap<Expr, Reduction>): void {
    // A reduction inside the loop that does not change with it, such as a softmax's peak, goes first.
    const inner = outerReductions([...group.values()].map((parts) => parts.term));
    this.values(inner.filter((it) => !it.axes.some((axis) => over.includes(axis))));
    const members = [...group].map(([node, parts]) => {
      const width = laneOf(node)?.extent ?? 1;
      const text = splat(this.value(identityOf(parts)), width);
      return { node, parts, total: this.declare({ text, type: node.type, width }) };
    });
    const accumulate = () => {
      this.reduceTogether(members.map(({ parts }) => parts.term));
      // A sum of products is added one at a time, so that each becomes a fused multiply-add.
      const terms = members.map(({ parts }) =>
        parts.combine === 'add' ? addendsOf(parts.term) : [parts.term],
      );
      for (let round = 0; terms.some((it) => round < it.length); round++) {
        members.forEach(({ parts, total }, i) => {
          if (round >= terms[i].length) return;
          const before = this.declare(total);
          this.line(
            `${total.text} = ${this.combine(parts, before, this.value(terms[i][round])).text};`,
          );
        });
      }
    };
    this.loops(over, accumulate, this.dialect.innerLoopHint?.(members.length));
    for (const { node, total } of members) this.remember(node, total);
  }

  private joinLanes(parts: Reduction): Value {
    const [over] = parts.over;
    const term = this.value(parts.term);
    let value = this.declare({ ...term, text: splat(term, over.extent), width: over.extent });
    while (value.width > 1) {
      const [low, high] = halves(value).map((half) => this.declare(half));
      value = this.combine(parts, low, high);
    }
    return value;
  }

  /** One step of a reduction, on values that are already in variables. */
  private combine({ combine }: Reduction, ...values: Value[]): Value {
    const standIns = values.map((value) => {
      const standIn = new Expr(value.type, { op: 'cast' }, [axis(value.width, 'lane')]);
      this.remember(standIn, value);
      return standIn;
    });
    return this.value(combined(combine, standIns));
  }
}

function addendsOf(node: Expr): Expr[] {
  const isSumOfProducts = node.form.op === 'add' && node.args[1].form.op === 'mul';
  return isSumOfProducts ? [...addendsOf(node.args[0]), node.args[1]] : [node];
}

function isContiguous([offset, guard]: readonly Expr[], lane: Expr): boolean {
  return strideAlong(offset, lane) === 1 && !guard.axes.includes(lane);
}
