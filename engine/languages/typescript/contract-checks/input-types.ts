import type { SyntaxNode } from '../../../syntax/grammar';
import type { InputType, Maker, Place, Recipes } from '../../call-inputs';
import type { Modules } from './module-names';

/** Where a type is written, and what the type parameters around it stand for. */
export interface TypeScope {
  path: string;
  given: ReadonlyMap<string, InputType>;
  depth: number;
}

/** The driver knows these two texts, and notices when the code asks anything of them. */
const opaqueObject = 'Object.create(null)';
const callback = (answer: string) => `() => ${answer}`;

const deepest = 8;
const text: InputType = { kind: 'text' };
const number: InputType = { kind: 'real', form: 'number' };
const plainTypes: Record<string, InputType> = {
  ...{ string: text, number, boolean: { kind: 'boolean' }, bigint: { kind: 'integer', form: 'bigint' } },
  ...{
    any: { kind: 'any' },
    unknown: { kind: 'any' },
    PropertyKey: text,
    integer: { kind: 'integer', form: 'number' },
  },
  ...{
    null: { kind: 'null' },
    undefined: { kind: 'null', form: 'undefined' },
    void: { kind: 'null', form: 'undefined' },
  },
  ...{ object: { kind: 'mapping', form: 'object', key: text, value: number } },
};
const examples: Record<string, string[]> = {
  Date: ['new Date(2024, 0, 15)', 'new Date(2023, 11, 31)'],
  RegExp: ['/a/', '/a/g'],
  Error: ['new Error("example")'],
  URL: ['new URL("https://example.com/a")'],
  ArrayBuffer: ['new ArrayBuffer(2)', 'new ArrayBuffer(0)'],
  Buffer: ['Buffer.from("ab")', 'Buffer.alloc(0)'],
  AbortSignal: ['new AbortController().signal', 'AbortSignal.abort()'],
  symbol: ['Symbol("a")'],
};
const answers: Record<string, string> = { number: '1', string: '"a"', boolean: 'true' };

export const makerOf = (open: string, more: Partial<Maker> = {}): Maker => ({
  ...{ id: open, open, close: '', parameters: [], imports: [] },
  ...more,
});

/** Reads types as they are written in the project's files. A type that it cannot work out gets a stand-in. */
export class InputTypes {
  /** By the name of a `made` type. They are worked out when asked for, since types may be recursive. */
  readonly makers = new Map<string, () => Maker[]>();
  /** The classes that have been met, by the same names. */
  readonly classes = new Map<string, { path: string; name: string; scope: TypeScope }>();

  constructor(private readonly modules: Modules) {}

  static readonly standIns: Recipes = {
    makers: [callback('undefined'), opaqueObject].map((source) => makerOf(source, { standIn: true })),
    steps: [],
  };

  of(written: string, scope: TypeScope): InputType {
    return this.modules.read(`type Written = ${written};`, (root) => {
      const node = root.firstNamedChild?.childForFieldName('value');
      return node && !root.hasError ? this.typeOf(node, scope) : { kind: 'unknown' };
    });
  }

  /** A scope in which the type parameters that a declaration starts with take these types, or their constraints. */
  within(parameters: SyntaxNode | null | undefined, scope: TypeScope, types: InputType[] = []): TypeScope {
    const given = new Map(scope.given);
    for (const [at, each] of (parameters?.namedChildren ?? []).entries()) {
      const limit = (each.childForFieldName('constraint') ?? each.childForFieldName('value'))?.lastNamedChild;
      const name = each.childForFieldName('name')?.text ?? '';
      given.set(name, number);
      given.set(name, types[at] ?? (limit ? this.typeOf(limit, { ...scope, given }) : number));
    }
    return { ...scope, given };
  }

