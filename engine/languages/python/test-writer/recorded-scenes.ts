import { firstLine, lastLine, loadGrammar, type SyntaxNode } from '../../../syntax/grammar';
import type { Snapshot } from '../../observations';
import { type RecordedWitness, type TestSubject, Unwritable } from '../../test-writer';
import type { Model } from './add-test';
import { Literals, type Scene } from './scene';

type Staged = { scene: Scene; model: Model };

const longestLiteral = 120;
const isAssertion = ({ text }: SyntaxNode) => /^(assert\b|self\.assert)/.test(text);

/** Builds on the test that made the call: up to that call, as a whole, or with the function watched. */
export async function recordedScenes(subject: TestSubject, witness: RecordedWitness): Promise<Staged[]> {
  const text = subject.workspace.read(witness.test.file) ?? '';
  return (await loadGrammar('python')).read(text, (root) => {
    const test = definitionOf(root, witness);
    const statements = test
      ?.childForFieldName('body')
      ?.namedChildren.filter((each) => !/^(comment|string)$/.test((each.firstNamedChild ?? each).type));
    if (!test || !statements) throw new Unwritable(`${witness.test.id} is not a function of its own file`);
    const model = modelOf(test, witness);
    const bound = [
      ...test.descendantsOfType('assignment').map((each) => each.childForFieldName('left')),
      ...(test.childForFieldName('parameters')?.namedChildren ?? []),
    ];
    const locals = [
      ...new Set(bound.flatMap((each) => /^(?!self$|result$)[\w.]+(?=$|:)/.exec(each?.text ?? '')?.[0] ?? [])),
    ];
    const fields = [...new Set(test.text.match(/\bself\.(?!assert)\w+/g))];
    const subjects = [...locals, ...fields];
    const whole: Scene = { imports: [], setup: statements.flatMap(linesOf), patches: [], after: [], subjects };
    const makers = [
      () => upToCall(subject, witness, statements, subjects, test.text.startsWith('async')),
      () => (witness.variation ? undefined : whole),
      () => watched(subject, witness, statements, subjects),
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
  const name = test.titles.at(-1)?.replace(/\[.*/s, '');
  const namesakes = root
    .descendantsOfType('function_definition')
    .filter((each) => each.childForFieldName('name')?.text === name);
  return namesakes.find((each) => lastLine(each) >= (test.definition?.line ?? 0));
}

/** Without the indentation of its first line. */
const linesOf = (node: SyntaxNode): string[] =>
  node.text
    .split('\n')
    .map((line, at) => (at > 0 ? line.replace(new RegExp(`^[ \\t]{0,${node.startPosition.column}}`), '') : line));

function modelOf(test: SyntaxNode, { test: { file }, variant }: RecordedWitness): Model {
  const whole = test.parent?.type === 'decorated_definition' ? test.parent : test;
  const decorators = whole.namedChildren.flatMap((each) => {
    if (each.type !== 'decorator') return [];
    // Only the case that made the call is kept.
    const cases = /parametrize/.test(each.text) ? each.descendantsOfType('argument_list')[0]?.namedChildren : undefined;
    const own = cases?.[1]?.namedChildren.filter(({ type }) => type !== 'comment');
    const isListed = own?.length === variant.of && /^(list|tuple)$/.test(cases?.[1]?.type ?? '');
    return isListed ? [`@pytest.mark.parametrize(${cases?.[0]?.text}, [${own[variant.at]?.text}])`] : linesOf(each);
  });
  const parameters = test.childForFieldName('parameters')?.text.replace(/\s*\n\s*/g, ' ') ?? '()';
  return {
    file,
    decorators,
    parameters,
    isAsync: test.text.startsWith('async'),
    startLine: firstLine(whole),
    endLine: lastLine(whole),
  };
}

/** The test as far as its own call of the function, which is then made with the varied input. */
function upToCall(
  subject: TestSubject,
  witness: RecordedWitness,
  statements: SyntaxNode[],
  subjects: string[],
  isAsync: boolean,
): Scene | undefined {
  const [name, owner] = subject.function.split('.').reverse();
  const isMeant = (call: SyntaxNode) =>
    call.childForFieldName('function')?.text.split('.').at(-1) === (name === '__init__' ? owner : name);
  const calls = statements.flatMap((statement, at) =>
    statement
      .descendantsOfType('call')
      .filter(isMeant)
      .map((call) => ({ call, at })),
  );
  const { call, at } = calls[witness.ordinal] ?? {};
  if (!call) return undefined;
  const literals = new Literals(subject);
  const setup = statements.slice(0, at).flatMap(linesOf);
  const given = call.childForFieldName('arguments')?.namedChildren.filter(({ type }) => type !== 'comment') ?? [];
  const texts = given.map((each) =>
    linesOf(each)
      .join(' ')
      .replace(/\s{2,}/g, ' '),
  );
  let callee = call.childForFieldName('function')?.text ?? '';
  const { variation, call: live } = witness;
  const [input = ''] = (variation && live?.inputs[variation.input]) ?? [];
  if (variation) {
    const position = variation.input - (/^(self|cls)$/.test(live?.inputs[0]?.[0] ?? '') ? 1 : 0);
    const keyword = texts.findIndex((each) => each.startsWith(`${input}=`));
    const place =
      keyword >= 0 ? keyword : given[position] && given[position].type !== 'keyword_argument' ? position : texts.length;
    const prefix = keyword >= 0 || place === texts.length ? `${input}=` : '';
    const name = position < 0 ? 'instance' : input;
    const { value, statements: changes } = varied(witness, name, literals);
    const original = position < 0 ? callee.replace(/\.\w+$/, '') : texts[place]?.slice(prefix.length);
    if (!value) setup.push(...(original === name ? [] : [`${name} = ${original}`]), ...changes);
    if (position < 0) callee = callee.replace(/^.*(?=\.\w+$)/s, name);
    else texts[place] = prefix + (value ?? name);
  }
  const made = `${callee}(${texts.join(', ')})`;
  const isRun = /\b(run|run_until_complete)\($/.test(
    call.parent?.parent?.text.slice(0, call.startIndex - call.parent.parent.startIndex) ?? '',
  );
  const isGenerator = typeof live?.result === 'object' && live.result.type === 'generator';
  const act =
    isAsync && call.parent?.type === 'await'
      ? `await ${made}`
      : isRun
        ? `asyncio.run(${made})`
        : isGenerator
          ? `list(${made})`
          : made;
  return {
    imports: literals.imports,
    setup,
    patches: [],
    act,
    after: [],
    subjects: [...new Set([...subjects, ...(input ? [input] : [])])],
  };
}

/** The whole test, with the function wrapped so that one input is varied and its results are kept. */
function watched(subject: TestSubject, witness: RecordedWitness, statements: SyntaxNode[], subjects: string[]): Scene {
  const { variation, call, ordinal, importers } = witness;
  const literals = new Literals(subject);
  const [name = '', owner] = subject.function.split('.').reverse();
  const isAsync = new RegExp(`async def ${name}\\(`).test(subject.workspace.read(subject.path) ?? '');
  const [input = ''] = (variation && call?.inputs[variation.input]) ?? [];
  const place = `given.arguments["${input}"]`;
  const { value, statements: changes = [] } = variation ? varied(witness, place, literals) : {};
  const varying = value ? [`${place} = ${value}`] : changes;
  const wrapper = [
    'given = inspect.signature(real).bind(*args, **kwargs)',
    ...(variation
      ? ['given.apply_defaults()', `if len(calls) == ${ordinal}:`, ...varying.map((line) => `    ${line}`)]
      : []),
    'calls.append(given.arguments)',
    `results.append(${isAsync ? 'await ' : ''}real(*given.args, **given.kwargs))`,
    'return results[-1]',
  ];
  const isImported = new RegExp(`^from .* import (\\([^)]*|.*)\\b${name}\\b`, 'm').test(
    subject.workspace.read(witness.test.file) ?? '',
  );
  const homes = owner
    ? [`"${subject.moduleName}.${subject.function}"`]
    : [subject.moduleName, ...importers].map((each) => `"${each}.${name}"`);
  const patches = [...homes, ...(isImported && !owner ? [`f"{__name__}.${name}"`] : [])].map(
    (target) => `patch(${target}, watched)`,
  );
  // What the test expects of its own inputs need not hold for the varied one.
  const kept = statements.flatMap((each) => (variation && isAssertion(each) ? callsIn(each) : linesOf(each)));
  const setup = [
    `real, calls, results = ${literals.imported(subject.function)}, [], []`,
    `${isAsync ? 'async ' : ''}def watched(*args, **kwargs):`,
    ...wrapper.map((line) => `    ${line}`),
    `with ${[...patches, ...(variation ? ['contextlib.suppress(Exception)'] : [])].join(', ')}:`,
    ...(kept.length > 0 ? kept : ['pass']).map((line) => `    ${line}`),
  ];
  return {
    imports: literals.imports,
    setup,
    patches: [],
    after: [],
    subjects: [`results[${ordinal}]`, 'len(results)', `calls[${ordinal}]`, ...subjects],
  };
}

/** The outermost calls that an assertion makes on its way. */
function callsIn(assertion: SyntaxNode): string[] {
  const calls = assertion.descendantsOfType(['call', 'await']).filter(({ text }) => !text.startsWith('self.assert'));
  const isInner = (call: SyntaxNode) =>
    calls.some(
      (other) => other.id !== call.id && other.startIndex <= call.startIndex && other.endIndex >= call.endIndex,
    );
  return calls.filter((call) => !isInner(call)).flatMap(linesOf);
}

/** The varied input as a literal, or else the statements that vary it where it lies. */
function varied(
  { variation, call }: RecordedWitness,
  name: string,
  literals: Literals,
): { value?: string; statements: string[] } {
  const whole = variation && call?.inputs[variation.input]?.[1];
  if (!variation || whole === undefined) throw new Unwritable('the varied input was not recorded');
  const { path, change } = variation;
  try {
    const value = literals.of(whole);
    if (value.length <= longestLiteral) return { value, statements: [] };
  } catch (error) {
    if (!(error instanceof Unwritable)) throw error;
  }
  let [place, part]: [string, Snapshot | undefined] = [name, whole];
  for (const label of path) {
    const holder: Snapshot | undefined = part;
    place += typeof holder === 'object' && holder.shape ? `[${label}]` : `.${label}`;
    part = typeof holder === 'object' ? holder.entries.find(([each]) => each === label)?.[1] : undefined;
  }
  const source = change.kind === 'drop' ? '' : literals.of(part ?? 'None');
  if (typeof whole === 'object' && /^(DataFrame|Series)$/.test(whole.type)) {
    const [, row, column] = path;
    const label = `${name}.index[${row}]`;
    if (row === undefined || change.kind === 'drop')
      return { statements: [`${name} = ${name}.${row ? `drop(${label})` : 'head(0)'}`] };
    return {
      statements: [
        `${name} = ${name}.copy()`,
        `${name}.loc[${[label, ...(column ? [column] : [])].join(', ')}] = ${source}`,
      ],
    };
  }
  if (change.kind === 'drop') return { statements: [`del ${place}`] };
  // A frozen object refuses a plain assignment.
  const [, holder, field] = /^(.*)\.(\w+)$/s.exec(place) ?? [];
  const isFrozen = field && /frozen\s*=\s*True/.test(literals.sourceText());
  return { statements: [isFrozen ? `object.__setattr__(${holder}, "${field}", ${source})` : `${place} = ${source}`] };
}
