import { firstLine, lastLine } from '../../../syntax/grammar';
import { type InputType, type Maker, type Place, type Recipes, standInType } from '../../call-inputs';
import type { Callee, CheckedFile, Describer, Description } from '../../contract-checks';
import type { ContractOutline, DocumentedFunction } from '../../contracts';
import { isTyped, outlineScript } from '../contracts/typescript-outline';
import { InputTypes, literalOf, makerOf, type TypeScope } from './input-types';
import type { Modules } from './module-names';

const mostMakers = 6;
const mostSteps = 10;
const mostBases = 4;
const globalErrors = /^((Type|Range|Syntax|Reference|URI|Eval|Aggregate)?Error|DOMException)$/;
const growing = /^(add|put|push|append|insert|enqueue|set|register|deposit)/;

/** Says how a function is called from its source, since its types are gone by the time that it runs. */
export class ScriptDescriber implements Describer {
  private readonly types: InputTypes;

  constructor(
    private readonly file: CheckedFile,
    private readonly modules: Modules,
  ) {
    this.types = new InputTypes(modules);
  }

  async describe(target: DocumentedFunction, exceptions: string[]): Promise<Description> {
    const { path, outline } = this.file;
    const { name, owner, role, isStatic, qualifiedName } = target;
    if (name.startsWith('#')) return { refused: 'it is private to its class' };
    const scope = this.scopeOf(target, path);
    const places = this.placesOf(target, scope);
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
    const receiver: Place = { name: 'this', type: this.types.of(owner.name, scope) };
    return {
      ...shared,
      form: role === 'getter' ? 'property' : 'method',
      target: name,
      imports: [],
      places: [receiver, ...places],
    };
  }

  async recipes(name: string): Promise<Recipes> {
    if (name === standInType) return InputTypes.standIns;
    const found = this.types.classes.get(name);
    if (!found) return { makers: this.types.makers.get(name)?.() ?? [], steps: [] };
    const { members, isAbstract } = await this.membersOf(found.path, found.name);
    const imports = [{ from: found.path, name: found.name }];
    const makerFor = (opening: string, member?: (typeof members)[number]): Maker => {
      const scope =
        member && this.scopeOf(member.target, member.path, member.path === found.path ? found.scope : undefined);
      const parameters = member && scope ? this.placesOf(member.target, scope) : [];
      return makerOf(`${opening}(`, { close: ')', parameters, imports: opening.startsWith('.') ? [] : imports });
    };
    const open = members.filter(({ target }) => target.visibility === 'public' && !target.isAsync);
    const creator = members.find(({ target }) => target.role === 'constructor');
    const factories = open.filter(({ target }) => target.isStatic && target.result.name === found.name);
    const canConstruct = !isAbstract && (!creator || creator.target.visibility === 'public');
    const makers = [
      ...(canConstruct ? [makerFor(`new ${found.name}`, creator)] : []),
      ...factories.map((each) => makerFor(`${found.name}.${each.target.name}`, each)),
    ];
    const steps = open
      .filter(({ target }) => !target.isStatic && target.role === 'function')
      .filter(({ target }) => growing.test(target.name) || target.result.kind === 'void')
      .toSorted((a, b) => Number(growing.test(b.target.name)) - Number(growing.test(a.target.name)))
      .map((each) => makerFor(`.${each.target.name}`, each));
    return { makers: makers.slice(0, mostMakers), steps: steps.slice(0, mostSteps) };
  }

  /** Its own first, then those that it inherits. */
  private async membersOf(path: string, name: string, depth = 0) {
    const outline: ContractOutline = await outlineScript(path, this.file.workspace.read(path) ?? '');
    const type = outline.types.find((each) => each.name === name);
    const members = outline.functions.filter(({ owner }) => owner?.name === name).map((target) => ({ target, path }));
    const base = depth < mostBases && this.modules.declarationOf(type?.supertypes[0]?.name ?? '', path);
    if (base) {
      const inherited = (await this.membersOf(base.path, base.name, depth + 1)).members;
      members.push(...inherited.filter(({ target }) => !members.some((each) => each.target.name === target.name)));
    }
    return { members, isAbstract: type?.isAbstract ?? false };
  }

  /** With the type parameters of the function and of its class. */
  private scopeOf({ startLine, endLine }: DocumentedFunction, path: string, instance?: TypeScope): TypeScope {
    return this.modules.read(this.file.workspace.read(path) ?? '', (root) => {
      let scope: TypeScope = { path, given: new Map(), depth: 0 };
      for (const each of root.descendantsOfType('type_parameters')) {
        const holder = each.parent ?? each;
        if (firstLine(holder) <= endLine && startLine <= lastLine(holder)) scope = this.types.within(each, scope);
      }
      return { ...scope, given: new Map([...scope.given, ...(instance?.given ?? [])]) };
    });
  }

  private placesOf(
    { parameters, qualifiedName, role, owner, name: own, isStatic }: DocumentedFunction,
    scope: TypeScope,
  ): Place[] {
    const callee = !owner || isStatic ? `typeof ${qualifiedName}` : `(typeof instance)["${own}"]`;
    const list = role === 'constructor' ? `ConstructorParameters<typeof ${owner?.name}>` : `Parameters<${callee}>`;
    return parameters.map(({ name, type, defaultValue, passing }, at): Place => {
      const declared = type.text ? this.types.of(asTypeScript(type.text), scope) : undefined;
      const optional =
        defaultValue !== undefined || (type.optional === true && !/\b(null|undefined)\b|^\?/.test(type.text));
      const isLoose = !isTyped(scope.path) && declared?.kind === 'any';
      const known = !declared || isLoose ? typeOfDefault(defaultValue) : declared;
      const admitted: InputType = optional && known.kind !== 'unknown' ? withUndefined(known) : known;
      return {
        ...{ name, type: admitted, optional, passing: passing === 'rest' ? passing : undefined },
        // Nothing checks the types in a comment.
        guessed: !isTyped(scope.path) || known.kind === 'unknown',
        declaration: isTyped(scope.path) && !passing ? (isPlain(type.text) ? type.text : `${list}[${at}]`) : undefined,
      };
    });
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

/** JSDoc has its own ways to write a few types. */
const asTypeScript = (written: string) =>
  written
    .replace(/\.</g, '<')
    .replace(/\bObject</g, 'Record<')
    .replace(/\*/g, 'any')
    .replace(/^function\(.*$/s, 'Function')
    .replace(/^!|=$/g, '')
    .replace(/^\?(.+)$|^(.+)\?$/s, '$1$2 | null');

function typeOfDefault(source = ''): InputType {
  const literal = literalOf(source);
  const value = literal?.kind === 'constant' ? literal.value : undefined;
  if (typeof value === 'number') return { kind: Number.isInteger(value) ? 'integer' : 'real', form: 'number' };
  return { kind: value === undefined ? 'unknown' : typeof value === 'string' ? 'text' : 'boolean' };
}

const withUndefined = (type: InputType): InputType => ({
  kind: 'union',
  options: [...(type.kind === 'union' ? type.options : [type]), { kind: 'null', form: 'undefined' }],
});
