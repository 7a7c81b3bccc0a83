import type { Choice, Snapshot } from '../../observations';
import { Unwritable } from '../../test-writer';
import type { ValuePlan } from '../../value-plans';
import type { WitnessValues } from '../../witness-values';
import { mockOf } from './assertions';
import { braced, isName, literalOf, property } from './scene';
import type { TestStyle } from './test-style';

export type TypedStyle = TestStyle & {
  isTyped: boolean;
  /** Promises settle on a clock, as they did in the run. */
  isTimed?: boolean;
};

const usualWait = '10 ms';
const takenNames = [
  'arguments|result|error|raised|given|seen|view|props|act|render|test|it|expect|assert|mock|vi',
  'jest|delete|new|default|catch|import|export|in|do|for|if',
].join('|');
const taken = new RegExp(`^(${takenNames})$`);

/** Writes the statements that make a witness's values. */
export class Inputs {
  readonly setup: string[] = [];
  /** By key. */
  private readonly names = new Map<string, string>();
  private readonly open = new Set<string>();
  /** How many stand-ins have been written, as none of them has all that its type asks for. */
  private standIns = 0;

  constructor(
    private readonly values: WitnessValues,
    private readonly style: TypedStyle,
    /** Sees to the imports that a piece of source needs. */
    private readonly mention: (source: string) => string,
    /** An effect that notes what a place holds when it is called. */
    private readonly moment?: [target: string, place: string],
  ) {}

  variables(): string[] {
    return [...(this.moment ? ['seen'] : []), ...this.names.values()];
  }

  cast(source: string): string {
    return this.style.isTyped
      ? `${/=>/.test(source) && !source.startsWith('{') ? `(${source})` : source} as never`
      : source;
  }

