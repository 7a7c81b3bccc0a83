import { isAbsolute } from 'node:path';
import type { Loaded as Description, Outline, ProgramSource } from '../../../engine/languages/running';
import { isPackageFile, Resolver } from '../../../engine/languages/typescript/resolver';
import { javascriptDialect } from '../../../engine/languages/typescript/uses/dialect';
import { classWith } from '../../../engine/languages/typescript/uses/known-members';
import { inferUses, sourcesOf } from '../../../engine/languages/uses/infer';
import type { Uses } from '../../../engine/languages/uses/uses';
import type { Offers } from '../../../engine/languages/value-plans';
import { type ReactUsage, usageOf } from './adapters/react/usage';
import { parsedSlots, type SchemaPlace, schemaBehind } from './adapters/zod/declared';
import { describeSlots } from './slots/describe';
import { type Slot, Slots } from './slots/slots';
import { TypedCode } from './slots/typed-code';
import {
  ancestorsOf,
  boundIn,
  declaredBy,
  endOf,
  isCall,
  isClass,
  isFunction,
  type Node,
  parametersOf,
  parentOf,
  startOf,
  walk,
} from './source/ast';
import { type Constants, constantsIn } from './source/constants';
import { Fields } from './source/fields';
import { ownName } from './source/names';
import { parseSource, Rejection, type Source } from './source/parse';
import { binderOf, ownerOf, Program, wrappingOf } from './source/program';
import { aligned, type Parameter, signatureOf } from './source/signatures';
import { Blueprints } from './types/blueprints';
import { Classes } from './types/classes';
import { declaredShapes, type ShapeReader } from './types/declared-shapes';
import { declareResults } from './types/standard-results';
import { TypeNames } from './types/type-names';
import { isName, mayBeGlobal } from './values/keys';

export interface LoadRequest {
  programs: ProgramSource[];
  /** Unsaved texts, by path. */
  overlay: Record<string, string>;
}

/** The versions of some code, with all that is known of them before anything runs. */
export class Loaded {
  readonly programs: Program[];
  readonly signatures: Parameter[][];
  readonly fields: Fields;
  readonly slots = new Slots();
  /** Whether the code can tell a key that is missing from one that holds `undefined`. */
  readonly tellsMissingKeys: boolean;
  /** The names and members that the code which can run mentions, in any version. */
  readonly words: Set<string>;
  /** One version keeps something between calls that the other does not, such as a cache. */
  readonly keepsOtherState: boolean;
  readonly handlesDates: boolean;
  readonly isCalledWithNew: boolean;
  readonly classes: Classes;
  readonly react: ReactUsage;
  readonly constants: Constants;
  /** By key: the slot of a callback's argument, which is the same whichever version asks first. */
  readonly argumentSlots = new Map<string, Slot>();
  offers: Offers = {};
  readonly resolvers: Resolver[];
  private readonly codes: TypedCode[];
  private readonly uses: Uses[];
  private readonly memory = new Map<string, unknown>();
  private readonly notices: string[] = [];

  constructor({ programs, overlay }: LoadRequest) {
    this.programs = programs.map((source, number) => {
      try {
        return new Program(number, source);
      } catch (error) {
        throw error instanceof Rejection ? Object.assign(error, { program: number }) : error;
      }
    });
    this.resolvers = programs.map(
      ({ path, text, wholeText, neighbours }) =>
        new Resolver(new Map(Object.entries({ ...overlay, ...neighbours, [path]: wholeText ?? text }))),
    );
    this.fields = new Fields(this.withEditedImports());
    const written = this.programs.map(({ target }) => (target ? signatureOf(target) : []));
    const keyed = written.map((each) => aligned(written[0] ?? [], each));
    // Where only one version gathers its arguments, the first says how both are called.
    const restAt = (each: Parameter[] = []) => each.findIndex(({ isRest }) => isRest);
    const [first = []] = keyed;
    const gathersNamed = (each: Parameter[]) => restAt(first) < 0 && restAt(each) >= 0 && restAt(each) < first.length;
    this.signatures = keyed.map((each) =>
      gathersNamed(each) || (restAt(first) >= 0 && restAt(each) !== restAt(first)) ? first : each,
    );
    // What is asked of the list must not be asked of the first argument in it.
    const keysOf = (each: Parameter[] = []) =>
      each.map(({ key, isRest }) => (isRest && gathersNamed(each) ? `...${key}` : key));
    const readers = this.readTypes();
    this.codes = this.programs.map((program, at) => {
      const shapes = readers[at] as ShapeReader;
      const owner = classAround(program);
      if (owner && program.source.isTypeScript) this.slots.get('this').declare(shapes(owner));
      return new TypedCode(program, this.slots, shapes, keysOf(keyed[at]));
    });
    this.uses = inferUses(this.codes, this.slots, javascriptDialect);
    if (!this.programs[0]?.source.isTypeScript) for (const slot of this.slots.all.values()) slot.dropContradictedType();
    const words = this.uses.flatMap((each) => [...each.words]);
    this.words = new Set(words);
    this.keepsOtherState = words.some((word) => this.isOneSidedState(word));
    this.isCalledWithNew = programs.some((each) => each.isCalledWithNew);
    this.handlesDates = words.some((word) => word === 'Date' || classWith(word) === 'Date');
    const isInstalled = (name: string) =>
      this.resolvers.at(-1)?.resolve(name, programs.at(-1)?.path ?? '') !== undefined;
    const parsed = isInstalled('zod') ? this.programs.flatMap(({ target }) => (target ? parsedSlots(target) : [])) : [];
    for (const name of parsed) this.slots.all.get(name)?.fits.clear();
    this.react = usageOf(this.programs, ['react', 'react-dom'].every(isInstalled));
    this.constants = constantsIn(
      this.programs.flatMap(({ target, needed }) => [...(target ? [target] : []), ...needed]),
    );
    this.classes = new Classes(
      this.programs.map((program, at) => this.readClasses(program, readers[at] as ShapeReader)),
    );
    this.tellsMissingKeys = this.programs.some((program) =>
      /\bin\b|hasOwn|Object\.(keys|entries|values|assign)|\.\.\./.test(
        textOf(program, program.target ? [program.target] : program.fragment),
      ),
    );
  }

