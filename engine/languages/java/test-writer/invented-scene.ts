import { type InventedWitness, Unwritable } from '../../test-writer';
import type { Scene } from './scene';

/** Writes a witness's inputs as statements. Each argument has a variable of its parameter's name. */
export function inventedScene({ old, new: now, difference }: InventedWitness): { scene: Scene; imports: string[] } {
  const call = old.details?.call;
  if (!call?.name) throw new Unwritable('the method is private');
  const both = [now.details, old.details];
  const declared: Record<string, string> = Object.assign({}, ...both.map((each) => each?.declared));
  const constructed: Record<string, string[]> = Object.assign({}, ...both.map((each) => each?.constructed));
  const supplied = new Map(
    both
      .toReversed()
      .flatMap((each) => each?.injected ?? [])
      .reverse()
      .map(({ identity, value }) => [identity, value]),
  );
  const setup = (constructed.beforehand ?? []).map((each) => `${each};`);
  const done = new Set<string>();
  const declare = (name: string): void => {
    if (done.has(name)) return;
    done.add(name);
    const isStandIn = supplied.get(name) === '<object>';
    const [value = 'null', ...steps] = isStandIn
      ? [standInFor(name, declared[name] ?? '', supplied)]
      : (constructed[name] ?? [supplied.get(name)]);
    const words =
      [value, ...steps]
        .join(' ')
        .replace(/"(\\.|[^"\\])*"/g, '')
        .match(/(?<![\w.])[\w$]+(?![\w(])/g) ?? [];
    for (const word of words) if (Object.hasOwn(constructed, word) || supplied.get(word) === '<object>') declare(word);
    setup.push(`${declared[name]} ${name} = ${value};`, ...steps.map((each) => `${each};`));
  };
  const keys = call.arguments.map(({ key }) => key);
  for (const name of [...(call.receiver ? [call.receiver] : []), ...keys]) declare(name);
  const hasStandIns = [...done].some((name) => supplied.get(name) === '<object>');
  if (hasStandIns) setup.unshift('java.util.List<java.util.List<Object>> calls = new java.util.ArrayList<>();');
  const made = `${call.form === 'constructor' ? 'new ' : call.receiver ? `${call.receiver}.` : ''}${call.name}(${keys.join(', ')})`;
  const imports = both.flatMap((each) => each?.imports ?? []);
  const { views = {}, arguments: held = {}, globals = {} } = old.details?.state ?? {};
  const view = Object.keys(views).findLast((each) => difference.path.startsWith(each));
  if (view) {
    const steps = view.split('; ');
    const first = view.startsWith('result.') ? `${declared.result} result = ${made}` : made;
    const acting = old.exception ? `try { ${first}; } catch (Exception expected) { }` : `${first};`;
    return {
      scene: {
        setup: [...setup, acting, ...steps.slice(0, -1).map((each) => `${each};`)],
        call: steps.at(-1) ?? '',
        isVoid: false,
        seen: [],
      },
      imports,
    };
  }
  const changed = [...Object.keys(globals), ...Object.keys(now.details?.state?.globals ?? {})].filter((each) =>
    difference.path.startsWith(each),
  );
  const seen = [
    ...Object.keys(held).filter((each) => !each.includes(' ') && supplied.get(each) !== '<object>'),
    ...changed,
    ...(hasStandIns ? ['calls'] : []),
  ];
  return { scene: { setup, call: made, isVoid: declared.result === 'void', seen: [...new Set(seen)] }, imports };
}

function standInFor(name: string, type: string, supplied: Map<string, string>): string {
  const answers = [...supplied].reverse().flatMap(([question, answer]) => {
    const method = question.startsWith(`${name}.`) && /\.(\w+)\(/.exec(question)?.[1];
    return method ? [`"${method}"`, answer.replace(/^throw /, '')] : [];
  });
  return `standIn(${[`${type.replace(/<.*/, '')}.class`, 'calls', ...answers].join(', ')})`;
}
