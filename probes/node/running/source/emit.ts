import type * as t from '@babel/types';
import {
  ancestorsOf,
  childrenOf,
  declaredBy,
  endOf,
  type FunctionNode,
  isErased,
  isField,
  isFunction,
  isMember,
  keyOf,
  type Node,
  parentOf,
  startOf,
  unexported,
} from './ast';
import { decorating } from './decorators';
import { ownName } from './names';
import { isLoop, type Outliner } from './outline';

const comparisons = new Set(['<', '<=', '>', '>=', '==', '===', '!=', '!==']);
const parsers = /^(parse|safeParse)(Async)?$/;
const quoted = JSON.stringify;

/** Writes code out again with calls to `$iq`, the `Hooks` of a run. Types are left in, for a later step to remove. */
export class Emitter {
  /** By statement: the name under which its value is shown. */
  readonly labels = new Map<number, string>();
  /** The nodes that are written with nothing around them, so that `super` and `break` may lead nowhere. */
  private roots: Node[] = [];

  constructor(
    private readonly text: string,
    private readonly outline: Outliner,
    /** The parts of conditions that are to tell how they came out. */
    private readonly parts: ReadonlyMap<Node, number>,
    /** With its decorators. */
    private readonly whole: string,
  ) {}

  /** The body of a function that runs these statements, or gives this expression's value. */
  body(nodes: Node[]): string {
    this.roots = nodes;
    return this.list(nodes);
  }

  private list(nodes: Node[]): string {
    const hoisted = nodes.map(unexported).flatMap((node) => {
      const number = this.outline.functionNumbers.get(node);
      return node.type === 'FunctionDeclaration' && node.id ? [`$iq.made(${number}, ${node.id.name});`] : [];
    });
    return [...hoisted, ...nodes.map((node) => this.statement(node))].join('\n');
  }

  private statement(outer: Node, label = ''): string {
    const node = unexported(outer);
    if (node.type === 'LabeledStatement') return this.statement(node.body, `${label}${node.label.name}: `);
    if (node.type === 'BlockStatement') return label + this.emit(node);
    const n = this.outline.numbers.get(node);
    if (n === undefined) return '';
    const [start, done] = [`$iq.start(${n});`, `$iq.done(${n});`];
    const block = (body: Node, first = '') => `{${first}${this.statement(body)}\n}`;
    const header = (test: Node) => `$iq.done(${n}, (${this.emit(test)}))`;
    if (isLoop(node)) {
      const body = block(node.body, `$iq.turn(${n});`);
      return `${start}${label}${this.copy(node, (child) => (child === node.body ? body : undefined))};${done}`;
    }
    switch (node.type) {
      case 'IfStatement': {
        const otherwise = node.alternate ? ` else ${block(node.alternate)}` : '';
        return `${start}${label}if (${header(node.test)}) ${block(node.consequent)}${otherwise}`;
      }
      case 'SwitchStatement': {
        const cases = node.cases.map(
          ({ test, consequent }) => `${test ? `case (${this.emit(test)})` : 'default'}: ${this.list(consequent)}`,
        );
        return `${start}${label}switch (${header(node.discriminant)}) {${cases.join('\n')}\n}`;
      }
      case 'TryStatement':
        return `${done}${label}${this.copy(node)}`;
      case 'ReturnStatement': {
        this.labels.set(n, 'return');
        const hook = this.isLoose(node, isFunction) ? 'leave' : 'value';
        return `${start}return $iq.${hook}(${n}, (${node.argument ? this.emit(node.argument) : 'void 0'}));`;
      }
      case 'ThrowStatement':
        return `${start}throw $iq.thrown(${n}, (${this.emit(node.argument)}));`;
      case 'BreakStatement':
      case 'ContinueStatement': {
        const isEnd = (each: Node) =>
          node.label
            ? each.type === 'LabeledStatement' && each.label.name === node.label.name
            : isLoop(each) || (node.type === 'BreakStatement' && each.type === 'SwitchStatement');
        return `${done}${this.isLoose(node, isEnd) ? 'return' : this.copy(node)};`;
      }
      case 'VariableDeclaration': {
        const names = declaredBy(node);
        if (node.declarations.some(({ init }) => init)) this.labels.set(n, names.join(', '));
        return `${start}${this.copy(node)};$iq.value(${n}, ${names.length === 1 ? names[0] : `[${names.join()}]`});`;
      }
      case 'ExpressionStatement': {
        const { expression: value } = node;
        // The fields that a constructor's parameters declare are set straight after this call.
        if (value.type === 'CallExpression' && value.callee.type === 'Super')
          return `${start}${this.emit(value)};${done}`;
        const isAssignment = value.type === 'AssignmentExpression';
        this.labels.set(n, isAssignment ? this.text.slice(startOf(value.left), endOf(value.left)) : '');
        return `${start}$iq.value(${n}, (${this.emit(value)}));`;
      }
      case 'TSModuleDeclaration':
        return `${start}${this.namespace(node)}${done}`;
      case 'TSExportAssignment':
        return `${start}$iq.value(${n}, (${this.emit(node.expression)}));`;
      case 'FunctionDeclaration':
        return node.id ? this.copy(node) : `$iq.made(${this.outline.functionNumbers.get(node)}, ${this.copy(node)});`;
      case 'ClassDeclaration': {
        // A decorator may stand before `export`, which then lies inside the class's own text.
        const text = this.copy(node).replace(/^(\s|\/\/.*|\/\*[\s\S]*?\*\/)*export\s+(default\s+)?/, '');
        const decorators = decorating(node, '$iq.decorate', (each) => this.whole.slice(startOf(each), endOf(each)));
        return `${start}${node.id ? text : `(${text})`};${decorators}${done}`;
      }
      default:
        if (/^(Import|Export|TSImport|Debugger)/.test(node.type)) return done;
        if (/(Statement|Declaration)$/.test(node.type)) return `${start}${this.copy(node)};${done}`;
        this.labels.set(n, '');
        return `${start}$iq.value(${n}, (${this.emit(node)}));`;
    }
  }

