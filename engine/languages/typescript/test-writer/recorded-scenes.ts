import { firstLine, lastLine, type SyntaxNode } from '../../../syntax/grammar';
import type { Snapshot } from '../../observations';
import { type RecordedWitness, type TestSubject, Unwritable } from '../../test-writer';
import { grammarFor, type Model } from './add-test';
import { spyOn } from './assertions';
import { importOf, isName, literalOf, type Scene } from './scene';
import { isTypeScript, testStyleOf } from './test-style';

type Staged = { scene: Scene; model: Model };

const longestLiteral = 120;
const isAssertion = ({ text }: SyntaxNode) => /^(await )?(expect\(|assert[.(])/.test(text);
const empty = { imports: [], after: [], cleanup: [] };

/** Builds on the test that made the call: up to that call, as a whole, or with the function watched. */
export async function recordedScenes(subject: TestSubject, witness: RecordedWitness): Promise<Staged[]> {
  const { file } = witness.test;
  const text = subject.workspace.read(file) ?? '';
  return (await grammarFor(file)).read(text, (root) => {
    const test = definitionOf(root, witness);
    const callback = test?.childForFieldName('arguments')?.namedChildren.findLast(({ type }) => /function/.test(type));
    const body = callback?.childForFieldName('body');
    if (!test || !callback || !body) throw new Unwritable(`${witness.test.id} is not written out in its file`);
    const statements =
      body.type === 'statement_block' ? body.namedChildren.filter(({ type }) => type !== 'comment') : [body];
    const parameters = callback.childForFieldName('parameters')?.text ?? '()';
    const model: Model = {
      file,
      opening: openingOf(test, witness),
      parameters,
      startLine: firstLine(test),
      endLine: lastLine(test),
    };
    const upTo = (count?: number) => {
      const declared = statements
        .slice(0, count)
        .filter(({ type }) => /declaration$/.test(type))
        .flatMap((each) => each.namedChildren);
      const patterns = declared.flatMap((each) => each.childForFieldName('name') ?? []);
      const own = patterns.flatMap((each) =>
        each.descendantsOfType(['identifier', 'shorthand_property_identifier_pattern']).map(({ text }) => text),
      );
      const shared = [...text.matchAll(/\blet ([\w$]+)/g)].flatMap(([, name = '']) =>
        test.text.includes(name) ? name : [],
      );
      return [...new Set([...own, ...shared, ...(/\brender\(/.test(test.text) ? ['document.body'] : [])])];
    };
    const whole: Scene = { ...empty, setup: statements.flatMap(linesOf), subjects: upTo() };
    const makers = [
      () => upToCall(subject, witness, statements, upTo),
      () => (witness.variation ? undefined : whole),
      () => watched(subject, witness, statements, upTo()),
    ];
    return makers.flatMap((make) => {
      try {
        const scene = make();
        return scene ? [{ scene, model }] : [];
      } catch (error) {
        if (error instanceof Unwritable) return [];
        throw error;
      }
    });
  });
}

function definitionOf(root: SyntaxNode, { test }: RecordedWitness): SyntaxNode | undefined {
  const tests = root
    .descendantsOfType('call_expression')
    .filter((each) => /^(it|test|specify)\b/.test(each.text) && each.parent?.type === 'expression_statement');
  const line = test.definition?.line ?? 0;
  const titleOf = (each: SyntaxNode) => each.childForFieldName('arguments')?.firstNamedChild?.text.slice(1, -1);
  const around = tests.filter((each) => firstLine(each) <= line && line <= lastLine(each));
  return around.at(-1) ?? tests.find((each) => titleOf(each) === test.titles.at(-1));
}

/** Of a table of cases, only the one that made the call is kept. */
function openingOf(test: SyntaxNode, { variant }: RecordedWitness): string {
  const callee = test.childForFieldName('function');
  const rows = callee?.descendantsOfType('array')[0]?.namedChildren.filter(({ type }) => type !== 'comment');
  return rows?.length === variant.of
    ? `${callee?.childForFieldName('function')?.text}([${rows[variant.at]?.text}])`
    : (callee?.text ?? 'test');
}

function linesOf(node: SyntaxNode): string[] {
  const margin = new RegExp(`^[ \\t]{0,${node.startPosition.column}}`);
  return (/[;}]$/.test(node.text) ? node.text : `${node.text};`)
    .split('\n')
    .map((line, at) => (at > 0 ? line.replace(margin, '') : line));
}

/** The test as far as its own call of the function, which is then made with the varied input. */
function upToCall(
  subject: TestSubject,
  witness: RecordedWitness,
  statements: SyntaxNode[],
  subjectsOf: (count?: number) => string[],
): Scene | undefined {
  const name = subject.function.split('.').at(-1);
  const isMeant = (call: SyntaxNode) => call.childForFieldName('function')?.text.split('.').at(-1) === name;
  const calls = statements.flatMap((statement, at) =>
    statement
      .descendantsOfType('call_expression')
      .filter(isMeant)
      .map((call) => ({ call, at })),
  );
  const { call, at } = calls[witness.ordinal] ?? {};
  if (!call || subjectsOf(at).some((each) => /^(result|error)$/.test(each))) return undefined;
  const setup = statements.slice(0, at).flatMap(linesOf);
  const texts =
    call
      .childForFieldName('arguments')
      ?.namedChildren.filter(({ type }) => type !== 'comment')
      .map(({ text }) => text.replace(/\s*\n\s*/g, ' ')) ?? [];
  const { variation, call: live } = witness;
  if (variation) {
    const position = variation.input - (live?.inputs[0]?.[0] === 'this' ? 1 : 0);
    const { value, statements: changes } = varied(witness, 'varied');
    if (!value) setup.push(`const varied = ${untyped(`structuredClone(${texts[position]})`, witness)};`, ...changes);
    while (texts.length < position) texts.push('undefined');
    texts[position] = value ?? 'varied';
  }
  const isAwaited = /\b(await|resolves|rejects)\b/.test(statements[at ?? 0]?.text ?? '');
  const act = `${isAwaited ? 'await ' : ''}${call.childForFieldName('function')?.text}(${texts.join(', ')})`;
  return { ...empty, setup, act, subjects: [...subjectsOf(at), ...(texts.includes('varied') ? ['varied'] : [])] };
}

const untyped = (source: string, { test }: RecordedWitness) => (isTypeScript(test.file) ? `Object(${source})` : source);

/** The whole test, with the function wrapped so that one input is varied and its results are kept. */
function watched(subject: TestSubject, witness: RecordedWitness, statements: SyntaxNode[], subjects: string[]): Scene {
  const { variation, call, ordinal, test } = witness;
  const [root = '', method] = subject.function.split('.');
  const imported = importOf(subject, root);
  const whole = { from: subject.path, name: 'watchedModule', isWhole: true };
  const [owner, key] = method ? [`${imported.name}.prototype`, method] : [whole.name, imported.exported ?? root];
  const place = `given[${(variation?.input ?? 0) - (call?.inputs[0]?.[0] === 'this' ? 1 : 0)}]`;
  const { value, statements: changes = [] } = variation ? varied(witness, place) : {};
  const varying = value ? [`${place} = ${value};`] : [`${place} = structuredClone(${place});`, ...changes];
  const isTyped = isTypeScript(test.file);
  const wrapper = [
    `function (${isTyped ? 'this: unknown, ...rest: unknown[]' : '...rest'}) {`,
    `    const given = ${untyped('rest', witness)};`,
    ...(variation ? [`    if (results.length === ${ordinal}) { ${varying.join(' ')} }`] : []),
    '    results.push(Reflect.apply(real, this, given));',
    '    return results[results.length - 1];',
    isTyped ? '} as never' : '}',
  ];
  const [spy, restore] = spyOn(testStyleOf(subject, test.file), owner, key, wrapper.join('\n'));
  // What the test expects of its own inputs need not hold for the varied one.
  const kept = statements.flatMap((each) => (variation && isAssertion(each) ? actsIn(each) : linesOf(each)));
  const setup = [
    `const real = ${owner}.${key};`,
    `const results${isTyped ? ': unknown[]' : ''} = [];`,
    ...`const spy = ${spy};`.split('\n'),
  ];
  const after = [...kept, `const settled = await Promise.allSettled(results);`];
  return {
    imports: [method ? imported : whole],
    setup,
    after,
    cleanup: [`spy.${restore};`],
    subjects: [`settled[${ordinal}]`, ...subjects],
  };
}

/** What an assertion has to work out, if that makes a call. */
function actsIn(assertion: SyntaxNode): string[] {
  const actual = assertion.descendantsOfType('arguments')[0]?.firstNamedChild;
  return actual?.descendantsOfType('call_expression').length && !/function/.test(actual.type)
    ? [`await Promise.allSettled([${actual.text}]);`]
    : [];
}

/** The varied input as a literal, or else the statements that vary a copy of it. */
function varied({ variation, call }: RecordedWitness, name: string): { value?: string; statements: string[] } {
  const whole = variation && call?.inputs[variation.input]?.[1];
  if (!variation || whole === undefined) throw new Unwritable('the varied input was not recorded');
  const { path, change } = variation;
  const spelt = (snapshot: Snapshot) => {
    try {
      return literalOf(snapshot);
    } catch {
      return undefined;
    }
  };
  const value = spelt(whole);
  if (value && value.length <= longestLiteral) return { value, statements: [] };
  const steps = path.map((label) =>
    isName(label) ? `.${label}` : `[${/^\d+$/.test(label) ? label : JSON.stringify(label)}]`,
  );
  if (change.kind === 'drop')
    return { statements: [`${name}${steps.slice(0, -1).join('')}.splice(${path.at(-1)}, 1);`] };
  return { statements: [`${name}${steps.join('')} = ${change.kind === 'set' ? JSON.stringify(change.value) : '[]'};`] };
}
