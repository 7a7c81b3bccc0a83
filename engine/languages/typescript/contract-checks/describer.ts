import type * as z from 'zod';
import { type Import, type InputType, type Maker, type Place, type Recipes, standInType } from '../../call-inputs';
import type { Callee } from '../../callees';
import type { CheckedFile, Describer, Description } from '../../contract-checks';
import type { DocumentedFunction } from '../../contracts';
import { type MadeType, madeTypeSchema, type SignatureQuestion, signatureSchema } from '../../declared-types';
import type { Runner } from '../../running';
import { isTyped, outlineScript } from '../contracts/typescript-outline';
import { callbackGiving, makerOf, opaqueObject } from './makers';
import type { Modules } from './module-names';

/** A function, and the `made` type of the class that declares it. */
interface Member {
  target: DocumentedFunction;
  path: string;
  of?: string;
}

const mostMakers = 6;
const mostSteps = 10;
const mostBases = 4;
const globalErrors = /^((Type|Range|Syntax|Reference|URI|Eval|Aggregate)?Error|DOMException)$/;
const growing = /^(add|put|push|append|insert|enqueue|set|register|deposit)/;

/** Says how a function is called: by its outline, and by the types that the probe reads for it. */
export class ScriptDescriber implements Describer {
  private questions = 0;

  constructor(
    private readonly file: CheckedFile,
    private readonly modules: Modules,
    private readonly runner: Runner,
  ) {}

  async describe(target: DocumentedFunction, exceptions: string[]): Promise<Description> {
    const { path, outline } = this.file;
    const { name, owner, role, isStatic, qualifiedName } = target;
    if (name.startsWith('#')) return { refused: 'it is private to its class' };
    const { places, receiver } = await this.placesOf({ target, path });
    const imports = [{ from: path, name: owner?.name ?? name }];
    const found = exceptions.flatMap((each) =>
      this.exceptionNamed(each).map((reference) => [each, reference] as const),
    );
    const shared = { places, imports, awaits: target.isAsync, exceptions: Object.fromEntries(found) };
    if (!owner || isStatic) {
      if (role === 'getter') return { refused: 'it is a static accessor' };
      return { ...shared, form: 'function', target: qualifiedName };
    }
    if (outline.types.some((each) => each.name === owner.name && each.isAbstract))
      return { refused: 'its class is abstract' };
    if (role === 'constructor') return { ...shared, form: 'constructor', target: owner.name };
    return {
      ...shared,
      form: role === 'getter' ? 'property' : 'method',
      target: name,
      imports: [],
      places: [receiver, ...places],
    };
  }

  async recipes(name: string): Promise<Recipes> {
    if (name === standInType) return { makers: [callbackGiving('undefined'), opaqueObject], steps: [] };
    const made = await this.ask({ made: name }, madeTypeSchema);
    if (made.kind === 'makers') return { makers: made.makers, steps: [] };
    if (made.kind === 'class')
      return this.isReachable(made) ? this.recipesOfClass(name, made) : { makers: [opaqueObject], steps: [] };
    const makers = made.members.map(({ member, value, ...owner }) =>
      this.isReachable(owner) && /^[\w$]+$/.test(member)
        ? makerOf(`${owner.name}.${member}`, { imports: [owner] })
        : makerOf(JSON.stringify(value)),
    );
    return { makers, steps: [] };
  }

  private async recipesOfClass(type: string, made: Extract<MadeType, { kind: 'class' }>): Promise<Recipes> {
    const { from, name } = made;
    const { members, isAbstract } = await this.membersOf(type, made);
    const open = members.filter(({ target }) => target.visibility === 'public' && !target.isAsync);
    const creator = members.find(({ target }) => target.role === 'constructor');
    const factories = open.filter(({ target }) => target.isStatic && target.result.name === name);
    const canConstruct = !isAbstract && (!creator || creator.target.visibility === 'public');
    const changes = open
      .filter(({ target }) => !target.isStatic && target.role === 'function')
      .filter(({ target }) => growing.test(target.name) || target.result.kind === 'void')
      .toSorted((a, b) => Number(growing.test(b.target.name)) - Number(growing.test(a.target.name)));
    const makerFor = async (opening: string, member: Member | undefined, imports: Import[]): Promise<Maker> =>
      makerOf(`${opening}(`, { close: ')', parameters: member ? (await this.placesOf(member)).places : [], imports });
    const [makers, steps]: [Maker[], Maker[]] = [[], []];
    if (canConstruct) makers.push(await makerFor(`new ${name}`, creator, [{ from, name }]));
    for (const each of factories.slice(0, mostMakers - makers.length))
      makers.push(await makerFor(`${name}.${each.target.name}`, each, [{ from, name }]));
    for (const each of changes.slice(0, mostSteps)) steps.push(await makerFor(`.${each.target.name}`, each, []));
    return { makers, steps };
  }