  /** With `isNamed`, an object gets a variable, so that the test can look at it afterwards. */
  argument(key: string, isNamed: boolean, isAlwaysNamed: boolean): string {
    const before = this.standIns;
    const source = this.source(key);
    const isObject = /^([[{]|new )/.test(source);
    const name = this.names.get(key) ?? (isAlwaysNamed || (isNamed && isObject) ? this.declare(key, source) : source);
    // A variable's literals lose their exact types.
    return this.standIns > before || (isObject && name !== source) ? this.cast(name) : name;
  }

  instance(key: string, type: string): string {
    if (this.values.constructed[key]?.length) return this.argument(key, true, true).replace(/ as never$/, '');
    return this.declare(key, `Object.assign(Object.create(${type}.prototype), ${this.members(key)})`, type);
  }

  /** The source that leads to a value, or to a part of one, that has a variable. */
  access(key: string): string | undefined {
    const isAround = (whole: string) => key.startsWith(whole) && /^($|[.[][^#]*$)/.test(key.slice(whole.length));
    const [root] = [...this.names.keys()].filter(isAround).sort((a, b) => b.length - a.length);
    return root && this.names.get(root) + key.slice(root.length);
  }

  /** A function that answers as the stand-in did. */
  implementation(key: string): string {
    const answers = this.values.parts(key, 'result');
    const [first] = answers;
    if (key === 'fetch' && !first) return `async () => ${this.response()}`;
    const notes = this.moment?.[0] === key ? `seen.push(${this.moment[1].replace(/^this\b/, 'instance')}); ` : '';
    if (notes) this.setup.push(`const seen${this.style.isTyped ? ': unknown[]' : ''} = [];`);
    const prefix = first?.isPromised ? 'async ' : '';
    const sourceOf = ({ key: own, value }: Choice) => (value.kind === 'raise' ? undefined : this.source(own, false));
    const inTime = (answer: Choice, source: string | undefined) => {
      const wait = new Map(this.values.told()).get(`the wait for ${answer.key}`) ?? usualWait;
      const isLater = source && answer.isPromised && this.style.isTimed;
      return isLater
        ? `new Promise((resolve) => setTimeout(resolve, ${Number.parseInt(wait, 10)}, ${source}))`
        : source;
    };
    const sources = answers.map((each) => inTime(each, sourceOf(each)));
    const failure = `throw new Error("${key.split('.').at(-1)} failed");`;
    if (new Set(sources).size > 1) {
      const list = this.declare(
        `${key} answers`,
        `[${sources.map((each) => (each ? `() => (${each})` : `() => { ${failure} }`)).join(', ')}]`,
      );
      return `${prefix}() => (${list}.length > 1 ? ${list}.shift() : ${list}[0])?.()`;
    }
    const [source = 'undefined'] = sources;
    if (first?.value.kind === 'raise') return `${prefix}() => { ${notes}${failure} }`;
    return notes
      ? `${prefix}() => { ${notes}return ${source}; }`
      : `${prefix}() => ${source.startsWith('{') ? `(${source})` : source}`;
  }

  declare(key: string, source: string, type = /^new ([\w$]+)/.exec(source)?.[1]): string {
    const words = (key === 'this' && type && !this.moment ? type : key.replace(/^this$/, 'instance'))
      .replace(/\(.*\)/, ' result')
      .match(/[\p{L}_$][\p{L}\d_$]*/gu) ?? ['value'];
    const joined = words
      .slice(/ /.test(key) || key.endsWith(')') ? -2 : -1)
      .map((word, at) => (at > 0 ? word[0]?.toUpperCase() : word[0]?.toLowerCase()) + word.slice(1))
      .join('');
    let name = isName(key) && key !== 'this' ? key : joined;
    if (taken.test(name)) name += 'Given';
    while ([...this.names.values()].includes(name)) name += '2';
    this.names.set(key, name);
    this.setup.push(`const ${name} = ${source};`);
    return name;
  }

  private source(key: string, mayBePromised = true): string {
    const { values } = this;
    const [making, ...steps] = values.constructed[key] ?? [];
    const choice = values.choice(key);
    const known = this.names.get(key) ?? values.fed(key);
    if (known) return known;
    if (mayBePromised && choice?.isPromised) {
      return choice.value.kind === 'raise'
        ? 'Promise.reject(new Error("failed"))'
        : `Promise.resolve(${this.source(key, false)})`;
    }
    if (making) {
      const source = this.withMocks(making);
      if (steps.length === 0) return source;
      const name = this.declare(key, source);
      this.setup.push(
        ...steps.map((step) =>
          this.withMocks(step.replace(new RegExp(`(?<![\\w$.])${key.replace(/\W/g, '\\$&')}`), name)).replace(
            /[^}/]$/,
            '$&;',
          ),
        ),
      );
      return name;
    }
    const snapshot = values.snapshot(key);
    if (snapshot === undefined) return this.planned(key, choice?.value);
    return literalOf(snapshot, (part, path) => this.partOf(key + path, part, path === ''));
  }

  /** A run answers `fetch` with a real response, of which only the parts are invented. */
  private response(): string {
    const partOf = (ending: string) =>
      this.values.keys().find((key) => key.startsWith('fetch(') && key.endsWith(ending));
    const [status, json, text] = [').status', ').json()', ').text()'].map(partOf);
    const body = json ? `JSON.stringify(${this.source(json, false)})` : text ? this.source(text, false) : 'null';
    return `new Response(${body}${status ? `, { status: ${this.source(status)} }` : ''})`;
  }

  private partOf(key: string, part: Snapshot, isWhole: boolean): string | undefined {
    if (!isWhole && this.values.constructed[key]?.length) return this.source(key);
    if (typeof part !== 'string') return undefined;
    if (part === '(a promise)') return isWhole ? this.planned(key, this.values.choice(key)?.value) : this.source(key);
    if (part === '(a function)') return this.standIn(key);
    return /^<.*>$/s.test(part) ? this.standIn(part.slice(1, -1)) : undefined;
  }

  private planned(key: string, plan: ValuePlan | undefined): string {
    if (!plan || plan.kind === 'none') return 'undefined';
    if (plan.kind === 'literal' || plan.kind === 'reference')
      return this.mention('text' in plan ? plan.text : plan.name);
    if ('value' in plan) return JSON.stringify(plan.value);
    if ('length' in plan)
      return `[${Array.from({ length: plan.length }, (_, at) => this.source(`${key}[${at}]`)).join(', ')}]`;
    return this.standIn(key);
  }

  /** A constructor may have been given stand-ins, which are shown by their keys. */
  private withMocks(source: string): string {
    // A text is passed over whole. A key may have one level of brackets within it.
    const mocked = source.replace(/'(?:[^'\\]|\\.)*'|<((?:[^<>]|<[^<>]*>)+)>/g, (whole, key?: string) =>
      key ? this.cast(this.standIn(key)) : whole,
    );
    return this.mention(mocked);
  }

  private standIn(key: string): string {
    const { values } = this;
    this.standIns++;
    const known = this.names.get(key) ?? values.fed(key);
    if (known || this.open.has(key)) return known ?? '{}';
    this.open.add(key);
    const isCalled =
      values.parts(key, 'result').length > 0 ||
      (this.style.isTimed && this.members(key) === '{}') ||
      values.events.some(({ kind, target }) => !/set$/.test(kind) && target.split(', ')[0] === key);
    const elements = values.parts(key, 'element');
    const members = this.members(key);
    const own = isCalled
      ? this.declare(key, mockOf(this.style, this.implementation(key)))
      : elements.length > 0
        ? `[${elements.map((each) => this.source(each.key)).join(', ')}]`
        : undefined;
    this.open.delete(key);
    if (own) return members === '{}' ? own : `Object.assign(${own}, ${members})`;
    const isHandedOn = values.events.some(
      (event) => event.arguments.some(([, each]) => each === `<${key}>`) || event.target.startsWith(`${key}.`),
    );
    return isHandedOn && !key.endsWith(')') ? this.declare(key, members) : members;
  }

  /** The members that the runs read from an object. */
  private members(key: string): string {
    const read = [...this.values.parts(key, 'member'), ...this.values.parts(key, 'entry')].filter(
      ({ value }) => value.kind !== 'raise',
    );
    const named = new Map(
      read.map((each) => [
        each.step.kind === 'member' ? each.step.name : each.step.label.replace(/^'|'$/g, ''),
        each.key,
      ]),
    );
    // A member that has only one thing that it can be is no choice.
    for (const each of this.values.keys())
      if (each.startsWith(`${key}.`) && isName(each.slice(key.length + 1))) named.set(each.slice(key.length + 1), each);
    const hidden = [...named.keys()].find((name) => name.startsWith('#'));
    if (hidden) throw new Unwritable(`it needs the private field ${hidden}, which a test cannot set`);
    return braced([...named].map(([name, each]) => property(name, this.source(each))).join(', '));
  }
}