  private typeOf(node: SyntaxNode | null | undefined, outer: TypeScope): InputType {
    if (!node || outer.depth > deepest) return { kind: 'any' };
    const scope = { ...outer, depth: outer.depth + 1 };
    const inner = () => node.namedChildren.filter(({ type }) => type !== 'comment');
    switch (node.type) {
      case 'type_annotation':
      case 'parenthesized_type':
      case 'readonly_type':
      case 'optional_type':
        return this.typeOf(inner()[0], outer);
      case 'required_parameter':
      case 'optional_parameter':
        return this.typeOf(node.childForFieldName('type'), outer);
      case 'union_type': {
        const options = inner().map((each) => this.typeOf(each, outer));
        return { kind: 'union', options: options.flatMap((each) => (each.kind === 'union' ? each.options : each)) };
      }
      case 'literal_type':
        return plainTypes[node.text] ?? literalOf(node.text) ?? this.opaque(node.text);
      case 'array_type':
        return { kind: 'sequence', form: 'array', element: this.typeOf(inner()[0], scope) };
      case 'tuple_type': {
        const fixed = inner().filter(({ type }) => type !== 'rest_type');
        const parameters = fixed.map((each, at) => ({ name: `item${at}`, type: this.typeOf(each, scope) }));
        return this.made(`${scope.path}:${node.text}`, () => [makerOf('[', { close: ']', parameters })]);
      }
      case 'function_type': {
        const answer = answers[node.childForFieldName('return_type')?.text ?? ''] ?? 'undefined';
        return this.made(`${answer}:callback`, () => [makerOf(callback(answer), { standIn: true })]);
      }
      case 'object_type':
        return this.objectOf(`${scope.path}:${node.text}`, node, [], scope);
      case 'intersection_type':
        return this.joined(
          node.text,
          inner().map((each) => this.typeOf(each, scope)),
        );
      case 'generic_type': {
        const given = node.childForFieldName('type_arguments')?.namedChildren ?? [];
        return this.named(
          node.childForFieldName('name')?.text ?? '',
          given.map((each) => this.typeOf(each, scope)),
          scope,
        );
      }
      default:
        return this.named(node.text, [], scope);
    }
  }

  private named(name: string, given: InputType[], scope: TypeScope): InputType {
    const own = scope.given.get(name);
    const found = own ? undefined : this.modules.declarationOf(name, scope.path);
    const source = found && this.modules.namesOf(found.path).types.get(found.name);
    if (!found || !source) return own ?? this.standard(name, given) ?? this.opaque(name);
    const key = `${JSON.stringify(given)}${found.path}:${found.name}`;
    if (this.makers.has(key) || this.classes.has(key)) return { kind: 'made', name: key };
    return this.modules.read(source, (root): InputType => {
      const node = root.firstNamedChild;
      const outer = { path: found.path, given: new Map(), depth: scope.depth };
      const inner = this.within(node?.childForFieldName('type_parameters'), outer, given);
      const body = node?.childForFieldName('body');
      if (node?.type === 'type_alias_declaration') return this.typeOf(node.childForFieldName('value'), inner);
      if (node?.type === 'enum_declaration') {
        const members = body?.namedChildren.filter(({ type }) => type !== 'comment') ?? [];
        const sources = members.map((each) => `${found.name}.${each.childForFieldName('name')?.text ?? each.text}`);
        return this.made(key, () =>
          sources.map((each) => makerOf(each, { imports: [{ from: found.path, name: found.name }] })),
        );
      }
      if (node?.type !== 'interface_declaration' || !body) {
        this.classes.set(key, { ...found, scope: inner });
        return { kind: 'made', name: key };
      }
      // A field may be of this very type.
      this.makers.set(key, () => []);
      const bases = node.namedChildren.find(({ type }) => type === 'extends_type_clause')?.namedChildren ?? [];
      return this.objectOf(
        key,
        body,
        bases.map((each) => this.typeOf(each, inner)),
        inner,
      );
    });
  }