  /** Its own first, then those that it inherits. */
  private async membersOf(of: string, made: MadeType, depth = 0): Promise<{ members: Member[]; isAbstract: boolean }> {
    if (made.kind !== 'class' || !isOwnSource(made.from)) return { members: [], isAbstract: false };
    const { from: path, name, base } = made;
    const outline = await outlineScript(path, this.file.workspace.read(path) ?? '');
    const members: Member[] = outline.functions
      .filter(({ owner }) => owner?.name === name)
      .map((target) => ({ target, path, of }));
    if (base && depth < mostBases) {
      const inherited = (await this.membersOf(base, await this.ask({ made: base }, madeTypeSchema), depth + 1)).members;
      members.push(...inherited.filter(({ target }) => !members.some((each) => each.target.name === target.name)));
    }
    return { members, isAbstract: outline.types.find((each) => each.name === name)?.isAbstract ?? false };
  }

  private async placesOf({ target, path, of }: Member): Promise<{ places: Place[]; receiver: Place }> {
    const { parameters, qualifiedName, role, owner, name: own, isStatic, startLine, endLine } = target;
    const signature = await this.ask({ path, name: own, startLine, endLine, of }, signatureSchema);
    const callee = !owner || isStatic ? `typeof ${qualifiedName}` : `(typeof instance)["${own}"]`;
    const list = role === 'constructor' ? `ConstructorParameters<typeof ${owner?.name}>` : `Parameters<${callee}>`;
    const places: Place[] = [];
    for (const [at, { name, type, defaultValue, passing }] of parameters.entries()) {
      const declared = signature.parameters[at] ?? { kind: 'unknown' };
      const isOpen = (!isTyped(path) || !type.text) && (await this.saysNothing(declared));
      const optional =
        defaultValue !== undefined || (type.optional === true && !/\b(null|undefined)\b|^\?/.test(type.text));
      const known = isOpen ? hintedType(defaultValue, type.text, passing) : declared;
      places.push({
        ...{ name, optional, passing: passing === 'rest' ? passing : undefined },
        type: optional && known.kind !== 'unknown' ? withUndefined(known) : known,
        // Nothing checks the types in a comment.
        guessed: !isTyped(path) || known.kind === 'unknown',
        declaration: isTyped(path) && !passing ? (isPlain(type.text) ? type.text : `${list}[${at}]`) : undefined,
      });
    }
    return { places, receiver: { name: 'this', type: signature.owner ?? { kind: 'made', name: standInType } } };
  }

  /** A type that is missing, or is a mere word in a comment, leaves the choice to the value predictor. */
  private async saysNothing(type: InputType): Promise<boolean> {
    const made = type.kind === 'made' ? await this.ask({ made: type.name }, madeTypeSchema) : undefined;
    return type.kind === 'any' || (made?.kind === 'makers' && made.makers.some(({ unsure }) => unsure));
  }

  /** Whether a call can name it. */
  private isReachable({ from, name }: Import): boolean {
    if (from === this.file.path) return this.modules.namesOf(from).values.has(name);
    return isOwnSource(from) && [name, 'default'].includes(this.modules.namesOf(from).exports.get(name) ?? '');
  }

  /** Each question has a label of its own, so that no name is given twice, even by a probe that was restarted. */
  private ask<T>(question: SignatureQuestion | { made: string }, schema: z.ZodType<T>): Promise<T> {
    return this.runner.askTypes({ ...question, label: String(++this.questions) }, schema);
  }

  private exceptionNamed(source: string): Callee['exceptions'][string][] {
    const [name = ''] = source.split('.');
    const { values, imports } = this.modules.namesOf(this.file.path);
    if (values.has(name) || imports.get(name)?.isType === false)
      return [{ source, imports: [{ from: this.file.path, name }] }];
    const found = this.modules.declarationOf(name, this.file.path);
    if (found) return [{ source: found.name, imports: [{ from: found.path, name: found.name }] }];
    return globalErrors.test(source) ? [{ source, imports: [] }] : [];
  }
}

/** It names nothing that a test would have to import. */
const isPlain = (written: string) =>
  written !== '' &&
  /^[\s|[\]<>,()]*$/.test(
    written.replace(/\b(string|number|boolean|bigint|null|undefined|unknown|any|readonly|Array|Set|Map|Record)\b/g, ''),
  );

const isOwnSource = (path: string) => !/\.d\.[cm]?ts$|[\\/]node_modules[\\/]/.test(path);

function hintedType(source = '', word = '', passing?: string): InputType {
  if (passing === 'rest') return { kind: 'sequence', form: 'array', element: { kind: 'any' } };
  if (/^-?\d+$/.test(source) || /^int(eger)?$/i.test(word)) return { kind: 'integer', form: 'number' };
  if (/^-?\d+\.\d+$/.test(source)) return { kind: 'real', form: 'number' };
  return { kind: /^["']/.test(source) ? 'text' : /^(true|false)$/.test(source) ? 'boolean' : 'unknown' };
}

const withUndefined = (type: InputType): InputType => ({
  kind: 'union',
  options: [...(type.kind === 'union' ? type.options : [type]), { kind: 'null', form: 'undefined' }],
});
