import { isBuiltin } from 'node:module';
import type { ValuePlan } from '../../../../engine/languages/value-plans';
import {
  ancestorsOf,
  bare,
  endOf,
  type FunctionNode,
  isFunction,
  keyOf,
  type Node,
  parametersOf,
  parentOf,
  spanOf,
  startOf,
  unexported,
} from '../source/ast';
import { ownName } from '../source/names';
import { ownerOf, type Program } from '../source/program';
import { parameterName } from '../source/signatures';
import { anything, type ShapeReader, type Variant } from '../types/shapes';
import { isRealGlobal, moduleKey } from '../values/keys';
import { readExpression } from './expression-uses';
import { type Flow, joined, mark, mayBeNothing, need, note, Scope, unknown } from './flow';
import { environmentSlot, extend, type Site, type Slot, type Slots } from './slots';
import { readStatement } from './statement-uses';

const mostReadings = 3;
const anyList: Variant[] = [{ kind: 'list', of: anything }];
const textOrNothing: Variant[] = [{ kind: 'str' }, { kind: 'none' }];

/** Follows one program's values through its code, and notes in their slots what each use asks of them. */
export class Uses {
  readonly literals: ValuePlan[] = [];
  /** The members that the code which can run mentions. Methods of other names are not read. */
  readonly words = new Set<string>();
  /** By function: the slots of its parameters. */
  readonly parameters = new Map<FunctionNode, Slot[]>();
  /** By statement: the slots whose values flow into it. */
  readonly sources = new Map<number, Set<Slot>>();
  /** The operands of its bitwise operators. */
  readonly bitwise = new Set<Node>();
  scope = new Scope();
  private readonly top = this.scope;
  private touched = new Set<Slot>();
  returned: Flow[] = [];
  private isGuarded = false;
  private readonly readings = new Map<Node, number>();
  private readonly open = new Set<Node>();
  private readonly waiting: { node: Node; scope: Scope; name?: string }[] = [];

  constructor(
    readonly program: Program,
    readonly slots: Slots,
    private readonly shapes: ShapeReader,
    /** The keys of the target's arguments. */
    private readonly keys: string[],
  ) {}

  get isInFunction(): boolean {
    return this.open.size > 0;
  }

  readAll(): void {
    const { target, fragment } = this.program;
    this.block(fragment);
    if (target) this.call(target, this.top, []);
    // The methods that it calls on `this` have their own demands on the fields.
    const owner = ownerOf(target ?? fragment[0])?.split('.')[0];
    if (owner && !this.top.find(owner)) this.outerVariable(owner);
    for (let found = true; found; ) {
      const ready = this.waiting.filter(
        ({ node, name }) => !this.readings.has(node) && (!name || this.words.has(name)),
      );
      for (const { node, scope } of ready) if (isFunction(node) && !this.readings.has(node)) this.call(node, scope, []);
      found = ready.length > 0;
    }
  }

  read(node: Node | null | undefined): Flow {
    const flow = node ? readExpression(this, bare(node)) : unknown;
    for (const slot of flow.slots) this.touched.add(slot);
    return flow;
  }

  /** It is tested for truth. */
  judge(node: Node | null | undefined): Flow {
    const flow = this.read(node);
    mayBeNothing(flow);
    return flow;
  }

  variable(name: string, node: Node): Flow {
    const variable = this.scope.find(name) ?? this.outerVariable(name);
    this.words.add(name);
    for (const slot of variable.sources) this.touched.add(slot);
    if (variable.flow.path && variable.flow.slots.length === 1 && this.top.find(name) === variable)
      this.site(variable.flow, 'variable', name, node);
    else if (variable.flow.path === name) this.site(variable.flow, 'variable', name, node);
    return variable.flow;
  }