  private emit(node: Node): string {
    const part = this.parts.get(node);
    return part === undefined ? this.rewrite(node) : `($iq.decides(${part}, (${this.rewrite(node)})))`;
  }

  private rewrite(node: Node): string {
    switch (node.type) {
      case 'BlockStatement':
        return `{${node.directives.map((each) => `${this.copy(each)};`).join('')}${this.list(node.body)}\n}`;
      case 'StaticBlock':
        return `static {${this.list(node.body)}\n}`;
      case 'ArrowFunctionExpression':
      case 'FunctionExpression': {
        const name = parentOf(node)?.type === 'AssignmentExpression' ? '' : (ownName(node) ?? '');
        return `($iq.made(${this.outline.functionNumbers.get(node)}, ${this.function(node)}, ${quoted(name)}))`;
      }
      case 'ObjectExpression': {
        const methods = this.methodsOf(node.properties);
        return methods ? `($iq.methods(${this.copy(node)}, [${methods}]))` : this.copy(node);
      }
      case 'ObjectProperty':
        return node.shorthand ? this.emit(node.value) : this.copy(node);
      case 'ClassBody':
        return this.classBody(node);
      case 'Decorator':
        return '';
      case 'PrivateName':
        return `$iq.hidden(${quoted(`#${node.id.name}`)})`;
      case 'Super':
        return this.isLoose(node, (each) => each.type === 'ClassBody' || each.type === 'ObjectMethod')
          ? '$iq.parent()'
          : 'super';
      case 'MetaProperty':
        return node.meta.name === 'import' ? '$iq.meta' : 'new.target';
      case 'Import':
        return '$iq.load';
      case 'UnaryExpression':
        if (node.operator !== 'typeof') return this.copy(node);
        if (node.argument.type === 'Identifier') return `($iq.typeOfName(() => ${node.argument.name}))`;
        return `($iq.typeOf((${this.emit(node.argument)})))`;
      case 'CatchClause': {
        const note = node.param?.type === 'Identifier' ? `$iq.caught(${node.param.name});` : '';
        return this.copy(node, (child) => (child === node.body ? `{${note}${this.emit(child)}}` : undefined));
      }
      case 'BinaryExpression':
        if (!comparisons.has(node.operator)) return this.copy(node);
        return `($iq.compare((${this.emit(node.left)}), ${quoted(node.operator)}, (${this.emit(node.right)})))`;
      case 'AwaitExpression':
        return `($iq.resumed(${this.statementAround(node)}, ${this.copy(node)}))`;
      case 'CallExpression':
      case 'OptionalCallExpression': {
        const parser = isMember(node.callee) && parsers.test(keyOf(node.callee) ?? '') && node.callee.object;
        if (parser && parser.type !== 'Super')
          return this.copy(node, (child) =>
            child === node.callee
              ? this.copy(child, (part) => (part === parser ? `($iq.parser(${this.emit(part)}))` : undefined))
              : undefined,
          );
        // A name that `with` resolves would otherwise be called with the scope as its `this`.
        const name = node.callee.type === 'Identifier' && node.callee.name !== 'eval' ? node.callee.name : undefined;
        return this.copy(node, (child) => (name && child === node.callee ? `(0, ${name})` : undefined));
      }
      default:
        if (!isMember(node) || node.property.type !== 'PrivateName') return this.copy(node);
        return this.copy(node, (child) => (child === node.property ? '\0' : undefined)).replace(
          /(\?)?\.\s*\0$/,
          (_, optional) => `${optional ? '?.' : ''}[${this.emit(node.property)}]`,
        );
    }
  }

