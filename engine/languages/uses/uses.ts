import type { PlainType, ValuePlan } from '../value-plans';
import { type Flow, joined, note, Scope, suggest, unknown, type Variable } from './flow';
import { has, type Piece } from './sketch';
import { extend, resultName, type Site, type SlotTable, type UsedSlot } from './slots';

/** One version of the code to read. */
export interface Code {
  number: number;
  fragment: Piece[];
  target?: Piece;
  /** Names of the file whose statements are read even if nothing mentions them. */
  needed: string[];
  /** What a name means that no code read so far has declared. */
  outer(name: string): Outer;
  /** Hears of each parameter that is read, and of each outer name's slot, so that it can declare their types. */
  declare?(subject: Piece | string, slot: UsedSlot): void;
}

export interface Outer {
  /** Where it is invented, if it may be. */
  slot?: string;
  /** Those that give it a value. */
  statements?: Piece[];
  /** Functions assign it, so its first value says little. */
  isVariable?: boolean;
}

/** A call, with its arguments read. */
export interface Call {
  piece: Piece;
  /** The callee's dotted name, or else empty. */
  name: string;
  owner?: Flow;
  method?: string;
  given: Flow[];
  keywords: Map<string, Flow>;
}

/** What one language's operators and library mean. All else is the same in every language. */
export interface Dialect {
  /** Whether the places of a sequence that is taken apart may hold different types. */
  hasTuples: boolean;
  /** Whether it is an error to read an entry that a collection lacks. */
  isStrictOnEntries: boolean;
  /** The code tests a value's truth, or has a default for it. */
  mayBeMissing(flow: Flow, usual?: Flow): void;
  /** Which of the errors that are caught around it a missing value of this kind can raise. */
  raisedBy(kind: Site['kind'], caught: string[]): string[];
  member(uses: Uses, piece: Piece, owner: Flow): Flow;
  /** An entry under a key that the code spells out. */
  entry(uses: Uses, piece: Piece, owner: Flow, key: string): Flow;
  operator(uses: Uses, piece: Piece): Flow;
  call(uses: Uses, call: Call): Flow;
}

const mostReadings = 3;
const mostSites = 200;
const longestName = 80;

/** Follows one program's values through its variables and functions, and notes in their slots what each use asks. */
export class Uses {
  readonly literals: ValuePlan[] = [];
  /** The names and members that the code which can run mentions. Methods of other names are not read. */
  readonly words = new Set<string>();
  /** By function: the slots of its parameters. */
  readonly parameters = new Map<Piece, UsedSlot[]>();
  /** By statement: the slots whose values flow into it. */
  readonly sources = new Map<number, Set<UsedSlot>>();
  /** The functions that any call of a member may mean. */
  readonly methods = new Map<string, Flow['function']>();
  /** The keys that it takes for granted, and those that it can do without. */
  readonly assumedKeys = new Set<string>();
  readonly optionalKeys = new Set<string>();
  /** Its bitwise operators. */
  readonly bitwise = new Set<Piece>();
  scope = new Scope();
  returned: Flow[] = [];
  caught: string[] = [];
  isConditional = false;
  private readonly top = this.scope;
  private touched = new Set<UsedSlot>();
  private open = new Set<Piece>();
  private readonly readings = new Map<Piece, number>();
  private readonly sited = new Map<Piece, Set<UsedSlot>>();
  private readonly waiting: { piece: Piece; scope: Scope; name?: string }[] = [];

  constructor(
    readonly code: Code,
    readonly slots: SlotTable,
    readonly dialect: Dialect,
    private readonly rules: { read(uses: Uses, piece: Piece): Flow; bind(uses: Uses, to: Piece, flow: Flow): void },
  ) {}

  readAll(): void {
    const { target, fragment, needed } = this.code;
    this.block(fragment);
    for (const name of needed) this.lookUp(name);
    if (target) this.call({ piece: target, scope: this.top }, []);
    for (let found = true; found; ) {
      const ready = this.waiting.filter(
        ({ piece, name }) => !this.readings.has(piece) && (!name || this.words.has(name)),
      );
      for (const each of ready) if (!this.readings.has(each.piece)) this.call(each, []);
      found = ready.length > 0;
    }
  }

