import type { Choice, Observation, Snapshot } from '../../observations';
import { type TestSubject, Unwritable } from '../../test-writer';

export interface Script {
  /** The names that it needs from the module under test. */
  imports: Set<string>;
  setup: string[];
  call: string;
  /** The source of a value. */
  expression(snapshot: Snapshot): string;
  /** The source that leads to an invented value or a part of one. */
  access(key: string): string;
}

const literal = /^(None|True|False|-?\d[\d.e+-]*|b?'.*'|b?".*")$/s;
const callArguments = /\((?:[^()'"]|'[^']*'|"[^"]*"|\([^()]*\))*\)/g;

/** Writes the inputs of a witness as statements: plain values as literals, and stand-ins as mocks. */
export function scriptOf(subject: TestSubject): Script {
  const { old, new: now } = subject;
  const owner = subject.function.split('.').slice(0, -1).join('.');
  const initial = new Map([now, old].flatMap(initialValues));
  const choices = new Map([...now.choices, ...old.choices].map((choice) => [choice.key, choice]));
  const { constructed = {} } = old.details ?? {};
  const variables = new Map<string, string>();
  const script: Script = { imports: new Set(), setup: [], call: '', expression, access };

  function imported(name: string): string {
    script.imports.add(name.split('.')[0] ?? name);
    return name;
  }

  function access(key: string): string {
    const root = [...variables.keys()].filter((each) => isPartOf(key, each)).sort((a, b) => b.length - a.length)[0];
    if (root === undefined) throw new Unwritable(`it concerns ${key}, which is not among the function's arguments`);
    const rest = key.slice(root.length);
    return variables.get(root) + (constructed[root] ? rest : rest.replace(callArguments, '.return_value'));
  }

  function expression(snapshot: Snapshot): string {
    if (typeof snapshot === 'string') {
      if (/^-?(nan|inf)$/.test(snapshot)) return `float('${snapshot}')`;
      if (literal.test(snapshot)) return snapshot;
      if (initial.get(snapshot) === snapshot) return object(snapshot);
      throw new Unwritable(`${snapshot} cannot be written as a literal`);
    }
    const { type, shape, entries } = snapshot;
    if (choices.has(type) || variables.has(type)) return object(type);
    if (!shape) throw new Unwritable(`a ${type} cannot be written as a literal`);
    const items = entries.map(
      ([label, each]) => (shape === 'mapping' ? `${expression(label)}: ` : '') + expression(each),
    );
    if (type === 'tuple') return `(${items.join(', ')}${items.length === 1 ? ',' : ''})`;
    if (shape === 'set' && items.length === 0) return 'set()';
    return shape === 'sequence' ? `[${items.join(', ')}]` : `{${items.join(', ')}}`;
  }

  function object(key: string, type = typeOf(choices.get(key))): string {
    const known = variables.get(key);
    if (known) return known;
    const name = key
      .replace(/^self$/, 'instance')
      .replace(/\W+/g, '_')
      .replace(/^_+|_+$/g, '');
    variables.set(key, name);
    const [making, ...steps] = constructed[key] ?? [];
    if (making) {
      const parts = Object.entries(constructed).filter(([each]) => each === key || each.startsWith(`${key}<`));
      for (const [, [source = '']] of parts) imported(source.split('(')[0] ?? '');
      script.setup.push(`${name} = ${making}`, ...steps.map((step) => name + step.slice(key.length)));
      return name;
    }
    script.setup.push(`${name} = ${type ? `${imported(type)}.__new__(${type})` : 'MagicMock()'}`);
    furnish(key, Boolean(type));
    return name;
  }

  /** Gives an object the attributes and results that the run read from it. */
  function furnish(key: string, isReal: boolean): void {
    for (const { key: part, value } of choices.values()) {
      const step = isPartOf(part, key) ? part.slice(key.length).replace(callArguments, '()') : '';
      if (step === '?truth' && value.kind === 'bool') {
        script.setup.push(`${access(key)}.__bool__.return_value = ${value.value ? 'True' : 'False'}`);
      }
      if (step === '?type' && value.kind === 'str') {
        script.setup.push(`${access(key)}.__class__ = ${imported(value.value.split(' ')[0] ?? '')}`);
      }
      if (!/^(\.\w+|\(\))$/.test(step)) continue;
      if (value.kind === 'raise') {
        const type = isBuiltIn(value.type) ? value.type : imported(value.type);
        script.setup.push(step === '()' ? `${access(key)}.side_effect = ${type}` : `del ${access(part)}`);
      } else if (value.kind === 'object') {
        if (isReal) script.setup.push(`${access(part)} = MagicMock()`);
        variables.set(part, access(part));
        furnish(part, false);
      } else script.setup.push(`${access(part)} = ${expression(initial.get(part) ?? 'None')}`);
    }
  }

  const call = old.details?.call;
  if (!call) throw new Unwritable('it lies in an inner function, which a test cannot call');
  const method = subject.function.split('.').at(-1);
  const callee = call.receiver ? `${object(call.receiver, owner)}.${method}` : imported(subject.function);
  const given = call.arguments.map(({ key, prefix }) => {
    if (constructed[key]?.length) return prefix + object(key);
    const value = initial.get(key) ?? 'None';
    const source = expression(value);
    const isNamed = typeof value === 'object' && value.shape && subject.difference.aspect === 'state';
    if (!isNamed) return prefix + source;
    script.setup.push(`${key} = ${source}`);
    variables.set(key, key);
    return prefix + key;
  });
  script.call = `${callee}(${given.join(', ')})`;
  if (call.form === 'property') script.call = callee;
  if (call.form === 'generator') script.call = `list(${script.call})`;
  if (call.form === 'coroutine') script.call = `asyncio.run(${script.call})`;
  return script;
}

const isPartOf = (key: string, whole: string) => key.startsWith(whole) && /^($|[.[(?])/.test(key.slice(whole.length));
const typeOf = (choice: Choice | undefined) => (choice?.value.kind === 'instance' ? choice.value.type : undefined);
const initialValues = ({ details }: Observation) =>
  Object.entries({ ...details?.state?.invented, ...details?.state?.altered });

const builtInErrors = new Set(
  `Arithmetic Assertion Attribute Connection EOF FileExists FileNotFound Import Index Key Lookup Name NotImplemented OS
  Overflow Permission Runtime Timeout Type UnboundLocal UnicodeDecode UnicodeEncode Value ZeroDivision`.split(/\s+/),
);
export const isBuiltIn = (type: string): boolean =>
  ['Exception', 'StopIteration'].includes(type) || builtInErrors.has(type.replace(/Error$/, ''));
