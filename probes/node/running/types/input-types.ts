import type { InputType, Maker, Place } from '../../../../engine/languages/call-inputs';
import type { MadeType, Signature, SignatureQuestion, TypeQuestion } from '../../../../engine/languages/declared-types';
import { callbackGiving, makerOf, opaqueObject } from '../../../../engine/languages/typescript/contract-checks/makers';
import type { Resolver } from '../../../../engine/languages/typescript/resolver';
import {
  ancestorsOf,
  type FunctionNode,
  isClass,
  isFunction,
  lineOf,
  type Node,
  parametersOf,
  walk,
} from '../source/ast';
import { ownName } from '../source/names';
import { parseSource } from '../source/parse';
import { isName } from '../values/keys';
import {
  type Given,
  type ObjectVariant,
  type Origin,
  type Shape,
  type ShapeReader,
  typedArrays,
  typeParametersOf,
  type Variant,
} from './shapes';

const deepest = 6;
const mostRequiredFields = 30;
const number: InputType = { kind: 'real', form: 'number' };
const numbers: Shape = () => [{ kind: 'number' }];
const answers: Partial<Record<Variant['kind'], string>> = { number: '1', str: '"a"', bool: 'true' };
const examples: Record<string, string[]> = {
  Date: ['new Date(2024, 0, 15)', 'new Date(2023, 11, 31)'],
  RegExp: ['/a/', '/a/g'],
  URL: ['new URL("https://example.com/a")'],
  Request: ['new Request("https://example.com/a")'],
  ArrayBuffer: ['new ArrayBuffer(2)', 'new ArrayBuffer(0)'],
  Buffer: ['Buffer.from("ab")', 'Buffer.alloc(0)'],
  AbortSignal: ['new AbortController().signal', 'AbortSignal.abort()'],
  Symbol: ['Symbol("a")'],
};

/** Turns declared types into the inputs of checked calls, which are written out as source. */
export class InputTypes {
  /** The parts of a `made` type are worked out when it is asked for, since types may be recursive. */
  private readonly made = new Map<string, { describe: () => MadeType; given?: Shape[] }>();
  private readonly names = new Map<unknown, string>();
  private label = '';

  constructor(
    private readonly shapes: ShapeReader,
    private readonly resolver: Resolver,
  ) {}

  answer(question: TypeQuestion): Signature | MadeType {
    this.label = question.label;
    if (!('made' in question)) return this.signatureOf(question);
    return this.made.get(question.made)?.describe() ?? { kind: 'makers', makers: [] };
  }

  private signatureOf({ path, name, startLine, endLine, of = '' }: SignatureQuestion): Signature {
    const source = parseSource(path, this.resolver.read(path));
    const inRange: Node[] = [];
    walk(source.tree, (node) => {
      const isCallable = isFunction(node) || /^TSDeclare(Function|Method)$/.test(node.type);
      if (isCallable && startLine <= lineOf(node) && lineOf(node) <= endLine) inRange.push(node);
    });
    const node = inRange.find((each) => ownName(each) === name) ?? inRange[0];
    if (!node) return { parameters: [] };
    const owner = ancestorsOf(node).find(isClass);
    // A static factory has type parameters of its own, by custom with the names of its class's.
    const given = new Map([...boundAt(node), ...boundAt(owner, this.made.get(of)?.given)]);
    const read = (each: Node) => this.shapes(each, { source, given });
    return {
      parameters: parametersOf(node as FunctionNode).map((each) => this.typeOf(read(each))),
      owner: owner && this.typeOf(read(owner)),
    };
  }

  private typeOf(shape: Shape, depth = 0): InputType {
    const variants = depth > deepest ? [] : shape();
    const members = variants.flatMap((each) =>
      each.kind === 'value' && each.member && (each.plan.kind === 'str' || each.plan.kind === 'int')
        ? [{ ...each.member, value: each.plan.value }]
        : [],
    );
    const others = variants.filter((each) => members.length === 0 || !('member' in each && each.member));
    const all = [
      ...(members.length > 0 ? [this.named(JSON.stringify(members), () => ({ kind: 'enum', members }))] : []),
      ...others.map((each) => this.optionOf(each, depth + 1)),
    ];
    const options = [...new Map(all.map((each) => [JSON.stringify(each), each])).values()];
    return options.length > 1 ? { kind: 'union', options } : (options[0] ?? this.unsure());
  }