  read(piece: Piece | undefined): Flow {
    const flow = piece ? this.rules.read(this, piece) : unknown;
    for (const slot of flow.slots) this.touched.add(slot);
    if (piece) this.annotate(flow, piece);
    return flow;
  }

  /** Reads with other surroundings, such as a scope of its own. */
  within<T>(changes: Partial<Pick<Uses, 'scope' | 'caught' | 'isConditional' | 'returned'>>, work: () => T): T {
    const { scope, caught, isConditional, returned } = this;
    Object.assign(this, changes);
    const result = work();
    Object.assign(this, { scope, caught, isConditional, returned });
    return result;
  }

  block(pieces: Piece[]): void {
    for (const { parts } of pieces) for (const each of parts) if (has(each, 'hoisted')) this.read(each);
    for (const piece of pieces) this.read(piece);
  }

  statement({ number, parts }: Piece): void {
    const outer = this.touched;
    this.touched = new Set();
    if (number !== undefined) this.sources.set(number, this.touched);
    for (const part of parts) if (!has(part, 'hoisted')) this.read(part);
    // What a called function looks at decides the statement that calls it.
    if (this.open.size > (this.code.target ? 1 : 0) && outer.size < 12 && parts.some(({ is }) => is === 'return'))
      for (const slot of this.touched) outer.add(slot);
    this.touched = outer;
  }

  lookUp(name: string): Variable {
    return this.scope.find(name) ?? this.outerVariable(name);
  }

  variable(piece: Piece): Flow {
    const { name = '' } = piece;
    const variable = this.lookUp(name);
    const { flow } = variable;
    this.words.add(name);
    for (const slot of variable.sources) this.touched.add(slot);
    const isOuter = flow.path && flow.slots.length === 1 && this.top.find(name) === variable;
    this.site(isOuter ? flow : { slots: flow.slots.filter((slot) => slot.name === name) }, 'variable', name, piece);
    return has(piece, 'global') && !flow.path ? { ...flow, path: name } : flow;
  }

  /** With `isNew`, it is declared in the present scope. */
  assign(name: string, flow: Flow, isNew: boolean): void {
    if (isNew) {
      this.scope.add(name, flow, this.touched);
      return;
    }
    const variable = this.lookUp(name);
    variable.flow = this.isConditional ? { ...joined(flow, variable.flow), values: flow.values } : flow;
    variable.sources = new Set([...(this.isConditional ? variable.sources : []), ...this.touched]);
  }

  site(flow: Flow, kind: Site['kind'], name: string, piece: Piece): void {
    const { span } = piece;
    const program = this.code.number;
    const known = this.sited.get(piece) ?? new Set();
    this.sited.set(piece, known);
    for (const slot of flow.slots) {
      if (!span || known.has(slot) || slot.sites.length >= mostSites) continue;
      known.add(slot);
      // `return send()` says no more than `send(); return`, where the old version returned nothing.
      const earlier = has(piece, 'handed-back') ? slot.sites.filter((each) => each.program < program) : [];
      const discarded = has(piece, 'discarded') || (earlier.length > 0 && earlier.every((each) => each.discarded));
      slot.sites.push({ kind, name, span, program, discarded });
    }
    note(flow, 'raises', ...this.dialect.raisedBy(kind, this.caught));
  }

  literal(plan: ValuePlan): Flow {
    if (plan.kind === 'str' ? plan.value.length < 60 : plan.kind === 'int' || plan.kind === 'float')
      extend(this.literals, [plan]);
    const type: PlainType | undefined = 'value' in plan ? plan.kind : undefined;
    return { slots: [], values: [plan], type };
  }

  /** The slots that lie one step further, such as `[]` or `<key>`. */
  beyond({ slots }: Flow, suffix: string): Flow {
    return { slots: slots.flatMap(({ name }) => (name.length < longestName ? this.slots.get(name + suffix) : [])) };
  }

  resultOf({ slots }: Flow): Flow {
    const names = new Set(slots.flatMap(({ name }) => (name.length < longestName ? resultName(name) : [])));
    return { slots: [...names].map((name) => this.slots.get(name)) };
  }

  member(owner: Flow, name: string): Flow {
    this.words.add(name.replace('#', ''));
    const path = owner.path && `${owner.path}.${name}`;
    return { slots: owner.slots.length > 0 || !owner.type ? [this.slots.get(`.${name}`)] : [], path };
  }