  private function(node: FunctionNode): string {
    const n = this.outline.numbers.get(node.body);
    if (n === undefined) return this.copy(node);
    this.labels.set(n, 'return');
    const value = `($iq.start(${n}), $iq.value(${n}, (${this.emit(node.body)})))`;
    return this.copy(node, (child) => (child === node.body ? value : undefined));
  }

  /** Private names become symbols, so that an invented instance can have them. A first block announces the members. */
  private classBody({ body }: t.ClassBody): string {
    const members = body.map((member) => {
      const key = 'key' in member && member.key.type === 'PrivateName' ? member.key : undefined;
      const text = key
        ? this.copy(member, (child) => (child === key ? `[${this.emit(key)}]` : undefined))
        : this.emit(member);
      return member.type === 'ClassAccessorProperty' ? text.replace(/\baccessor\s/, '') : text;
    });
    const fields = body.flatMap((member) => {
      if (!isField(member) || member.static || !member.value || !keyOf(member)) return [];
      const number = this.outline.functionNumbers.get(member.value) ?? -1;
      return [`[${quoted(keyOf(member))}, ${number}, function () { return (${this.emit(member.value)}); }]`];
    });
    return `{static { $iq.members(this, [${this.methodsOf(body)}], [${fields.join()}]); }\n${members.join(';\n')}\n}`;
  }

  private methodsOf(members: Node[]): string {
    const methods = members.flatMap((member) => {
      const value =
        member.type === 'ObjectProperty' && member.value.type === 'FunctionExpression' ? member.value : member;
      if (!isFunction(value)) return [];
      const key = 'key' in member && 'computed' in member && member.computed ? member.key : undefined;
      const isPlain = !key || /^Symbol\.\w+$|^\w+$/.test(this.text.slice(startOf(key), endOf(key)));
      const name = key && isPlain ? this.emit(key) : quoted(keyOf(member) ?? '');
      return [`[${this.outline.functionNumbers.get(value)}, ${name}]`];
    });
    return methods.join();
  }

  private namespace(node: t.TSModuleDeclaration): string {
    const inner = node.body?.type === 'TSModuleBlock' ? node.body.body : [];
    const exported = inner.filter((each) => each !== unexported(each)).flatMap(declaredBy);
    const value = `(() => {${this.list(inner)}\nreturn {${[...new Set(exported)].join()}};})()`;
    return isErased(node) || node.id.type !== 'Identifier' ? '' : `var ${node.id.name} = ${value};`;
  }

  /** Whether the construct that this node refers to lies outside what is being written. */
  private isLoose(node: Node, isOwner: (each: Node) => boolean): boolean {
    const chain = [node, ...ancestorsOf(node)];
    const root = chain.findIndex((each) => this.roots.includes(each));
    return !chain.slice(0, root + 1).some(isOwner);
  }

  private statementAround(node: Node): number {
    const { numbers } = this.outline;
    return numbers.get([node, ...ancestorsOf(node)].find((each) => numbers.has(each)) ?? node) ?? -1;
  }

  /** The node's own text, with its children written anew. */
  private copy(node: Node, replace?: (child: Node) => string | undefined): string {
    let [text, at] = ['', startOf(node)];
    for (const child of childrenOf(node)) {
      if (startOf(child) < at) continue;
      text += this.text.slice(at, startOf(child)) + (replace?.(child) ?? this.emit(child));
      at = endOf(child);
    }
    return text + this.text.slice(at, endOf(node));
  }
}
