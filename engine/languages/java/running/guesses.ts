import type { SyntaxNode } from '../../../syntax/grammar';
import { field, isRead, nameOf } from '../syntax/pieces';
import { declaringTypes, type Variable, variableOf } from '../syntax/variables';
import { tokenFor, trace } from './insertions';

const stringMethods = [
  'length|charAt|substring|trim|strip|split|to(Lower|Upper)Case|(starts|ends)With|contains',
  String.raw`(lastI|i)ndexOf|replace\w*|equals\w*|is(Empty|Blank)|toCharArray|chars|matches|getBytes`,
  'compareTo|repeat',
].join('|');
const mapMethods = [
  'size|get|put|putAll|remove|contains(Key|Value)|getOrDefault|keySet|values|entrySet|isEmpty',
  String.raw`forEach|merge|compute\w*|putIfAbsent|clear`,
].join('|');
/** By the methods that each has. The first that has all the called ones is taken. */
const everydayTypes: [string, RegExp][] = [
  ['String', new RegExp(`^(${stringMethods})$`)],
  [
    'List<#>',
    /^(size|get|add|addAll|remove|set|contains|isEmpty|stream|forEach|sort|iterator|indexOf|clear|subList|removeIf)$/,
  ],
  ['Map<String, #>', new RegExp(`^(${mapMethods})$`)],
  ['BigDecimal', /^(add|subtract|multiply|divide|compareTo|setScale|negate|signum|abs|min|max)$/],
  ['StringBuilder', /^(append|insert|reverse|toString|length|setLength)$/],
  ['Optional<#>', /^(isPresent|isEmpty|get|orElse\w*|map|filter|ifPresent)$/],
];
const literalTypes: [RegExp, string][] = [
  [/floating/, 'double'],
  [/integer/, 'int'],
  [/^string/, 'String'],
  [/^character/, 'char'],
  [/^(true|false)$/, 'boolean'],
];
const boxed = (type: string) => /<(.*)>/.exec(tokenFor(type))?.[1] ?? type;

/** The types of what a pasted fragment uses and does not declare. A type that is none of Java's own is declared by its uses. */
export class Guesses {
  readonly declarations: string[] = [];
  private readonly classes = new Set<string>();
  private readonly variables: Variable[];

  constructor(private readonly root: SyntaxNode) {
    this.variables = root.descendantsOfType(declaringTypes).flatMap(variableOf);
  }

  isGuessed(type: string): boolean {
    return this.classes.has(type);
  }

  typeOfVariable(name: string): string {
    return this.typeOf(this.usesOf(name), name);
  }

  addFunction(name: string): void {
    const calls = this.root
      .descendantsOfType('method_invocation')
      .filter((each) => nameOf(each) === name && /^(this)?$/.test(field(each, 'object')?.text ?? ''));
    this.declarations.push(`static ${this.method(name, calls)}`);
  }

  addClass(name: string): void {
    const instances = this.variables.filter(({ type }) => type === name).flatMap((each) => this.usesOf(each.name));
    const elements = this.variables
      .filter(({ type }) => type.includes(`<${name}>`))
      .flatMap((each) => this.elementsOf(this.usesOf(each.name)));
    const referred = this.root
      .descendantsOfType('method_reference')
      .flatMap((each) => (each.firstChild?.text === name ? each.firstChild : []));
    this.declare(name, [...instances, ...elements, ...referred], this.usesOf(name));
  }

  private usesOf(name: string): SyntaxNode[] {
    return this.root
      .descendantsOfType('identifier')
      .filter(
        (each) =>
          each.text === name && (isRead(each) || /^(update|assignment)_expression$/.test(each.parent?.type ?? '')),
      );
  }

  /** The uses of what `get` gives, and of the parameters of the lambdas in a chain that starts at a collection. */
  private elementsOf(uses: SyntaxNode[]): SyntaxNode[] {
    return uses.flatMap((use) => {
      const found: SyntaxNode[] = [];
      for (let at = use; at.parent && field(at.parent, 'object')?.id === at.id; at = at.parent) {
        if (nameOf(at.parent) === 'get') return [at.parent];
        const lambda = field(at.parent, 'arguments')?.namedChildren.find(({ type }) => type === 'lambda_expression');
        if (lambda)
          found.push(
            ...this.usesOf(field(lambda, 'parameters')?.text ?? '').filter(
              ({ startIndex }) => lambda.startIndex < startIndex && startIndex < lambda.endIndex,
            ),
          );
        if (nameOf(at.parent).startsWith('map')) break;
      }
      return found;
    });
  }