  elementsOf(flow: Flow, position?: number): Flow {
    const part = flow.parts?.get(String(position));
    if (part) return part;
    const suffix = position !== undefined && this.dialect.hasTuples ? `[${position}]` : '[]';
    const own: Flow = { ...this.beyond(flow, suffix), type: flow.type === 'str' ? 'str' : undefined };
    if (!flow.elements) return own;
    return own.slots.length > 0 ? { ...joined(own, flow.elements), parts: flow.elements.parts } : flow.elements;
  }

  /** A function that is written here. It is read when it is called, or else at the end. */
  function(piece: Piece): Flow {
    const made = { piece, scope: this.scope };
    const isLinked = has(piece, 'called-by-name');
    if (isLinked && piece.name) this.methods.set(piece.name, made);
    this.waiting.push({ ...made, name: isLinked || this.open.size > 0 ? undefined : piece.name });
    return { slots: piece.form ? [this.slots.get(piece.form)] : [], function: made };
  }

  /** Reads a function with these values for its parameters, and gives what it returns. */
  call({ piece, scope }: NonNullable<Flow['function']>, given: Flow[], keywords?: Map<string, Flow>): Flow {
    const count = this.readings.get(piece) ?? 0;
    if (count >= mostReadings || this.open.has(piece) || this.open.size > 8) return unknown;
    this.readings.set(piece, count + 1);
    this.open.add(piece);
    const flows = has(piece, 'method') ? [unknown, ...given] : given;
    const result = this.within({ scope: new Scope(scope), returned: [], isConditional: false }, () => {
      for (const name of piece.names ?? []) this.scope.add(name, unknown);
      const parameters = piece.parts.filter(({ is }) => is === 'parameter');
      const slots = parameters.map((each, at) => {
        const gathered = has(each, 'rest') ? { slots: [], elements: joined(...flows.slice(at)) } : undefined;
        const argument = gathered ?? keywords?.get(each.form ?? '') ?? flows[at];
        return this.parameter(each, has(piece, 'target') ? undefined : argument);
      });
      this.parameters.set(piece, slots);
      this.block(piece.parts.slice(parameters.length));
      return joined(...this.returned);
    });
    this.open.delete(piece);
    return result;
  }

  private parameter(piece: Piece, argument: Flow | undefined): UsedSlot {
    const { name = '', form = name, parts } = piece;
    const slot = this.slots.get(name);
    const own: Flow = { slots: [slot], path: has(piece, 'input') ? name : undefined };
    this.code.declare?.(piece, slot);
    this.annotate(own, piece);
    this.site(own, 'variable', form, piece);
    const flow = argument ? { ...argument, ...joined(own, argument), values: argument.values } : own;
    // A parameter owes nothing to what the calling statement has looked at so far.
    const { touched } = this;
    this.touched = new Set(argument?.slots);
    for (const each of parts) this.rules.bind(this, each, flow);
    this.touched = touched;
    return slot;
  }

  private annotate(flow: Flow, { declared = [] }: Piece): void {
    for (const { suffix, type, value, length } of declared) {
      const part = this.beyond(flow, suffix);
      if (length !== undefined) note(part, 'lengths', length);
      else if (type) note(part, 'declared', { type });
      else if (value) note(part, 'declared', { value });
    }
  }

  /** One of the file's own names, an import, a global or a missing one. */
  private outerVariable(name: string): Variable {
    const { slot, statements, isVariable } = this.code.outer(name);
    const flow: Flow = { slots: slot === undefined ? [] : [this.slots.get(slot)], path: name };
    for (const each of flow.slots) this.code.declare?.(name, each);
    const variable = this.top.add(name, flow);
    if (!statements) return variable;
    const { touched, open } = this;
    [this.touched, this.open] = [new Set(), new Set()];
    const unread = statements.filter((each) => !this.readings.has(each));
    for (const each of unread) this.readings.set(each, 1);
    this.within({ scope: this.top, caught: [], isConditional: false }, () => this.block(unread));
    Object.assign(this, { touched, open });
    const found = this.top.find(name) ?? variable;
    suggest(flow, found.flow.type);
    const slots = [...new Set([...flow.slots, ...found.flow.slots])];
    found.flow = isVariable ? flow : { ...found.flow, slots, path: name };
    return found;
  }
}
