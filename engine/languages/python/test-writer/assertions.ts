import type { Snapshot } from '../../observations';
import { type TestSubject, Unwritable } from '../../test-writer';
import type { Framework } from './add-test';
import { isBuiltIn, type Script } from './script';

/** The statements that make the call and expect what the old version did. */
export function assertionsOf(
  { old, new: now, difference }: TestSubject,
  script: Script,
  framework: Framework,
): string[] {
  const isPytest = framework === 'pytest';
  const equal = (actual: string, expected: string) => {
    const isSingleton = /^(None|True|False)$/.test(expected);
    if (isPytest) return `assert ${actual} ${isSingleton ? 'is' : '=='} ${expected}`;
    return `self.${isSingleton ? 'assertIs' : 'assertEqual'}(${actual}, ${expected})`;
  };
  if (!['returned', 'raised'].includes(old.outcome))
    throw new Unwritable('the old version does not return on these inputs');
  const { exception, details } = old;
  if (exception && !isBuiltIn(exception.type)) script.imports.add(exception.type);
  const raising = exception && `with ${isPytest ? 'pytest.raises' : 'self.assertRaises'}(${exception.type})`;
  const call = raising ? [`${raising}:`, `    ${script.call}`] : [script.call];

  if (difference.aspect === 'output') {
    const capture = 'with contextlib.redirect_stdout(io.StringIO()) as output:';
    return [capture, ...call.map((line) => `    ${line}`), equal('output.getvalue()', JSON.stringify(details?.output))];
  }
  if (difference.aspect === 'state') {
    const assigned = details?.events.findLast(
      ({ kind, target }) => kind === 'set' && difference.path.startsWith(target),
    );
    const values = Object.entries({ ...details?.state?.invented, ...details?.state?.arguments }).flatMap(withFields);
    const [key, value] = assigned
      ? [assigned.target, assigned.arguments[0]?.[1]]
      : (values.findLast(([name]) => name === difference.path) ??
        values.findLast(([name]) => difference.path.startsWith(`${name}[`)) ??
        []);
    if (!key || !value) throw new Unwritable(`the old version does not set ${difference.path} through an argument`);
    return [...call, equal(script.access(key), script.expression(value))];
  }
  if (difference.aspect === 'calls') {
    const at = Number(/\d+/.exec(difference.path)?.[0]) - 1;
    const effects = [old, now].map((each) => each.details?.events.filter(({ kind }) => !/set|query|yield/.test(kind)));
    const target = effects[0]?.[at]?.target ?? effects[1]?.[at]?.target ?? '';
    const calls = (effects[0] ?? [])
      .filter((event) => event.target === target)
      .map((event) => {
        const given = event.arguments.map(
          ([label, each]) => (/^\d/.test(label) ? '' : `${label}=`) + script.expression(each),
        );
        return `call(${given.join(', ')})`;
      });
    return [...call, equal(`${script.access(target)}.call_args_list`, `[${calls.join(', ')}]`)];
  }
  if (exception && exception.type === now.exception?.type) {
    const message = equal(`str(raised.${isPytest ? 'value' : 'exception'})`, JSON.stringify(exception.message));
    return [`${raising} as raised:`, `    ${script.call}`, message];
  }
  if (exception) return call;
  const result = details?.state?.result ?? 'None';
  // An object need not have a literal, nor an equality of its own, for one of its fields to be checked.
  const field =
    typeof result === 'object' &&
    !result.shape &&
    result.entries.find(([name]) => difference.path.split(/[.[]/)[1] === name);
  return [
    field
      ? equal(`${script.call}.${field[0]}`, script.expression(field[1]))
      : equal(script.call, script.expression(result)),
  ];
}

const withFields = ([key, value]: [string, Snapshot]): [string, Snapshot][] =>
  typeof value === 'object' && value.type === key
    ? value.entries.map(([name, field]) => [`${key}.${name}`, field])
    : [[key, value]];