  private typeOf(uses: SyntaxNode[], name: string): string {
    const members = membersUsed(uses);
    const expected = uses.map((each) => this.expectedAt(each)).find((each) => each && each !== 'void');
    if (members.length === 0)
      return (
        expected ?? (uses.length > 0 && uses.every((each) => this.expectedAt(each) === 'void') ? 'void' : 'String')
      );
    if (members.every(({ type, text }) => type === 'field_access' && text.endsWith('.length')))
      return expected ?? 'int[]';
    const known = everydayTypes.find(([, methods]) => members.every((each) => methods.test(nameOf(each))))?.[0];
    const isCollection = expected?.startsWith('List<');
    if (isCollection && expected) return expected;
    if (known) {
      const added = members.flatMap((each) =>
        /^(add|put)$/.test(nameOf(each)) ? (this.typeAt(field(each, 'arguments')?.lastNamedChild) ?? []) : [],
      );
      return known.replace('#', () =>
        boxed(added[0] ?? referredIn(uses) ?? this.typeOf(this.elementsOf(uses), `${name}Item`)),
      );
    }
    return this.declare(`${name.charAt(0).toUpperCase()}${name.slice(1)}$`, uses, [], name);
  }

  private declare(type: string, instances: SyntaxNode[], statics: SyntaxNode[], label = type): string {
    if (this.classes.has(type)) return type;
    this.classes.add(type);
    const members = [instances, statics].flatMap((uses, isStatic) => {
      const used = membersUsed(uses);
      const ownName = (each: SyntaxNode) => nameOf(each) || (each.lastChild?.text ?? '');
      return [...new Set(used.map(ownName))].map((name) => {
        const own = used.filter((each) => ownName(each) === name);
        const result = own[0]?.type === 'field_access' && this.typeOf(own, name);
        const member = result
          ? `${result} ${name} = ${trace}.invent("${label}.${name}", ${tokenFor(result)});`
          : this.method(name, own, `${label}.`);
        return `${isStatic ? 'static ' : ''}${member}`;
      });
    });
    const base = /(Exception|Error)$/.test(type) ? ' extends RuntimeException' : '';
    this.declarations.push(
      `static class ${type}${base} { ${type}() {} private ${type}(Object... given) {} ${members.join(' ')} }`,
    );
    return type;
  }

  private method(name: string, calls: SyntaxNode[], prefix = ''): string {
    const result = this.typeOf(calls, name);
    const answer = `${trace}.answer("${prefix}${name}", ${tokenFor(result)}, given)`;
    return `${result} ${name}(Object... given) { ${result === 'void' ? '' : 'return '}${answer}; }`;
  }

  private typeAt(node: SyntaxNode | null | undefined): string | undefined {
    const declared = this.variables.find(({ name, type }) => name === node?.text && type !== 'var')?.type;
    return declared ?? literalTypes.find(([pattern]) => pattern.test(node?.type ?? ''))?.[1];
  }

  /** The type that the code around a value calls for. */
  private expectedAt(node: SyntaxNode): string | undefined {
    const { parent } = node;
    if (!parent) return undefined;
    const is = (role: string) => field(parent, role)?.id === node.id;
    const operator = field(parent, 'operator')?.type ?? '';
    const other = this.typeAt(field(parent, is('left') ? 'right' : 'left'));
    if (parent.type === 'expression_statement') return 'void';
    if (is('condition'))
      return parent.type === 'switch_expression'
        ? this.typeAt(parent.descendantsOfType('switch_label')[0]?.firstNamedChild)
        : 'boolean';
    if (/^(&&|\|\||!)$/.test(operator)) return 'boolean';
    if (is('index') || parent.type === 'update_expression') return 'int';
    if (is('array')) return `${this.expectedAt(parent) ?? 'int'}[]`;
    if (is('value') && parent.type !== 'cast_expression') {
      const declared = variableOf(parent)[0]?.type.replace(/^var$/, '');
      return declared ? (parent.type === 'enhanced_for_statement' ? `List<${boxed(declared)}>` : declared) : undefined;
    }
    if (/^(parenthesized|ternary)_expression$/.test(parent.type)) return this.expectedAt(parent);
    if (parent.type === 'assignment_expression') return other ?? (operator === '=' ? undefined : 'int');
    if (!/^(binary|unary)_expression$/.test(parent.type)) return undefined;
    if (/^[=!]=$/.test(operator)) return other ?? (parent.text.includes('null') ? undefined : 'int');
    if (operator === '+' && (other === 'String' || parent.text.includes('"'))) return undefined;
    const outer = /^[<>]/.test(operator) ? undefined : this.expectedAt(parent);
    return other === 'double' || outer === 'double' ? 'double' : (other ?? 'int');
  }
}

/** The class of a method reference in the first call of a chain that takes one, such as `Order` in `map(Order::total)`. */
function referredIn(uses: SyntaxNode[]): string | undefined {
  for (let at = uses[0]; at?.parent && field(at.parent, 'object')?.id === at.id; at = at.parent) {
    const [reference] = field(at.parent, 'arguments')?.descendantsOfType('method_reference') ?? [];
    if (reference) return /^(?!Objects|Math)\p{Lu}\w*$/u.exec(reference.firstChild?.text ?? '')?.[0];
  }
  return undefined;
}

const membersUsed = (uses: SyntaxNode[]): SyntaxNode[] =>
  uses.flatMap(({ parent, id }) =>
    parent && (field(parent, 'object')?.id === id || parent.type === 'method_reference') ? parent : [],
  );
