import {
  type InventedWitness,
  type Staging,
  type TestSubject,
  Unwritable,
  type WitnessWriter,
} from '../../test-writer';
import { packageOf } from '../syntax/header';
import { draftTest, type NewTest } from './add-test';
import { recordedScene } from './recorded-scene';
import { type Scene, statementsFor } from './scene';

export const javaWitnessWriter: WitnessWriter = {
  async invented(subject, witness) {
    const { scene, imports } = inventedScene(witness);
    return [staging(subject, scene, { imports })];
  },
  async recorded(subject, witness) {
    const { scene, beside } = await recordedScene(subject, witness);
    return [staging(subject, scene, { imports: [], beside })];
  },
  call(name, { receiver, arguments: given, form, name: called }, textOf) {
    const parts = name.split('.');
    const isConstructor = form === 'constructor' || (!called && parts.at(-1) === parts.at(-2));
    const own = called ?? (receiver || isConstructor ? parts.at(-1) : name);
    const instance = receiver ? `${textOf(receiver).match(/^new .*\)$/)?.[0] ?? receiver}.` : '';
    return `${isConstructor ? 'new ' : instance}${own}(${given.map(({ key }) => textOf(key)).join(', ')})`;
  },
};

function staging(subject: TestSubject, scene: Scene, more: Pick<NewTest, 'imports' | 'beside'>): Staging {
  const packageName = packageOf(subject.workspace.read(more.beside?.file ?? subject.path) ?? '') || subject.moduleName;
  const title = `${subject.function.split('.').at(-1)} keeps its behaviour`;
  const text = [...scene.setup, scene.call].join('\n');
  const isNeeded = (type: string) =>
    type.replace(/\.[^.]+$/, '') !== packageName && text.includes(type.replace(/^.*\./, ''));
  return (expected) =>
    draftTest({
      home: subject,
      packageName,
      title,
      imports: more.imports.filter(isNeeded),
      beside: more.beside,
      body: (junit) => statementsFor(scene, expected, junit),
    });
}

function inventedScene({ old, new: now, difference }: InventedWitness): { scene: Scene; imports: string[] } {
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
