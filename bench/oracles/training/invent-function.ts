import type { Random } from '../../../engine/experiments/inputs/random';
import { type Scope, termsOf } from '../../../engine/features/oracles/grammar/scope';
import { nameWords, singular } from '../../../engine/features/oracles/reading/words';
import type { Contracts, DocPart, DocumentedFunction, Member } from '../../../engine/languages/contracts';
import { languages } from '../../../engine/languages/languages';
import { type ValueType, valueType } from '../../../engine/languages/oracle-tree';
import type { Templates } from './templates';

type Sort = 'num' | 'real' | 'seq' | 'map' | 'str' | 'obj' | 'flag';
const sorts: Sort[] = ['num', 'real', 'seq', 'map', 'str', 'obj', 'flag'];
const exception = 'IllegalValueError';

/** A function made up to fit a sentence: each `$slot` that the sentence's template reaches adds to it. */
export class InventedFunction {
  private readonly language: string;
  private readonly contracts: Contracts;
  private readonly isUntyped: boolean;
  private readonly target: DocumentedFunction;
  private readonly members: Member[] = [];
  private readonly namedTypes = new Map<string, ValueType>();
  private documented: string | undefined;

  constructor(
    private readonly templates: Templates,
    private readonly random: Random,
  ) {
    const language = random.pick(languages);
    if (!language?.contracts) throw new Error('A language cannot read doc comments, so it cannot be trained for.');
    [this.language, this.contracts] = [language.extensions[0] ?? '', language.contracts];
    this.isUntyped = this.language !== '.java' && random.next() < 0.35;
    const owner = valueType(random.next() < 0.4 ? 'collection' : 'object', this.say('@class-name'));
    this.target = {
      name: 'run',
      qualifiedName: 'run',
      owner,
      role: 'function',
      isStatic: random.next() < 0.5,
      isAbstract: false,
      isAsync: false,
      visibility: 'public',
      startLine: 1,
      endLine: 1,
      parameters: [],
      result: random.next() < 0.3 ? valueType('void') : this.typeOf(this.anySort()),
      doc: [],
    };
  }

  /** The sentence, with its moves in braces, and the scope in which to read it. */
  describe(slot: DocPart['slot']): { marked: string; scope: Scope; name?: string } {
    const marked = this.say(`@${slot}`);
    const { target, contracts, members, namedTypes } = this;
    while (this.random.next() < 0.35 && !this.isClosed) this.add(this.anySort());
    const types = {
      membersOf: ({ kind }: ValueType) => (kind === 'unknown' || kind === 'integer' ? [] : members),
      isSubtype: () => true,
    };
    const notation = contracts.notation(`file${this.language}`);
    const scope = {
      target,
      contracts,
      notation,
      types,
      ...termsOf(target),
      namedTypes,
      exceptions: new Set([exception]),
    };
    return { marked, scope, name: slot === 'param' ? this.documented : slot === 'throws' ? exception : undefined };
  }

  /** Whether the sentence relies on there being no further parameter. */
  private isClosed = false;

  private say(template: string): string {
    return this.templates.expand(template, this.random, (slot) => this.fill(slot));
  }

  private fill(slot: string): string {
    const [verb = '', object] = slot.split('-');
    const sort = sorts.find((each) => each === (object ?? verb)) ?? this.anySort();
    const { target } = this;
    switch (verb) {
      case 'null':
        return this.language === '.py' ? 'None' : 'null';
      case 'word':
        return Array.from({ length: 6 }, () => 'bdgkmprtvz'[this.random.below(10)]).join('');
      case 'known':
        return this.templates.anyWord(this.random);
      case 'exception':
        return exception;
      case 'it':
        this.documented = this.add(sort);
        return '';
      case 'self':
        return this.mention(this.documented ?? '');
      case 'has':
        this.add(sort);
        return '';
      case 'closed':
        this.isClosed = true;
        return '';
      case 'returns':
        target.result = object === 'this' && target.owner ? target.owner : this.typeOf(sort);
        return '';
      case 'static':
      case 'instance':
        target.isStatic = verb === 'static';
        if (object && target.owner) target.owner.kind = 'collection';
        return '';
      case 'owner':
        return nameWords(target.owner?.name ?? '').at(-1) ?? '';
      case 'exact':
        return this.add(sort);
      case 'pair':
      case 'pairs':
        return this.pair(sort) + (verb === 'pairs' ? 's' : '');
      case 'elements':
        return singular(this.add('seq', this.say('@plural')));
      case 'member':
        return this.member(object ?? '');
      case 'constant':
      case 'class':
        return this.named(verb);
      default:
        if (!sorts.includes(verb as Sort) && verb !== 'any')
          throw new Error(`The wording has an unknown slot $${slot}.`);
        return this.mention(this.add(sort));
    }
  }

