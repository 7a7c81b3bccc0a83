import type { Choice, Snapshot } from '../../observations';
import { Unwritable } from '../../test-writer';
import type { ValuePlan } from '../../value-plans';
import type { WitnessValues } from '../../witness-values';
import type { Literals } from './scene';

const taken = /^(result|raised|output|warned|seen|call|patch|pytest|asyncio|self|cls)$/;
const isYes = (plan: ValuePlan | undefined) => plan?.kind === 'bool' && plan.value;

/** Writes the statements that make a witness's values. */
export class Inputs {
  readonly setup: string[] = [];
  /** By key: the source that leads to a value that has been made. */
  private readonly made = new Map<string, string>();
  private readonly names: string[] = [];

  constructor(
    private readonly values: WitnessValues,
    private readonly literals: Literals,
    private readonly isAsync: boolean,
  ) {}

  variables(): string[] {
    return this.names;
  }

  isMutable(key: string): boolean {
    return typeof this.values.snapshot(key) === 'object';
  }

  /** The source that leads to a value, or to a part of one, that has a variable. */
  access(key: string): string | undefined {
    const isAround = (whole: string) => key.startsWith(whole) && /^($|[.[(])/.test(key.slice(whole.length));
    const [root] = [...this.made.keys()].filter(isAround).sort((a, b) => b.length - a.length);
    return root && this.made.get(root) + key.slice(root.length);
  }

  /** `type` is the class of an instance that was not constructed. */
  named(key: string, type?: string): string {
    const source = type && !this.values.constructed[key]?.length ? this.instance(key, type) : this.source(key);
    return this.made.get(key) ?? this.declare(key, source);
  }

  source(key: string): string {
    const { values, literals } = this;
    const [making, ...steps] = values.constructed[key] ?? [];
    const { value } = values.choice(key) ?? {};
    if (this.made.has(key)) return this.made.get(key) ?? '';
    if (making) {
      const source = this.withMocks(making);
      if (steps.length === 0) return source;
      const name = this.declare(key, source);
      this.setup.push(
        ...steps.map((step) => this.withMocks(step.startsWith(key) ? name + step.slice(key.length) : step)),
      );
      return name;
    }
    if (value?.kind === 'instance') return this.instance(key, value.type);
    if (value?.kind === 'object') return this.plainFor(key) ?? this.mock(key);
    const snapshot = values.snapshot(key);
    if (snapshot === undefined) return this.planned(key, value);
    return literals.of(snapshot, (part, path) => (path ? this.partOf(key + path, part) : undefined));
  }

  mock(key: string): string {
    const name = this.made.get(key) ?? this.declare(key, this.isAwaited(key) ? 'AsyncMock()' : 'MagicMock()');
    this.furnish(key, name, true);
    return name;
  }

  /** The statements that write the files which were read, in the working directory. */
  files(): string[] {
    return this.values.files().flatMap(([name, key]) => {
      const path = `${this.literals.imported('Path')}(${JSON.stringify(name)})`;
      if (name.startsWith('/') || this.values.choice(key)?.value.kind === 'raise') return [];
      return [
        ...(name.includes('/') ? [`${path}.parent.mkdir(parents=True, exist_ok=True)`] : []),
        `${path}.write_text(${this.source(key)})`,
      ];
    });
  }

  /** The patch for the variables that the runs read from the environment. */
  environment(): string[] {
    const set = this.values.parts('os.environ', 'entry').filter(({ value }) => value.kind === 'str');
    const entries = set.map(({ key, step }) => `${step.label}: ${this.source(key)}`);
    return set.length > 0 ? [`patch.dict("os.environ", {${entries.join(', ')}})`] : [];
  }

  private partOf(key: string, part: Snapshot): string | undefined {
    const label = typeof part === 'string' ? part : part.type;
    const isOwn = (each: string) =>
      this.values.constructed[each]?.length || /^(object|instance)$/.test(this.values.choice(each)?.value.kind ?? '');
    return isOwn(label) ? this.source(label) : isOwn(key) ? this.source(key) : undefined;
  }

  private planned(key: string, plan: ValuePlan | undefined): string {
    if (plan?.kind === 'none' || !plan) return 'None';
    if (plan.kind === 'bool') return plan.value ? 'True' : 'False';
    if (plan.kind === 'literal' || plan.kind === 'reference')
      return this.literals.source('text' in plan ? plan.text : plan.name);
    if ('value' in plan) return (plan.kind === 'bytes' ? 'b' : '') + JSON.stringify(plan.value);
    if ('length' in plan)
      return `[${Array.from({ length: plan.length }, (_, at) => this.source(`${key}[${at}]`)).join(', ')}]`;
    if (plan.kind === 'dict') return this.mappingOf(key);
    throw new Unwritable(`${key} cannot be written down`);
  }

  /** A constructor may have been given stand-ins, which are shown by their keys. */
  private withMocks(source: string): string {
    const keys = this.values.standIns().sort((a, b) => b.length - a.length);
    const mocked = keys.reduce(
      (text, key) => (text.includes(`<${key}>`) ? text.replaceAll(`<${key}>`, this.source(key)) : text),
      source,
    );
    // One that took the place of an object which could not be made was never a choice.
    const whole = mocked.replace(/'(?:[^'\\]|\\.)*'|<(\w+(?:<[^<>]+>)+)>/g, (text, key?: string) =>
      key ? this.mock(key) : text,
    );
    return this.literals.shown(whole);
  }

