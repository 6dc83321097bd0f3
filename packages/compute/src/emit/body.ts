import type { Storage } from '../language/buffer.ts';
import { Expr } from '../language/expression.ts';
import { axis, boundsOf, strideAlong, termsOf } from '../language/indexing.ts';
import type { Statement, Write } from '../language/kernel.ts';
import { constant } from '../language/operators.ts';
import { substitution } from '../language/rewriting.ts';
import { nodesOf, outerReductions, storagesWrittenBy } from '../language/traversal.ts';
import { combined, identityOf, partsOf, type Reduction } from '../schedule/reductions.ts';
import type { Element, Expressions, Notation, Offset, Value } from './notation.ts';
import { reversed, type Shuffle, shuffledLoad } from './shuffles.ts';

/** Writes the statements in any notation. It makes no choice: the schedule has made them all. */
export function writeBody(body: readonly Statement[], notation: Notation): void {
  const written = storagesWrittenBy(body);
  new BodyWriter(notation, written).statements(body);
}

const laneOf = (...nodes: Expr[]) =>
  nodes.flatMap((node) => node.axes).find((axis) => axis.form.op === 'lane');

class BodyWriter {
  private readonly spell: Expressions;
  /** The variables in sight, by the expression or the text that they hold; one map a block. */
  private readonly blocks = [new Map<Expr | string, Value>()];
  private readonly kept = new Set<Expr>();
  /** Counts the places after which memory may hold something new: stores, and the starts of loops. */
  private changes = 0;

