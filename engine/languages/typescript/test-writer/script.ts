import type { Snapshot } from '../../observations';
import { type TestSubject, Unwritable } from '../../test-writer';

const literal = /^(undefined|null|true|false|NaN|-?Infinity|-?\d[\d.e+-]*n?|'.*'|\/.+\/\w*|new (Date|URL\w*)\(.*\))$/s;
const isName = (text: string) => /^[\p{L}_$][\p{L}\d_$]*$/u.test(text);
const oneCall = /^\((?:[^()']|'(?:[^'\\]|\\.)*'|\([^()]*\))*\)$/;

/** Writes a witness's inputs as source: plain values as literals, and stand-ins as objects that note their calls. */
export class Script {
  readonly setup: string[] = [];
  /** The classes that it needs from the module under test. */
  readonly classes = new Set<string>();
  private readonly initial: Map<string, Snapshot>;
  private readonly variables = new Map<string, string>();

  constructor(
    private readonly subject: TestSubject,
    private readonly isTypeScript: boolean,
    /** The stand-in whose calls the test looks at. */
    private readonly watched: string | undefined,
  ) {
    const states = [subject.new, subject.old].map(({ details }) => details?.state);
    this.initial = new Map(states.flatMap((state) => Object.entries({ ...state?.invented, ...state?.altered })));
  }

  /** With `isNamed`, an object gets a variable, so that the test can look at it afterwards. */
  argument(key: string, isNamed: boolean): string {
    const value = this.initial.get(key) ?? 'undefined';
    const source = this.expression(value);
    return isNamed && typeof value === 'object' ? this.name(key, source) : source;
  }

  instance(key: string, type: string): string {
    this.classes.add(type);
    return this.name(key, `Object.assign(Object.create(${type}.prototype), ${this.members(key)})`);
  }

  /** The source that leads to an invented value or a part of one. */
  access(key: string): string {
    const isPartOf = (whole: string) => key.startsWith(whole) && /^($|[.[][^(#]*$)/.test(key.slice(whole.length));
    const [root] = [...this.variables.keys()].filter(isPartOf).sort((a, b) => b.length - a.length);
    if (root === undefined) throw new Unwritable(`it concerns ${key}, which a test cannot reach`);
    return this.variables.get(root) + key.slice(root.length);
  }

  expression(snapshot: Snapshot): string {
    if (typeof snapshot === 'string') {
      if (literal.test(snapshot)) return snapshot;
      if (/^<.*>$/s.test(snapshot)) return this.standIn(snapshot.slice(1, -1));
      throw new Unwritable(`${snapshot} cannot be written as a literal`);
    }
    const { type, entries } = snapshot;
    const listed = (write: (label: string, source: string) => string) =>
      entries.map(([label, each]) => write(label, this.expression(each))).join(', ');
    // Spreading a generator drops what it returns.
    if (type === 'Generator')
      return this.expression({ type: '[]', entries: entries.filter(([at]) => at !== 'return') });
    if (type === '[]') return `[${listed((_, source) => source)}]`;
    if (type === 'Set') return `new Set([${listed((_, source) => source)}])`;
    if (type === 'Map') return `new Map([${listed((label, source) => `[${label}, ${source}]`)}])`;
    if (/^(Buffer|\w+\d+Array)$/.test(type)) return `${type}.from([${listed((_, source) => source)}])`;
    if (type === '{}') return braced(listed(property));
    if (type === 'Object.create(null)') return `Object.assign(${type}, ${braced(listed(property))})`;
    throw new Unwritable(`a ${type} cannot be written as a literal`);
  }

  private standIn(key: string): string {
    const known = this.variables.get(key);
    if (known) return known;
    const { old, new: now } = this.subject;
    const isCalled = [old, now].some(({ details }) =>
      details?.events.some(({ target }) => target.split(', without')[0] === key),
    );
    const cast = (source: string) => (this.isTypeScript ? `${source} as never` : source);
    if (!isCalled) return this.name(key, cast(this.members(key)));
    const isResult = (each: string) => each.startsWith(key) && oneCall.test(each.slice(key.length));
    const throws = [...old.choices, ...now.choices].find((each) => isResult(each.key) && each.value.kind === 'raise');
    const result = [...this.initial].find(([each]) => isResult(each))?.[1] ?? 'undefined';
    const isUnused = typeof result === 'string' && result.startsWith('<') && this.members(result.slice(1, -1)) === '{}';
    const ending = throws
      ? `throw new Error(${JSON.stringify(`invented for ${throws.key}`)});`
      : `return ${isUnused && key === this.watched ? '{}' : this.expression(result)};`;
    if (key !== this.watched) return `() => { ${ending} }`;
    this.setup.push(this.isTypeScript ? 'const calls: unknown[][] = [];' : 'const calls = [];');
    const source = `(...given${this.isTypeScript ? ': unknown[]' : ''}) => { calls.push(given); ${ending} }`;
    return this.name(key, cast(`(${source})`));
  }

  /** The members that the runs read from an object. */
  private members(key: string): string {
    const parts = [...this.initial].flatMap(([each, value]) => {
      const name = each.startsWith(`${key}.`) ? each.slice(key.length + 1) : '';
      if (name.startsWith('#')) throw new Unwritable(`it needs the private field ${name}, which a test cannot set`);
      return isName(name) ? [property(name, this.expression(value))] : [];
    });
    return braced(parts.join(', '));
  }

  private name(key: string, source: string): string {
    const words = key
      .replace(/^this$/, 'instance')
      .replace(/^this\.|\(.*/g, '')
      .match(/[\p{L}\d_$]+/gu) ?? ['value'];
    let name = words
      .slice(-2)
      .map((word, at) => (at > 0 ? word.charAt(0).toUpperCase() + word.slice(1) : word))
      .join('');
    if (key.endsWith(')')) name += 'Result';
    if (!isName(name) || /^(arguments|calls|result|test|it|expect|assert)$/.test(name)) name = `given${name}`;
    while ([...this.variables.values()].includes(name)) name += '2';
    this.variables.set(key, name);
    this.setup.push(`const ${name} = ${source};`);
    return name;
  }
}

const property = (name: string, source: string) =>
  name === source ? name : `${isName(name) ? name : JSON.stringify(name)}: ${source}`;
const braced = (inside: string) => (inside ? `{ ${inside} }` : '{}');