  site(flow: Flow, kind: Site['kind'], name: string, node: Node): void {
    const { source, number: program } = this.program;
    const span = spanOf(node);
    for (const { sites } of flow.slots) {
      if (
        sites.length > 40 ||
        sites.some((each) => each.program === program && JSON.stringify(each.span) === JSON.stringify(span))
      )
        continue;
      const text = source.text
        .slice(startOf(node), kind === 'variable' ? startOf(node) + name.length : endOf(node))
        .replace(/\s*\n\s*/g, ' ');
      sites.push({
        kind,
        name,
        span,
        program,
        text,
        discarded: kind === 'return' && (isDiscarded(node) || this.isHandedBack(node, sites)),
      });
    }
    if (kind === 'return' && this.isGuarded) note(flow, 'raises', 'Error');
  }

  /** `return send()` says no more than `send(); return`, in a handler or where the old version returned nothing. */
  private isHandedBack(node: Node, sites: Site[]): boolean {
    const { target, number } = this.program;
    const holder = ancestorsOf(node).find(({ type }) => type !== 'AwaitExpression');
    const isReturned =
      holder?.type === 'ReturnStatement' || (isFunction(holder) && holder.body.type !== 'BlockStatement');
    if (!target || !isReturned || ancestorsOf(node).find(isFunction) !== target) return false;
    const isHandler = parametersOf(target).some(
      (each, at) => at === 1 && /^(res|response|reply)$/.test(parameterName(each, at)),
    );
    const earlier = sites.filter(({ program }) => program < number);
    return isHandler || (earlier.length > 0 && earlier.every(({ discarded }) => discarded));
  }

  literal(plan: ValuePlan): Flow {
    if (plan.kind === 'str' ? plan.value.length < 60 : plan.kind === 'int' || plan.kind === 'float')
      extend(this.literals, [plan]);
    const type =
      plan.kind === 'str' || plan.kind === 'int' || plan.kind === 'float' || plan.kind === 'bool'
        ? plan.kind
        : undefined;
    return { slots: [], values: [plan], type };
  }

  member(owner: Flow, name: string): Flow {
    this.words.add(name.replace('#', ''));
    const part = owner.parts?.get(name);
    if (part) return part;
    if (owner.path === 'process.env') {
      const slot = this.slots.get(environmentSlot(name));
      slot.shape = () => textOrNothing;
      return { slots: [slot] };
    }
    const path = owner.path && `${owner.path}.${name}`;
    return { slots: owner.slots.length > 0 || !owner.type ? [this.slots.get(`.${name}`)] : [], path };
  }

  elementsOf(flow: Flow, position?: number): Flow {
    const part = flow.parts?.get(String(position));
    if (part) return part;
    const slots = flow.slots.filter(({ name }) => name.length < 40).map(({ name }) => this.slots.get(`${name}[]`));
    const own: Flow = { slots, type: flow.type === 'str' ? 'str' : undefined };
    return flow.elements ? joined(own, flow.elements) : own;
  }

