import { basename, extname } from 'node:path';
import type { Snapshot } from '../../observations';
import { type TestDraft, type TestSubject, Unwritable } from '../../test-writer';
import { timeZoneKey } from '../../value-plans';
import { type ModuleNames, Modules } from '../contract-checks/module-names';
import { addTypeScriptTest, type TypeScriptTest } from './add-test';
import type { TestImport } from './imports';
import { Script } from './script';
import { isTypeScript, testFileFor } from './test-style';

/** Writes a witness as a test in the project's framework, in the module's test file. */
export async function draftTypeScriptTest(subject: TestSubject): Promise<TestDraft> {
  const names = (await Modules.of(subject.workspace)).namesOf(subject.path);
  try {
    return await addTypeScriptTest(subject, ({ hasExpect }) => testOf(subject, !hasExpect, names));
  } catch (error) {
    if (!(error instanceof Unwritable)) throw error;
    return { outcome: 'declined', reason: `The witness cannot be written as a test: ${error.message}.` };
  }
}

function testOf(subject: TestSubject, usesAssert: boolean, names: ModuleNames): TypeScriptTest {
  const { old, new: now, difference } = subject;
  const { details, exception } = old;
  if (!details?.call) throw new Unwritable('it lies in an inner function, which a test cannot call');
  if (!['returned', 'raised'].includes(old.outcome))
    throw new Unwritable('the old version does not return on these inputs');
  const zone = details.injected.find(({ key }) => key === timeZoneKey)?.value;
  if (zone) throw new Unwritable(`it needs the time zone ${zone}, which one test cannot set for itself`);
  const at = difference.aspect === 'calls' ? Number(/^call (\d+)/.exec(difference.path)?.[1]) - 1 : -1;
  const effects = [old, now].map(
    (each) => each.details?.events.filter(({ kind }) => !/^(un)?set|query$/.test(kind)) ?? [],
  );
  const watched = effects[0]?.[at]?.target ?? effects[1]?.[at]?.target;
  const script = new Script(subject, isTypeScript(testFileFor(subject)), watched);
  const { receiver, form, arguments: parameters } = details.call;
  const [root = '', ...members] = subject.function.replace('default export', 'default').split('.');
  const imported = importOf(subject, root, names);
  const owner = [imported.name, ...members.slice(0, -1)].join('.');
  const path = [imported.name, ...members].join('.');
  if (path.includes('#')) throw new Unwritable('it is private, so a test cannot call it');
  const callee = receiver ? `${script.instance(receiver, owner)}.${members.at(-1)}` : path;
  const [, shared] =
    /^(?:the argument )?(\S+) itself$/.exec(difference.old === 'a copy' ? difference.new : difference.old) ?? [];
  const given = parameters
    .map(({ key, prefix }) => prefix + script.argument(key, difference.aspect === 'state' || shared !== undefined))
    .join(', ');
  const isAsync = details.state?.awaited === true;
  const forms = {
    ...{ plain: `${callee}(${given})`, coroutine: `${callee}(${given})`, generator: `[...${callee}(${given})]` },
    ...{
      property: given ? `${callee} = ${given}` : callee,
      constructor: `new ${callee.replace(/\.constructor$/, '')}(${given})`,
    },
  };
  const call = forms[form];
  const awaited = isAsync ? `await ${call}` : call;

  const equal = (actual: string, expected: string) =>
    usesAssert ? `assert.deepStrictEqual(${actual}, ${expected});` : `expect(${actual}).toStrictEqual(${expected});`;
  const throwing = () => {
    const message = exception?.deliberate ? JSON.stringify(exception.message) : '';
    const expected = message && `, { message: ${message} }`;
    if (usesAssert)
      return isAsync ? `await assert.rejects(${call}${expected});` : `assert.throws(() => ${call}${expected});`;
    return isAsync
      ? `await expect(${call}).rejects.toThrow(${message});`
      : `expect(() => ${call}).toThrow(${message});`;
  };
  const act = exception ? throwing() : `${awaited};`;
  const assertions = (): string[] => {
    if (difference.aspect === 'state') {
      const [key, value] = placeOf(subject);
      return [act, equal(script.access(key), script.expression(value))];
    }
    if (difference.aspect === 'calls') {
      if (!script.setup.some((line) => line.startsWith('const calls')))
        throw new Unwritable(`it concerns ${watched ?? difference.path}, which is not among the function's arguments`);
      const calls = effects[0]?.filter(({ target }) => target === watched) ?? [];
      const lists = calls.map((each) => script.expression({ type: '[]', entries: each.arguments }));
      return [act, equal('calls', `[${lists.join(', ')}]`)];
    }
    if (difference.aspect === 'output') throw new Unwritable('it shows only in what is printed');
    if (exception) return [act];
    if (shared) {
      const isSame = `${difference.path} === ${/^result[.[]/.test(shared) ? shared : script.access(shared)}`;
      return [`const result = ${awaited};`, equal(isSame, String(difference.old !== 'a copy'))];
    }
    const result = details.state?.result ?? 'undefined';
    // An object need not have a literal for one of its fields to be checked.
    const field =
      typeof result === 'object' &&
      !result.shape &&
      result.type !== '{}' &&
      result.entries.find(([name]) => difference.path.split(/[.[]/)[1] === name);
    return [
      field
        ? equal(`${isAsync ? `(${awaited})` : call}.${field[0]}`, script.expression(field[1]))
        : equal(awaited, script.expression(result)),
    ];
  };
  const body = assertions();
  return { title: `${path} keeps its behaviour`, body: [...script.setup, ...body], imports: [imported], isAsync };
}

/** The place that the two versions leave differently, with what the old one leaves there. */
function placeOf({ old, difference }: TestSubject): [string, Snapshot] {
  const isAround = (key: string) =>
    difference.path.startsWith(key) && /^($|[.[])/.test(difference.path.slice(key.length));
  const assigned = old.details?.events.findLast(({ kind, target }) => kind === 'set' && isAround(target));
  if (assigned) return [assigned.target, assigned.arguments[0]?.[1] ?? 'undefined'];
  const found = Object.entries(old.details?.state?.invented ?? {}).findLast(([key]) => isAround(key));
  if (!found) throw new Unwritable(`the old version does not set ${difference.path} through an argument`);
  return found;
}

function importOf({ path }: TestSubject, root: string, { exports }: ModuleNames): TestImport {
  if (root === 'default')
    return { from: path, name: basename(path, extname(path)).replace(/^\d|\W/g, '_'), isDefault: true };
  const exported = exports.get(root);
  if (!exported) throw new Unwritable(`${root} is not exported`);
  return { from: path, name: root, isDefault: exported === 'default', ...(exported !== root && { exported }) };
}