  private anySort(): Sort {
    return this.random.pick(sorts, (sort) => (sort === 'num' || sort === 'obj' ? 3 : 1)) ?? 'obj';
  }

  private typeOf(sort: Sort): ValueType {
    if (this.isUntyped) return valueType('unknown');
    const nullable = this.language !== '.java';
    const number = valueType('real', 'double', { nullable: true });
    const element = this.random.next() < 0.5 ? valueType('unknown') : number;
    return {
      num: valueType('integer', 'int', { nullable }),
      real: { ...number, nullable },
      seq: this.random.next() < 0.5 ? valueType('array', 'Array', { element }) : valueType('list', 'List', { element }),
      map: valueType('map', 'Map', { element, key: valueType('unknown') }),
      str: valueType('string', 'String'),
      obj: valueType('object', this.say('[Object|@class-name|@class-name]')),
      flag: valueType('boolean', 'boolean', { nullable }),
    }[sort];
  }

  private add(sort: Sort, given?: string, type = this.typeOf(sort)): string {
    const { parameters, doc } = this.target;
    let name = given ?? this.say(`@${sort}-name`);
    while (parameters.some((each) => each.name === name)) name = this.say(`@${sort}-name`);
    parameters.push({ name, type });
    const text = this.say(
      sort === 'num' && this.random.next() < 0.25
        ? '[the|] [number|size|length] of [$word|$word $word|elements|the $word] [|to $word]'
        : '[the|] [$word|@modifier|] [$word|@noun] [of the $word|to $word|]',
    );
    if (this.random.next() < 0.6) doc.push({ slot: 'param', name, text, startLine: 1, endLine: 1 });
    return name;
  }

  /** One of the ways to speak of a parameter. */
  private mention(name: string): string {
    const { parameters, doc } = this.target;
    const words = nameWords(name).map((word) => ({ max: 'maximum', min: 'minimum', num: 'number of' })[word] ?? word);
    const type = parameters.find((each) => each.name === name)?.type;
    const description = doc.find((part) => part.name === name)?.text.replace(/^the | to .*/g, '');
    const typeWord = type?.kind === 'integer' || type?.kind === 'real' ? 'number' : type?.name.toLowerCase();
    const ways = [
      name,
      name,
      name,
      `\`${name}\``,
      `\`${name}\``,
      words.join(' '),
      words.join(' '),
      words.at(-1),
      description,
      description,
      typeWord,
    ];
    return this.random.pick(ways, (way) => (way ? 1 : 0)) ?? name;
  }

  /** Adds parameters that one word names together. */
  private pair(sort: Sort): string {
    const type = this.typeOf(sort);
    const noun = this.say(sort === 'seq' ? '[array|list|vector|sample]' : '@noun');
    const capital = noun.replace(/^./, (letter) => letter.toUpperCase());
    const byType = type.name !== '' && sort !== 'num' && this.random.next() < 0.5;
    const names = byType
      ? ['x', 'y']
      : (this.random.pick([
          [`${noun}1`, `${noun}2`],
          [`left${capital}`, `right${capital}`],
        ]) ?? []);
    for (const name of names) this.add(sort, name, type);
    return byType ? type.name.toLowerCase() : noun;
  }

  private member(form: string): string {
    const words = this.say(
      form === 'get' || form === 'has' ? '[@noun|$word|$word $word|@modifier @noun]' : '[@state|$word|$word $word]',
    );
    const prefix = { is: 'is', has: 'has', can: 'can', get: 'get', got: 'get' }[form] ?? '';
    const name =
      form === 'call'
        ? 'startsWith'
        : `${prefix} ${words}`.trim().replace(/ (.)/g, (_, letter: string) => letter.toUpperCase());
    const type = form === 'get' ? valueType('integer', 'Integer') : valueType('boolean', 'boolean');
    const parameters = form === 'call' ? [valueType('string', 'String')] : [];
    const byDoc = form === 'is' && this.random.next() < 0.15;
    const doc = byDoc ? `whether it is ${words}` : '';
    this.members.push({ name: byDoc ? 'isSo' : name, type, parameters, isStatic: false, isPure: true, doc });
    return form === 'call'
      ? 'starts with'
      : !byDoc && this.random.next() < 0.15 && form === 'get'
        ? `${name}()`
        : words;
  }

  private named(what: string): string {
    const name = this.say('@class-name');
    this.namedTypes.set(name, valueType('object', name));
    if (what === 'class') return name;
    this.members.push({ name: 'MAX_VALUE', type: valueType('integer', 'int'), isStatic: true, isPure: true, doc: '' });
    return this.say(`[${name}.|]MAX_VALUE`);
  }
}