  describe(): Description {
    declareResults(this.slots, new Set(this.programs.flatMap((each) => [...each.words])));
    const rewritesBits = new Set(this.uses.map(({ bitwise }) => bitwise.size)).size > 1;
    const slots = describeSlots(this.slots, { words: this.words, rewritesBits });
    const typedByHint = new Map<object, Slot[]>();
    for (const slot of this.slots.all.values())
      typedByHint.set(slot.hints, [slot, ...(typedByHint.get(slot.hints) ?? [])]);
    const namesOf = (uses: Uses | undefined, statement: number) =>
      (uses ? sourcesOf(uses, statement) : [])
        .flatMap((slot) => typedByHint.get(slot) ?? [slot])
        .map(({ name }) => name);
    const programs = this.programs.map(({ outline, target, conditions }, at) => ({
      statements: outline.statements.map((each, index) => ({
        ...each,
        slots: namesOf(this.uses[at], index),
      })),
      functions: target ? toldApart(outline.functions) : outline.functions,
      target: (target && outline.functionNumbers.get(target)) ?? null,
      parameters: this.signatures[at]?.map(({ key }) => key) ?? [],
      conditions: conditions.found,
      wrapping: wrappingOf(this.programs[at] as Program),
      editedBeside: this.classes.editedBeside(target && ownName(target)),
      privateNames: this.classes.privateNames(at),
      literals: this.uses[at]?.literals ?? [],
    }));
    return { event: 'loaded', programs, slots, notices: this.notices };
  }

  /** The slots of a function's parameters, unless no code that can run mentions the function. */
  slotsOf(node: Node, { number }: Program): Slot[] | undefined {
    const piece = this.codes[number]?.sketch.pieceOf(node);
    return piece && this.uses[number]?.parameters.get(piece)?.map(({ name }) => this.slots.get(name));
  }

  readsAlike(path: string): boolean {
    const isEdited = this.resolvers.some(({ overlay }) => overlay.has(path));
    return (
      !isEdited ||
      this.once(
        `alike ${path}`,
        () => new Set(this.resolvers.map((each) => each.overlay.get(path) ?? each.read(path))).size === 1,
      )
    );
  }

  /** Whether an import leads to one of the project's files that no version has edited. */
  importsOwn(specifier: string): boolean {
    const path = this.resolvers.at(-1)?.resolve(specifier, this.programs.at(-1)?.source.path ?? '');
    return path !== undefined && isAbsolute(path) && !isPackageFile(path) && this.readsAlike(path);
  }

  /** Where the schema lies that an argument or a missing variable is declared to come from. */
  schemaOf(key: string): SchemaPlace | undefined {
    const [{ source, target, units }, resolver] = [this.programs[0] as Program, this.resolvers[0] as Resolver];
    if (!source.isTypeScript || !isName(key)) return undefined;
    const parameter = target && parametersOf(target)[this.signatures[0]?.findIndex((each) => each.key === key) ?? -1];
    const node = parameter ?? units.declarations.get(key);
    return node && this.once(`schema ${key}`, () => schemaBehind(node, source, new TypeNames(resolver)));
  }

  /** For what runs work out, and both versions must agree on. */
  once<T>(key: string, work: () => T): T {
    if (!this.memory.has(key)) this.memory.set(key, work());
    return this.memory.get(key) as T;
  }

  /** Whether a variable of the file may have moved on from its first value: in every version, functions assign it. */
  mayVary(name: string): boolean {
    const forms = this.programs.map((program) =>
      program.units.reassigned.has(name) ? textOf(program, program.units.byName.get(name)?.slice(0, 1) ?? []) : '',
    );
    return forms.every((form) => form !== '' && form.replace(/^\w+|\s/g, '') === forms[0]?.replace(/^\w+|\s/g, ''));
  }