  private instance(key: string, type: string): string {
    const name = this.declare(key, `${this.literals.imported(type)}.__new__(${type})`);
    this.furnish(key, name, false);
    return name;
  }

  /** A stand-in that only ever acted as a plain value, a list or a mapping is written as that. */
  private plainFor(key: string): string | undefined {
    const { values } = this;
    const equal = values.answer(key, 'value');
    if (values.parts(key, 'member').length + values.parts(key, 'result').length > 0) return undefined;
    if (equal) return this.planned(key, equal);
    if (values.parts(key, 'entry').length > 0) return this.mappingOf(key);
    return values.parts(key, 'element').length > 0 || values.answer(key, 'length') ? this.listOf(key) : undefined;
  }

  private listOf(key: string): string {
    const elements = this.values.parts(key, 'element');
    const length = this.values.answer(key, 'length');
    const count = length?.kind === 'int' ? length.value : Math.max(0, ...elements.map(({ step }) => step.index + 1));
    const sourceAt = (at: number) => elements.find(({ step }) => step.index === at)?.key;
    return `[${Array.from({ length: count }, (_, at) => sourceAt(at))
      .map((each) => (each ? this.source(each) : 'MagicMock()'))
      .join(', ')}]`;
  }

  private mappingOf(key: string): string {
    const entries = this.values.parts(key, 'entry').filter(({ value }) => value.kind !== 'raise');
    const labelOf = (label: string) => (this.values.choice(label) ? this.source(label) : label);
    return `{${entries.map((each) => `${labelOf(each.step.label)}: ${this.source(each.key)}`).join(', ')}}`;
  }

  private isAwaited(key: string): boolean {
    const results = this.values.parts(key, 'result').map((each) => each.key);
    return this.values.events.some(
      ({ kind, target }) => kind === 'await' && (results.includes(target) || target.startsWith(`${key}(`)),
    );
  }