  constructor(
    private readonly notation: Notation,
    private readonly written: ReadonlySet<Storage>,
  ) {
    this.spell = notation.spell;
  }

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
        this.notation.when(condition.text, () => this.block(() => this.statements(statement.body)));
      }
    }
  }

  private block(write: () => void): void {
    this.blocks.push(new Map());
    write();
    this.blocks.pop();
  }

  private loops(
    [counter, ...inner]: readonly Expr[],
    write: () => void,
    reductions?: number,
  ): void {
    if (!counter) return write();
    if (counter.value !== undefined) return this.loops(inner, write);
    const body = (text: string) =>
      this.block(() => {
        this.remember(counter, { text, type: 'index', width: 1 });
        this.loops(inner, write, reductions);
      });
    this.notation.repeat(counter.extent, body, inner.length === 0 ? reductions : undefined);
  }

  private recall(key: Expr | string): Value | undefined {
    return this.blocks.findLast((block) => block.has(key))?.get(key);
  }

  private remember(key: Expr | string, value: Value): Value {
    this.blocks[this.blocks.length - 1].set(key, value);
    return value;
  }

  private declare(value: Value): Value {
    return { ...value, text: this.notation.declare(value) };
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
    if (form.op === 'constant') return { text: this.spell.literal(form.value, type), type, width };
    if (form.op === 'axis') return { text: this.nameOf(node), type, width };
    const parts = partsOf(node);
    if (parts)
      return parts.over[0].form.op === 'lane' ? this.joinLanes(parts) : this.values([node])[0];
    if (form.op === 'linear') return { text: this.spell.offset(this.offset(node)), type, width };
    const shuffled = lane && form.op === 'load' && this.loadByShuffles(form.storage, args, lane);
    if (shuffled) return shuffled;
    if (lane && (form.op === 'load' ? !isContiguous(args, lane) : args[0].type === 'index')) {
      const text = this.spell.vector(this.values(this.byLane(node, lane)));
      return this.declareOnce({ text, type, width });
    }
    if (form.op === 'load') return this.load(form.storage, args, width);
    const operands = args.map((arg) => this.value(arg));
    return this.declareOnce({ text: this.spell.operation(node, operands, width), type, width });
  }

  /** The node at each lane. What was kept comes from its vector, since memory may have changed. */
  private byLane(node: Expr, lane: Expr): Expr[] {
    const kept = nodesOf([node]).filter((it) => this.kept.has(it) && it.axes.includes(lane));
    return Array.from({ length: lane.extent }, (_, i) => {
      const atLane = substitution([[lane, constant(i, 'index')]]);
      for (const it of kept) {
        const vector = this.recall(it);
        if (vector)
          this.remember(atLane(it), { ...vector, text: this.spell.lane(vector, i), width: 1 });
      }
      return atLane(node);
    });
  }

  private nameOf(key: Storage | Expr): string {
    const name = this.notation.names.get(key);
    if (!name) throw new Error('A kernel uses an axis outside the loop or reduction that made it.');
    return name;
  }

  /** The offset of the first lane. */
  private offset(index: Expr): Offset {
    const { atoms, coefficients, constant } = termsOf(index);
    const terms = atoms.flatMap((atom, i) =>
      atom.form.op === 'lane' ? [] : { text: this.value(atom).text, coefficient: coefficients[i] },
    );
    return { terms, constant, lowest: boundsOf(index)[0] - constant };
  }

  private element(storage: Storage, offset: Expr): Element {
    return { pointer: this.nameOf(storage), type: storage.type, offset: this.offset(offset) };
  }

  private load(storage: Storage, [offset, guard]: readonly Expr[], width: number): Value {
    const [{ type }, { quads }] = [storage, this.notation];
    const place = this.placeInQuad(storage, offset);
    const element = this.element(storage, offset.sub(place ?? 0));
    const condition = guard.value === undefined ? this.value(guard).text : undefined;
    if (quads && place !== undefined) {
      const whole = quads.load(element, condition);
      const key = this.written.has(storage) ? `${whole.key} after ${this.changes}` : whole.key;
      const quad = this.recall(key) ?? this.remember(key, { text: whole.declare(), type, width });
      return { text: quads.part(quad.text, place), type, width };
    }
    const value = { text: this.spell.load(element, width), type, width };
    if (condition) {
      const zero = this.spell.splat(this.value(constant(0, type)), width);
      value.text = this.spell.either(condition, value, zero);
    }
    return this.written.has(storage) ? this.declare(value) : this.declareOnce(value);
  }

  private loadByShuffles(storage: Storage, [offset, guard]: readonly Expr[], lane: Expr) {
    const whole = (start: Expr) => this.load(storage, [start, guard], lane.extent);
    return guard.value ? shuffledLoad(storage, [offset, lane], whole, this.shuffle) : undefined;
  }

  private readonly shuffle: Shuffle = (first, second, lanes) =>
    this.declareOnce({ ...first, text: this.spell.shuffle(first, second, lanes) });

  /** Where an element lies among four aligned ones, if that is the same on every pass. */
  private placeInQuad(storage: Storage, offset: Expr): number | undefined {
    return this.notation.quads && storage.type === 'float32' ? offset.mod(4).value : undefined;
  }

  /** Stores the first of the writes, or all four as a quad, and returns how many. */
  private store(writes: readonly Write[]): number {
    const [{ storage, offset }] = writes;
    const spelt = (index: Expr) => this.spell.offset(this.offset(index));
    const follows = (write: Write, i: number) =>
      write.storage === storage && spelt(write.offset) === spelt(offset.add(i));
    if (writes.length < 4 || this.placeInQuad(storage, offset) !== 0 || !writes.every(follows)) {
      this.storeOne(writes[0]);
      return 1;
    }
    const values = writes.map((write) => this.value(write.value).text);
    this.notation.quads?.store(this.element(storage, offset), values);
    return 4;
  }

  private storeOne({ storage, offset, value }: Write): void {
    const lane = laneOf(offset, value);
    const result = this.value(value);
    if (!lane || strideAlong(offset, lane) === 1) {
      const width = lane?.extent ?? 1;
      return this.notation.store(
        this.element(storage, offset),
        this.spell.splat(result, width),
        width,
      );
    }
    if (strideAlong(offset, lane) === -1 && result.width > 1) {
      const last = this.element(storage, offset.sub(result.width - 1));
      return this.notation.store(last, reversed(result, this.shuffle).text, result.width);
    }
    this.byLane(offset, lane).forEach((place, i) => {
      const element = result.width === 1 ? result.text : this.spell.lane(result, i);
      this.notation.store(this.element(storage, place), element, 1);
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
      if (this.notation.names.has(over[0])) this.joinThreads(group);
      else this.reduceInLoop(over, group);
    }
  }

  private joinThreads(group: ReadonlyMap<Expr, Reduction>): void {
    const reductions = [...group.values()];
    const terms = this.values(reductions.map((parts) => parts.term));
    const nodes = [...group.keys()];
    this.notation
      .acrossThreads?.(reductions[0], terms)
      .forEach((text, i) => this.remember(nodes[i], { ...terms[i], text }));
  }

  private reduceInLoop(over: readonly Expr[], group: ReadonlyMap<Expr, Reduction>): void {
    // A reduction inside the loop that does not change with it, such as a softmax's peak, goes first.
    const inner = outerReductions([...group.values()].map((parts) => parts.term));
    this.values(inner.filter((it) => !it.axes.some((axis) => over.includes(axis))));
    const members = [...group].map(([node, parts]) => {
      const width = laneOf(node)?.extent ?? 1;
      const text = this.spell.splat(this.value(identityOf(parts)), width);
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
          const after = this.combine(parts, before, this.value(terms[i][round]));
          this.notation.assign(total.text, after.text);
        });
      }
    };
    this.loops(over, accumulate, members.length);
    for (const { node, total } of members) this.remember(node, total);
  }

  private joinLanes(parts: Reduction): Value {
    const [over] = parts.over;
    const term = this.value(parts.term);
    let value = this.declare({
      ...term,
      text: this.spell.splat(term, over.extent),
      width: over.extent,
    });
    while (value.width > 1) {
      const [low, high] = this.spell.halves(value).map((half) => this.declare(half));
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