  /** A name that an edit mistyped, or whose declaration it removed, is an error and not something to invent. */
  isLeftUndefined(name: string, { number, units, source }: Program): boolean {
    const [old] = this.programs;
    if (!old || number === 0 || units.declarations.has(name) || mayBeGlobal(name)) return false;
    if (new RegExp(`\\bdeclare\\s[^;=(]*\\b${name}\\b|/\\*\\s*globals?\\s`).test(source.text)) return false;
    let wasDeclared = old.units.declarations.has(name) || old.units.imports.has(name);
    walk(old.target ?? old.source.tree, (node) => {
      const parameters = isFunction(node) ? node.params.flatMap(boundIn).map((each) => each.name) : [];
      wasDeclared ||= parameters.includes(name) || declaredBy(node).includes(name);
    });
    return wasDeclared || !new RegExp(`\\b${name}\\b`).test(old.source.text);
  }

  /** Whether a name is declared or imported in some versions only. */
  isOneSided(name: string): boolean {
    return new Set(this.programs.map(({ units }) => units.declarations.has(name) || units.imports.has(name))).size > 1;
  }

  /** The modules that a program's code names. */
  importsOf({ units, words, fragment, needed }: Program): string[] {
    const found = [...units.imports].flatMap(([name, { from }]) => (words.has(name) ? [from] : []));
    const note = (node: Node) => {
      const isRequire = isCall(node) && node.callee.type === 'Identifier' && node.callee.name === 'require';
      if (isRequire && node.arguments[0]?.type === 'StringLiteral') found.push(node.arguments[0].value);
    };
    for (const node of [...fragment, ...needed]) walk(node, note);
    return [...new Set(found)];
  }

  /** By version: the imported files with classes that differ between the versions, and then the file itself. */
  private withEditedImports(): Source[][] {
    const edited = this.importsOf(this.programs.at(-1) as Program).flatMap((specifier) => {
      try {
        const files = this.programs.map(({ source }, at) => {
          const path = this.resolvers[at]?.resolve(specifier, source.path) ?? '';
          return { path, text: this.resolvers[at]?.read(path) ?? '' };
        });
        const isEdited = files.some(({ text }) => text !== files[0]?.text && /\bclass\b/.test(text));
        return isEdited ? [files.map(({ path, text }) => parseSource(path, text))] : [];
      } catch {
        // A file that one version lacks, or that is not valid, has no fields to match.
        return [];
      }
    });
    return this.programs.map(({ source }, at) => [...edited.flatMap((files) => files[at] ?? []), source]);
  }

  private readClasses(program: Program, shapes: ShapeReader): Blueprints {
    const { source, target, fragment, number } = program;
    const names = new TypeNames(this.resolvers[number] as Resolver);
    const blueprints = new Blueprints({
      names,
      shapes,
      slots: this.slots,
      slotsOf: (node) => this.slotsOf(node, program),
    });
    if (this.react.isMounted) return blueprints;
    const owner = ownerOf(target ?? fragment[0]);
    if (owner) blueprints.add(source, owner);
    for (const { name, shape } of [...this.slots.all.values()]) if (isName(name)) blueprints.addWithin(source, shape);
    for (const word of this.uses[number]?.words ?? []) if (/^[A-Z][a-z]/.test(word)) blueprints.add(source, word);
    return blueprints;
  }

  private isOneSidedState(name: string): boolean {
    const isState = ({ units }: Program) => {
      const declaration = units.declarations.get(name);
      const declarator = declaration && parentOf(declaration);
      const value = declarator?.type === 'VariableDeclarator' ? (declarator.init?.type ?? '') : '';
      return units.reassigned.has(name) || /^((New|Object|Array)Expression|RegExpLiteral)$/.test(value);
    };
    const isField = this.fields.isOneSided(name) || this.fields.isOneSided(`#${name}`);
    return isField || (this.isOneSided(name) && this.programs.some(isState));
  }

  private readTypes(): ShapeReader[] {
    const tell = ({ message }: Error) =>
      this.notices.push(`The types could not be read, so the inputs may not keep to them: ${message}.`);
    return this.programs.map(({ source }, at) => declaredShapes(source, this.resolvers[at] as Resolver, tell));
  }
}

/** Functions are matched by name between versions, so namesakes match only if both have as many. */
const toldApart = (functions: Outline['functions']): Outline['functions'] =>
  functions.map((each) => {
    const namesakes = functions.filter(({ name }) => name === each.name);
    const place = ` (${namesakes.indexOf(each) + 1} of ${namesakes.length})`;
    return namesakes.length > 1 ? { ...each, name: each.name + place } : each;
  });

const textOf = ({ source }: Program, nodes: Node[]) =>
  nodes.map((node) => source.text.slice(startOf(node), endOf(node))).join('\n');

/** The class whose instance `this` is in the code. For a selection of a whole class, that class. */
function classAround({ target, fragment }: Program): Node | undefined {
  const binder = binderOf(target ?? fragment[0]);
  if (binder) return 'static' in binder && binder.static ? undefined : ancestorsOf(binder).slice(0, 2).find(isClass);
  const classes = fragment.flatMap((node) => [node, 'declaration' in node ? node.declaration : undefined]);
  const [only, ...others] = classes.filter((node) => isClass(node ?? undefined));
  return (others.length === 0 && only) || undefined;
}