  private standard(name: string, [first, second]: InputType[]): InputType | undefined {
    const [element = { kind: 'any' } as const, value = number] = [first, second];
    const sources = examples[name];
    if (sources) return this.made(name, () => sources.map((each) => makerOf(each)));
    if (/^(Array|ReadonlyArray|Iterable|ArrayLike)$/.test(name)) return { kind: 'sequence', form: 'array', element };
    if (/^(Readonly)?Set$/.test(name)) return { kind: 'sequence', form: 'set', element, unique: true };
    if (/^(Readonly)?Map$/.test(name)) return { kind: 'mapping', form: 'map', key: element, value };
    if (/^((Ui|I)nt|Float)\d+Array$/.test(name))
      return { kind: 'sequence', form: name, element: { kind: 'integer', form: 'byte' } };
    if (name === 'Record' && /^(text|real|any)$/.test(element.kind))
      return { kind: 'mapping', form: 'object', key: element, value };
    if (/^(Readonly|NonNullable|Awaited)$/.test(name)) return first;
    if (/^[Ff]unction$/.test(name)) return this.made('callback', () => InputTypes.standIns.makers.slice(0, 1));
    if (/^(Partial|Required)$/.test(name) && first)
      return this.joined(`${name}${JSON.stringify(first)}`, [first], name === 'Partial');
    return plainTypes[name] ?? plainTypes[name.toLowerCase()];
  }

  private objectOf(key: string, body: SyntaxNode, bases: InputType[], scope: TypeScope): InputType {
    const members = body.namedChildren.filter(({ type }) => type !== 'comment');
    const index = members.find(({ type }) => type === 'index_signature');
    if (index?.childForFieldName('index_type') && members.length === 1) {
      return { kind: 'mapping', form: 'object', key: text, value: this.typeOf(index.childForFieldName('type'), scope) };
    }
    if (members.some(({ type }) => !/^(property|method)_signature$/.test(type))) return this.opaque(key);
    const parameters = members.map(
      (each): Place => ({
        name: each.childForFieldName('name')?.text ?? '',
        optional: each.children.some(({ type }) => type === '?'),
        type:
          each.type === 'method_signature'
            ? this.named('Function', [], scope)
            : this.typeOf(each.childForFieldName('type'), scope),
      }),
    );
    const own = this.made(bases.length > 0 ? `own ${key}` : key, () => [recordOf(key, parameters)]);
    return bases.length > 0 ? this.joined(key, [...bases, own]) : own;
  }

  /** A record with the fields of all the parts. A brand on a plain type is passed over. */
  private joined(key: string, parts: InputType[], optional?: boolean): InputType {
    const plain = parts.find(({ kind }) => kind === 'text' || kind === 'real');
    if (plain) return plain;
    return this.made(key, () => {
      const records = parts.map((part) =>
        part.kind === 'made' && part.name !== key ? this.makers.get(part.name)?.()[0] : undefined,
      );
      if (!records.every((each) => each?.record)) return InputTypes.standIns.makers.slice(1);
      const fields = new Map(records.flatMap((each) => each?.parameters ?? []).map((field) => [field.name, field]));
      return [
        recordOf(
          key,
          [...fields.values()].map((field) => ({ ...field, optional: optional ?? field.optional })),
        ),
      ];
    });
  }

  private opaque(name: string): InputType {
    return this.made(`stand-in:${name}`, () => InputTypes.standIns.makers.slice(1));
  }

  private made(name: string, makers: () => Maker[]): InputType {
    this.makers.set(name, makers);
    return { kind: 'made', name };
  }
}

const recordOf = (id: string, parameters: Place[]) => makerOf('{ ', { id, close: ' }', parameters, record: true });

export function literalOf(source: string): InputType | undefined {
  if (/^-?\d+(\.\d+)?$/.test(source)) return { kind: 'constant', value: Number(source) };
  if (source === 'true' || source === 'false') return { kind: 'constant', value: source === 'true' };
  const value = /^(["'])([^"'\\]*)\1$/.exec(source)?.[2];
  return value === undefined ? undefined : { kind: 'constant', value };
}
