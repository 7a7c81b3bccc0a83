import { type GivenCall, staged } from '../../given-calls';
import type { RunEvent } from '../../observations';
import { type InventedWitness, type TestSubject, Unwritable } from '../../test-writer';
import { givenKeys, laterCalls, momentOf, sameObjects, WitnessValues } from '../../witness-values';
import { Inputs } from './inputs';
import { Literals, type Scene } from './scene';

/** Writes a witness's inputs as statements: real objects as they were made, and stand-ins as mocks. */
export function inventedScene(subject: TestSubject, witness: InventedWitness): Scene {
  const { old, difference, use, named = [] } = witness;
  const call = old.details?.call;
  if (!call) throw new Unwritable('it lies in an inner function, which a test cannot call');
  if (!['returned', 'raised', 'exited'].includes(old.outcome))
    throw new Unwritable('the old version does not return on these inputs');
  const [literals, values] = [new Literals(subject), new WitnessValues(witness)];
  const inputs = new Inputs(values, literals, call.form === 'coroutine');
  const patches = values.outsideCalls(givenKeys(witness)).flatMap((name) => {
    const isReal = values.events.some(({ kind, target }) => target === name && /^(log|write)$/.test(kind));
    const target = !isReal && patchTarget(name, subject);
    return target ? `patch("${target}", ${inputs.mock(name)})` : [];
  });
  const members = subject.function.split('.');
  const isConstructor = members.at(-1) === '__init__';
  const receiver =
    call.receiver && !isConstructor ? inputs.named(call.receiver, members.slice(0, -1).join('.')) : undefined;
  const isLookedAt = difference.aspect === 'state' || sameObjects(difference) !== undefined;
  const given = call.arguments.map(
    ({ key, prefix }) =>
      prefix +
      (use || named.includes(key) || (isLookedAt && inputs.isMutable(key)) ? inputs.named(key) : inputs.source(key)),
  );
  const callee = receiver
    ? `${receiver}.${members.at(-1)}`
    : use
      ? ''
      : literals.imported(members.slice(0, isConstructor ? -1 : undefined).join('.'));
  const made = use
    ? literals.source(use.expression)
    : call.form === 'property'
      ? callee
      : `${callee}(${given.join(', ')})`;
  const forms: Record<string, string> = { generator: `list(${made})`, coroutine: `asyncio.run(${made})` };
  const reader = call.reading && readers(made)[call.reading];

  const place = (key: string) =>
    /^result\b/.test(key) ? key : isConstructor ? key.replace(/^\w+/, 'result') : inputs.access(key);
  const [moment, same, later] = [momentOf(difference), sameObjects(difference), laterCalls(difference)];
  const [effect, held] = moment?.map(place) ?? [];
  if (effect && held) inputs.setup.push('seen = []', `${effect}.side_effect = lambda *_, **__: seen.append(${held})`);
  const [root = ''] = difference.path.split(/[.[]/);
  const isGlobal = difference.aspect === 'state' && !givenKeys(witness).includes(root) && /^\w+$/.test(root);
  const module = subject.moduleName.split('.').at(-1);
  const files = inputs.files();
  const written = [...new Set(values.events.flatMap((event) => pathWrittenBy(event) ?? []))];
  // The runs found every folder in place, but for those that the code made.
  const makesFolders = values.events.some(({ target }) => target === 'os.mkdir');
  const folders = written
    .filter((name) => name.includes('/') && !makesFolders)
    .map((name) => `${literals.imported('Path')}(${name}).parent.mkdir(parents=True, exist_ok=True)`);
  const subjects = [
    ...written.map((name) => `${literals.imported('Path')}(${name})`),
    ...(effect && held ? ['seen'] : []),
    ...(same?.every(place) ? [same.map(place).join(' is ')] : []),
    ...(later ? [place(later.reading) ?? []].flat() : []),
    ...inputs.variables(),
    ...(isGlobal
      ? [root === 'os' ? `os.environ.get(${/\[(.*?)\]/.exec(difference.path)?.[1]})` : `${module}.${root}`]
      : []),
  ];
  const owner = subject.moduleName.split('.').slice(0, -1).join('.');
  const moduleImport = root === 'os' ? 'import os' : owner ? `from ${owner} import ${module}` : `import ${module}`;
  return {
    imports: [...(old.details?.imports ?? []), ...literals.imports, ...(isGlobal ? [moduleImport] : [])],
    setup: [...inputs.setup, ...folders, ...files, ...(reader?.definition ?? [])],
    needsFolder: files.length > 0 || written.length > 0,
    patches: [...(old.details?.contexts ?? []), ...patches, ...inputs.environment()],
    act: reader?.act ?? forms[call.form] ?? made,
    after: later?.steps.flatMap((step) => place(literals.source(step)) ?? []) ?? [],
    subjects,
    variableOf: (key) => inputs.access(key),
  };
}

/** What one expression cannot read takes a small function. */
const readers = (made: string) => ({
  'async-items': {
    definition: ['async def collect():', `    return [each async for each in ${made}]`],
    act: 'asyncio.run(collect())',
  },
  context: { definition: ['def enter():', `    with ${made} as entered:`, '        return entered'], act: 'enter()' },
  'async-context': {
    definition: ['async def enter():', `    async with ${made} as entered:`, '        return entered'],
    act: 'asyncio.run(enter())',
  },
});

export function givenScene(subject: TestSubject, { old, difference }: InventedWitness, call: GivenCall): Scene {
  const literals = new Literals(subject);
  const { setup, expression, subjects } = staged(call, difference.path, (name, source) => `${name} = ${source}`);
  for (const code of [...setup, expression]) literals.source(code);
  const isAwaited = call.awaits || old.details?.state?.awaited;
  const act = isAwaited ? `asyncio.run(${expression})` : expression;
  return { imports: literals.imports, setup, needsFolder: false, patches: [], act, after: [], subjects };
}

/** As a literal. Only a relative path can lie in the test's own folder. */
function pathWrittenBy({ kind, target, text }: RunEvent): string | undefined {
  const file = /^<(.+)>\.write$/.exec(target)?.[1];
  const name = file ? JSON.stringify(file) : /'[^']+'/.exec(text)?.[0];
  return kind === 'write' && name && name[1] !== '/' ? name : undefined;
}

/** Where the module under test looks a function up. */
function patchTarget(name: string, { links, moduleName, workspace, path }: TestSubject): string | undefined {
  const [root = ''] = name.split('.');
  for (const [local, { module, name: imported }] of links.imports) {
    const whole = imported === '*' ? module : `${module.replace(/^\.+/, '')}.${imported}`;
    if (imported !== '*' && `${name}.`.startsWith(`${whole}.`))
      return `${moduleName}.${local}${name.slice(whole.length)}`;
    if (imported === '*' && whole.split('.')[0] === root) return name;
  }
  if (/^(open|input)$/.test(name)) return `builtins.${name}`;
  const isBound = links.imports.has(root) || new RegExp(`^${root}\\b[^=\\n]*=`, 'm').test(workspace.read(path) ?? '');
  return isBound ? `${moduleName}.${name}` : undefined;
}