  /** Gives an object the attributes and answers that the runs got from it. */
  private furnish(key: string, place: string, isMock: boolean): void {
    const { values, setup } = this;
    this.made.set(key, place);
    for (const member of values.parts(key, 'member')) {
      const target = `${place}.${member.step.name}`;
      if (member.value.kind === 'raise') setup.push(...(isMock ? [`del ${target}`] : []));
      else this.assign(member, target, isMock);
    }
    if (!isMock) return;
    this.answerCalls(key, place);
    if (values.events.some(({ target }) => target === `${key}.__enter__`)) {
      setup.push(
        ...['__enter__', ...(this.isAsync ? ['__aenter__'] : [])].map(
          (name) => `${place}.${name}.return_value = ${place}`,
        ),
      );
    }
    if (values.parts(key, 'entry').length > 0)
      setup.push(`${place}.__getitem__.side_effect = ${this.mappingOf(key)}.__getitem__`);
    if (values.parts(key, 'element').length > 0) setup.push(`${place}.__iter__.return_value = ${this.listOf(key)}`);
    const held = values.parts(key, 'question').filter(({ step }) => /^has [^.]/.test(step.name));
    if (held.some(({ value }) => isYes(value))) setup.push(`${place}.__contains__.return_value = True`);
    for (const { step, value } of values.parts(key, 'question')) {
      if (step.name === 'truth' && !isYes(value)) setup.push(`${place}.__bool__.return_value = False`);
      if (step.name === 'length') setup.push(`${place}.__len__.return_value = ${this.planned(key, value)}`);
      if (step.name.startsWith('has .') && !isYes(value)) setup.push(`del ${place}${step.name.slice('has '.length)}`);
      if (step.name === 'type' && value.kind === 'str')
        setup.push(`${place}.__class__ = ${this.literals.imported(value.value.split(' ')[0] ?? '')}`);
    }
  }

  private answerCalls(key: string, place: string): void {
    const answers = this.values.parts(key, 'result').map((each) => this.values.choice(`await ${each.key}`) ?? each);
    const [first] = answers;
    const sourceOf = ({ key: own, value }: Choice) =>
      value.kind === 'raise' ? this.literals.imported(value.type) : this.source(own);
    const isAlike = (each: Choice) =>
      JSON.stringify([each.value, this.values.snapshot(each.key)]) ===
      JSON.stringify([first?.value, first && this.values.snapshot(first.key)]);
    if (!first) return;
    const isMock = ({ key: own, value }: Choice) => value.kind === 'object' && !this.values.constructed[own]?.length;
    if (!answers.every(isAlike) && !answers.every(isMock)) {
      this.setup.push(`${place}.side_effect = itertools.cycle([${answers.map(sourceOf).join(', ')}])`);
    } else if (first.value.kind === 'raise') this.setup.push(`${place}.side_effect = ${sourceOf(first)}`);
    else
      for (const each of first.value.kind === 'object' ? answers : [first])
        this.assign(each, `${place}.return_value`, !this.isAwaited(key));
  }

  /** A mock makes its own members, so one that is a mock too only has to be furnished. */
  private assign({ key, value }: Choice, target: string, exists: boolean): void {
    const plain =
      value.kind === 'object' && !this.values.constructed[key]?.length ? this.plainFor(key) : this.source(key);
    const source = plain ?? (this.isAwaited(key) ? 'AsyncMock()' : exists ? undefined : 'MagicMock()');
    const statement = `${target} = ${source}`;
    if (source && !this.setup.includes(statement)) this.setup.push(statement);
    if (plain === undefined) this.furnish(key, target, true);
  }

  private declare(key: string, source: string): string {
    const type = /^(?:\w+\.)*([A-Z]\w*)[.(]/.exec(source)?.[1] ?? 'instance';
    const words =
      key === 'self'
        ? type.replace(/(?<=[a-z])(?=[A-Z])/g, '_').toLowerCase()
        : key.replace(/^(await )?(self\b)?|\(.*?\)/g, '').replace(/.*<(?=\w+>$)/, '');
    let name = words.replace(/\W+/g, '_').replace(/^[_\d]+|_+$/g, '') || 'value';
    while (taken.test(name) || this.names.includes(name)) name += '_';
    this.names.push(name);
    this.made.set(key, name);
    this.setup.push(`${name} = ${source}`);
    return name;
  }
}