  private optionOf(variant: Variant, depth: number): InputType {
    if (variant.isWider) return this.unsure(this.optionOf({ ...variant, isWider: false }, depth));
    const inner = (shape: Shape) => this.typeOf(shape, depth);
    switch (variant.kind) {
      case 'any':
        return variant.isDeclared ? { kind: 'any' } : this.unsure();
      case 'none':
        return { kind: 'null', form: 'undefined' };
      case 'bool':
        return { kind: 'boolean' };
      case 'number':
        return number;
      case 'str':
        return { kind: 'text' };
      case 'value':
        if (variant.plan.kind === 'literal' && variant.plan.text.endsWith('n'))
          return { kind: 'integer', form: 'bigint' };
        return 'value' in variant.plan ? { kind: 'constant', value: variant.plan.value } : { kind: 'null' };
      case 'list':
        return { kind: 'sequence', form: 'array', element: inner(variant.of) };
      case 'set':
        return { kind: 'sequence', form: 'set', element: inner(variant.of), unique: true };
      case 'dict':
      case 'map': {
        const form = variant.kind === 'map' ? 'map' : 'object';
        return { kind: 'mapping', form, key: inner(variant.key), value: inner(variant.of) };
      }
      case 'tuple':
        return this.listing('[', ']', variant.elements.map(inner));
      case 'promise':
        return this.listing('Promise.resolve(', ')', [inner(variant.of)]);
      case 'function':
        return this.madeBy([callbackGiving(answers[variant.of()[0]?.kind ?? 'none'] ?? 'undefined')]);
      case 'builtin':
        return typedArrays.test(variant.name)
          ? { kind: 'sequence', form: variant.name, element: { kind: 'integer', form: 'byte' } }
          : this.madeBy((examples[variant.name] ?? [`new ${variant.name}()`]).map((each) => makerOf(each)));
      case 'object':
        return variant.origin ? this.instanceOf(variant.origin, depth) : this.recordOf(variant);
    }
  }

  private instanceOf({ from, name, given, base }: Origin, depth: number): InputType {
    const key = JSON.stringify([from, name, given.map((each) => this.typeOf(each, depth))]);
    const describe = (): MadeType => {
      const inherited = base && this.typeOf(base);
      return { kind: 'class', from, name, base: inherited?.kind === 'made' ? inherited.name : undefined };
    };
    return this.named(key, describe, given);
  }

  private recordOf({ fields, className }: ObjectVariant): InputType {
    const required = [...fields.values()].filter(({ isOptional }) => !isOptional);
    if (className || required.length > mostRequiredFields) return this.madeBy([opaqueObject]);
    const made = this.named(fields, () => {
      const parameters = [...fields].map(
        ([name, { shape, isOptional }]): Place => ({
          name: isName(name) ? name : JSON.stringify(name),
          ...{ optional: isOptional, type: this.typeOf(shape) },
        }),
      );
      return { kind: 'makers', makers: [makerOf('{ ', { id: made.name, close: ' }', parameters, record: true })] };
    });
    return made;
  }

  /** Nothing says that its type allows it. It is a value of a wider type, or else a stand-in. */
  private unsure(wider?: InputType): InputType {
    const maker = wider ? makerOf('', { parameters: [{ name: 'value', type: wider }] }) : opaqueObject;
    return this.madeBy([{ ...maker, unsure: true }]);
  }

  private listing(open: string, close: string, types: InputType[]): InputType {
    return this.madeBy([makerOf(open, { close, parameters: types.map((type, at) => ({ name: `item${at}`, type })) })]);
  }

  private madeBy(makers: Maker[]): InputType {
    return this.named(JSON.stringify(makers), () => ({ kind: 'makers', makers }));
  }

  private named(key: unknown, describe: () => MadeType, given?: Shape[]): { kind: 'made'; name: string } {
    const name = this.names.get(key) ?? `${this.label}.${this.names.size}`;
    this.names.set(key, name);
    if (!this.made.has(name)) this.made.set(name, { describe, given });
    return { kind: 'made', name };
  }
}

/** A type parameter that may be anything is a number throughout, so that the inputs which share it agree. */
const boundAt = (node: Node | undefined, given: Shape[] = []): Given =>
  new Map(
    (node ? typeParametersOf(node) : []).flatMap(({ name, constraint }, at) => {
      const shape = given[at] ?? (constraint ? undefined : numbers);
      return shape ? [[name, shape] as const] : [];
    }),
  );