  /** A function that is written here. It is read when it is called, or else at the end. */
  function(node: FunctionNode, isMember = false): Flow {
    const isSelected = this.program.fragment.some(
      (each) => startOf(each) <= startOf(node) && endOf(node) <= endOf(each),
    );
    const isInUse = this.open.size > 0 || isSelected;
    const name = isMember && !isInUse ? ownName(node)?.replace(/^.*[.#]/, '') : undefined;
    this.waiting.push({ node, scope: this.scope, name });
    return { slots: [], function: { node, scope: this.scope } };
  }

  /** Reads a function with these values for its parameters, and gives what it returns. */
  call(node: FunctionNode, scope: Scope, given: Flow[]): Flow {
    const count = this.readings.get(node) ?? 0;
    if (count >= mostReadings || this.open.has(node) || this.open.size > 8) return unknown;
    this.readings.set(node, count + 1);
    this.open.add(node);
    const before = { scope: this.scope, returned: this.returned };
    Object.assign(this, { scope: new Scope(scope), returned: [] });
    const isTarget = node === this.program.target;
    const own = parametersOf(node).map((parameter, at) => {
      const name = isTarget ? (this.keys[at] ?? '') : parameterName(parameter, at);
      const slot = this.slots.get(
        isTarget ? name : `${this.program.outline.functionNumbers.get(node)}:${this.program.number}:${name}`,
      );
      const flow: Flow = { slots: [slot], path: isTarget ? name : undefined };
      this.declare(slot, parameter);
      this.site(flow, 'variable', name, parameter);
      if (parameter.type === 'RestElement' && !slot.variants) slot.shape = () => anyList;
      const argument =
        parameter.type === 'RestElement' ? { slots: [], elements: joined(...given.slice(at)) } : given[at];
      this.bind(
        parameter,
        argument && !isTarget ? { ...argument, ...joined(flow, argument), values: argument.values } : flow,
        true,
      );
      return slot;
    });
    if (node.type !== 'ArrowFunctionExpression') {
      const key = isTarget ? this.keys[own.length] : undefined;
      if (key) this.slots.get(key).shape ??= () => anyList;
      this.scope.add(
        'arguments',
        key ? { slots: [this.slots.get(key)] } : { slots: [], type: 'list', elements: joined(...given) },
      );
    }
    this.parameters.set(node, own);
    this.block([node.body]);
    const result = joined(...this.returned);
    Object.assign(this, before);
    this.open.delete(node);
    return result;
  }

  /** Gives the names in a pattern their parts of a value. */
  bind(pattern: Node | null, flow: Flow, isNew: boolean): void {
    if (pattern?.type === 'Identifier') this.assign(pattern, flow, isNew);
    else if (pattern?.type === 'TSParameterProperty') this.bind(pattern.parameter, flow, isNew);
    else if (pattern?.type === 'RestElement') this.bind(pattern.argument, flow, isNew);
    else if (pattern?.type === 'AssignmentPattern') {
      const usual = this.read(pattern.right);
      mayBeNothing(flow);
      if (usual.type) note(flow, 'suggested', usual.type);
      this.bind(pattern.left, { ...flow, function: flow.function ?? usual.function }, isNew);
    } else if (pattern?.type === 'ArrayPattern') {
      need(flow, 'list');
      note(flow, 'lengths', pattern.elements.length);
      for (const [at, each] of pattern.elements.entries()) {
        const parts = each?.type === 'RestElement' ? flow : this.elementsOf(flow, at);
        this.bind(each, parts, isNew);
      }
    } else if (pattern?.type === 'ObjectPattern') {
      for (const each of pattern.properties) {
        const key = keyOf(each);
        if (each.type === 'RestElement') mark(flow, 'enumerated');
        else if (key === undefined) this.read(each.key);
        else if (key !== 'length') {
          need(flow, 'dict');
          note(flow, 'keys', key);
        }
        const part = key === undefined ? unknown : this.member(flow, key);
        if (key !== undefined && each.type === 'ObjectProperty') this.site(part, 'attribute', key, each.key);
        this.bind(each.type === 'RestElement' ? each : each.value, part, isNew);
      }
    } else if (pattern) {
      const place = this.read(pattern);
      if (flow.type) note(place, 'suggested', flow.type);
    }
  }

  private assign(id: Node & { name: string }, flow: Flow, isNew: boolean): void {
    if (isNew) {
      this.scope.add(id.name, flow, this.touched);
      return;
    }
    const variable = this.scope.find(id.name) ?? this.outerVariable(id.name);
    const statement = ancestorsOf(id).find(({ type }) => type.endsWith('Statement'));
    const holder = statement && parentOf(statement);
    const isCertain = holder?.type === 'Program' || isFunction(holder && parentOf(holder));
    // A value that changes is no constant to compare with.
    variable.flow = isCertain ? { ...flow, values: undefined } : { ...joined(variable.flow, flow), values: undefined };
    for (const slot of this.touched) variable.sources.add(slot);
  }

  private declare(slot: Slot, node: Node): void {
    const shape = this.shapes(node);
    const inner = node.type === 'TSParameterProperty' ? node.parameter : node;
    const isOptional = inner.type === 'AssignmentPattern' || ('optional' in inner && inner.optional === true);
    const variants = shape().filter(({ kind }) => !isOptional || kind !== 'none');
    const all = isOptional ? [...variants, { kind: 'none' as const }] : variants;
    // An argument that the old callers could leave out stays so, whatever the new signature says.
    const wasOptional = !isOptional && slot.traits.has('optional');
    const allowed = wasOptional ? [...all, { kind: 'none' as const }] : all;
    if (!this.parameters.has(parentOf(node) as FunctionNode)) slot.declare(() => allowed);
    if (isOptional) slot.traits.add('optional');
  }

  /** A name that no code read so far has declared: one of the file's own, an import, a global or a missing one. */
  private outerVariable(name: string) {
    const { units } = this.program;
    const [statements, imported, declaration] = [
      units.byName.get(name),
      units.imports.get(name),
      units.declarations.get(name),
    ];
    const module = imported && moduleKey(imported.from);
    const isPart = imported && !['*', 'default'].includes(imported.name);
    const slot = () => this.slots.get(isPart ? `.${imported.name}` : (module ?? name));
    const isStandard = imported ? !isPart && isBuiltin(imported.from) : !declaration && isRealGlobal(name);
    if (!statements && isStandard) return this.top.add(name, { slots: [], path: name });
    if (declaration && (!statements || units.reassigned.has(name))) slot().declare(this.shapes(declaration));
    const variable = this.top.add(name, {
      slots: statements && !units.reassigned.has(name) ? [] : [slot()],
      path: name,
    });
    if (!statements) return variable;
    const before = { scope: this.scope, touched: this.touched, isGuarded: this.isGuarded };
    const [flow, open] = [variable.flow, [...this.open]];
    Object.assign(this, { scope: this.top, isGuarded: false });
    this.open.clear();
    for (const statement of statements)
      if (!this.readings.has(statement) || isFunction(statement)) this.block([statement]);
    for (const statement of statements) if (!isFunction(statement)) this.readings.set(statement, 1);
    for (const each of open) this.open.add(each);
    Object.assign(this, before);
    const found = this.top.find(name) ?? variable;
    if (found.flow.type) note(flow, 'suggested', found.flow.type);
    found.flow = units.reassigned.has(name) ? flow : { ...found.flow, path: name };
    return found;
  }

  /** Reads a block whose errors are caught. */
  guarded(block: Node): void {
    const wasGuarded = this.isGuarded;
    this.isGuarded = true;
    this.block([block]);
    this.isGuarded = wasGuarded;
  }

  private block(nodes: Node[]): void {
    for (const node of nodes.map(unexported)) {
      if (node.type === 'FunctionDeclaration' && node.id) this.scope.add(node.id.name, this.function(node));
    }
    for (const node of nodes) this.statement(unexported(node));
  }

  private statement(node: Node): void {
    const number = this.program.outline.numbers.get(node);
    const outer = this.touched;
    this.touched = new Set();
    if (number !== undefined) this.sources.set(number, this.touched);
    this.block(readStatement(this, node).flatMap((each) => each ?? []));
    // What a called function looks at decides the statement that calls it.
    if (this.open.size > 1 && outer.size < 12)
      for (const slot of this.touched)
        if (node.type === 'ReturnStatement' || !/Statement|Declaration/.test(node.type)) outer.add(slot);
    this.touched = outer;
  }
}

function isDiscarded(node: Node): boolean {
  const parent = parentOf(node);
  if (parent?.type === 'ExpressionStatement' || (parent?.type === 'UnaryExpression' && parent.operator === 'void'))
    return true;
  if (parent?.type === 'SequenceExpression' && parent.expressions.at(-1) !== node) return true;
  const passesOn =
    (parent?.type === 'LogicalExpression' && parent.right === node) ||
    (parent?.type === 'ConditionalExpression' && parent.test !== node) ||
    /^(Await|Sequence)Expression$/.test(parent?.type ?? '');
  return parent !== undefined && passesOn && isDiscarded(parent);
}
