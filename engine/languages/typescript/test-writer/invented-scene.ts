import fs from 'node:fs';
import { isBuiltin } from 'node:module';
import { type GivenCall, staged } from '../../given-calls';
import { type InventedWitness, type TestSubject, Unwritable } from '../../test-writer';
import { timeZoneKey } from '../../value-plans';
import { givenKeys, laterCalls, momentOf, sameObjects, WitnessValues } from '../../witness-values';
import type { Modules } from '../contract-checks/module-names';
import { spyOn } from './assertions';
import { importFor, type TestImport } from './imports';
import { Inputs, type TypedStyle } from './inputs';
import { importOf, type Scene } from './scene';

/** Writes a witness's inputs as statements: real objects as they were made, and stand-ins as objects with mocks. */
export function inventedScene(
  subject: TestSubject,
  witness: InventedWitness,
  style: TypedStyle,
  modules: Modules,
): Scene {
  const { old, new: now, difference, use, named = [] } = witness;
  const { details } = old;
  if (!details?.call) throw new Unwritable('it lies in an inner function, which a test cannot call');
  if (!['returned', 'raised'].includes(old.outcome))
    throw new Unwritable('the old version does not return on these inputs');
  const zone = details.injected.find(({ key }) => key === timeZoneKey)?.value;
  if (zone) throw new Unwritable(`it needs the time zone ${zone}, which one test cannot set for itself`);
  if (subject.function.includes('#')) throw new Unwritable('it is private, so a test cannot call it');
  const imports: TestImport[] = [];
  const mention = mentioning(subject, modules, imports);
  const values = new WitnessValues(witness);
  const inputs = new Inputs(values, style, mention, momentOf(difference));
  const { receiver, form, arguments: parameters } = details.call;
  const [root = '', ...members] = subject.function.split('.');
  const imported = subject.function.startsWith('import ') ? undefined : importOf(subject, root);
  const owner = [imported?.name, ...members.slice(0, -1)].join('.');
  const instance = receiver && form !== 'constructor' ? inputs.instance(receiver, owner) : undefined;
  const callee = instance ? `${instance}.${members.at(-1)}` : [imported?.name, ...members].join('.');
  const isLookedAt = Boolean(use) || difference.aspect === 'state' || sameObjects(difference) !== undefined;
  const given = parameters
    .map(({ key, prefix }) => prefix + inputs.argument(key, isLookedAt, Boolean(use) || named.includes(key)))
    .join(', ');
  const forms = {
    plain: `${callee}(${given})`,
    coroutine: `${callee}(${given})`,
    generator: `[...${callee}(${given})]`,
    property: given ? `(${callee} = ${given})` : callee,
    constructor: `new ${owner}(${given})`,
  };
  const isAwaited = [old, now].map((each) => each.details?.state?.awaited === true);
  const call = use?.expression ?? forms[form];
  // Whether it has to be awaited may be the very difference.
  const act = isAwaited[0] ? `await ${call}` : call;
  const outside = [
    ...values.outsideCalls(givenKeys(witness)),
    ...(difference.aspect === 'output' ? consoleMethods(subject) : []),
  ];
  const cleanup = replaceOutside(outside, subject, inputs, style, imports);
  // A run notes what an emitter sends, though the emitter is real.
  if (
    instance &&
    values.constructed[receiver ?? '']?.length &&
    values.events.some(({ target }) => target === `${receiver}.emit`)
  ) {
    const [spy, restore] = spyOn(style, instance, 'emit', '() => true');
    cleanup.push(`${inputs.declare('emit spy', spy)}.${restore};`);
  }
  const place = (key: string) =>
    /^result\b/.test(key) ? key : form === 'constructor' ? key.replace(/^this/, 'result') : inputs.access(key);
  const [same, later] = [sameObjects(difference), laterCalls(difference)];
  const reading = later && place(later.reading.replace(/^\[\.{3}(.*)\]$/, '$1'));
  const isAnswered = /[()[]/.test(later?.reading ?? '');
  const [variable = ''] = difference.path.split(/[.[]/);
  const isExported = difference.aspect === 'state' && subject.links.exports?.has(variable);
  const subjects = [
    ...(same?.every(place) ? [same.map(place).join(' === ')] : []),
    ...(reading ? [isAnswered ? 'answer' : reading] : []),
    ...inputs.variables(),
    ...(isExported ? [mention(variable)] : []),
  ];
  const after = later?.steps.flatMap((step) => (place(step) ? `${place(mention(step))};` : [])) ?? [];
  if (reading && isAnswered)
    after.push(`const answer = ${later.reading.startsWith('[') ? `[...${reading}]` : `await ${mention(reading)}`};`);
  return {
    imports: [...(imported ? [imported] : []), ...imports],
    setup: inputs.setup,
    act,
    after,
    subjects,
    cleanup,
    variableOf: (key) => inputs.access(key),
  };
}

export function givenScene(subject: TestSubject, witness: InventedWitness, call: GivenCall, modules: Modules): Scene {
  const imports: TestImport[] = [];
  const declare = (name: string, source: string) => `const ${name} = ${source};`;
  const { setup, expression, subjects } = staged(call, witness.difference.path, declare);
  mentioning(subject, modules, imports)([...setup, expression].join('\n'));
  const act = witness.old.details?.state?.awaited ? `await ${expression}` : expression;
  return { imports, setup, act, after: [], subjects, cleanup: [] };
}

/** Sees to the imports that a piece of source needs. */
export function mentioning(subject: TestSubject, modules: Modules, imports: TestImport[]) {
  return (source: string): string => {
    const names =
      source.replace(/'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"/g, '').match(/(?<![\w$.])[A-Za-z_$][\w$]*(?![\w$:])/g) ?? [];
    imports.push(...names.flatMap((name) => importFor({ from: subject.path, name }, modules) ?? []));
    return source;
  };
}

/** Puts mocks in the place of functions outside the arguments, and gives the statements that put those back. */
export function replaceOutside(
  outside: string[],
  subject: TestSubject,
  inputs: Inputs,
  style: TypedStyle,
  imports: TestImport[],
): string[] {
  const cleanup: string[] = [];
  for (const name of new Set(outside)) {
    const place = homeOf(asCalled(name, subject), subject, imports);
    if (!place) continue;
    const [spy, restore] = spyOn(style, place[0], place[1], inputs.cast(inputs.implementation(name)));
    cleanup.push(`${inputs.declare(`${name} spy`, spy)}.${restore};`);
  }
  return cleanup;
}

/** A run knows `fs.writeFileSync` as `fs.writeFile`, since either does the same. */
function asCalled(name: string, { workspace, path }: TestSubject): string {
  const [root, method] = name.split('.');
  const text = workspace.read(path) ?? '';
  const isSync = root === 'fs' && `${method}Sync` in fs && /Sync\(/.test(text) && !text.includes(`.${method}(`);
  return isSync ? `${name}Sync` : name;
}

const consoleMethods = ({ workspace, path }: TestSubject): string[] =>
  workspace.read(path)?.match(/\bconsole\.\w+/g) ?? [];

/** The object and the method to replace: a global, a member of one, or a function of a module that is imported whole. */
function homeOf(name: string, { links }: TestSubject, imports: TestImport[]): [string, string] | undefined {
  const [root = '', ...members] = name.split('.');
  const method = members.pop();
  const module = [...links.imports.values()].find((each) => each.module.replace(/^node:/, '') === root)?.module;
  if (method && module && (isBuiltin(module) || !module.startsWith('.')))
    imports.push({ from: module, name: root, isDefault: true });
  else if (!(root in globalThis)) return undefined;
  return method ? [[root, ...members].join('.'), method] : ['globalThis', root];
}
