import { createRequire } from 'node:module';
import { dirname, relative, resolve } from 'node:path';
import type * as ts from 'typescript';
import { nullPlan } from '../../../../engine/languages/typescript/uses/known-members';
import { endOf, isClass, type Node, startOf } from '../source/ast';
import type { Source } from '../source/parse';
import {
  anyObject,
  anything,
  bigIntegers,
  builtinTypes,
  declaredAnything,
  type Field,
  type Origin,
  once,
  type Shape,
  type ShapeReader,
  typeVariable,
  type Variant,
  valueVariant,
  widened,
} from './shapes';

type Compiler = typeof ts;

const lists = /^(Array|ReadonlyArray|Iterable|ArrayLike|AsyncIterable)$/;
const runtimeTypes = /\/(@types\/node|undici-types|bun-types)\//;
const mostVariants = 40;
const parsedFiles = new Map<string, { text: string; file: ts.SourceFile }>();
let lastProgram: { key: string; program: ts.Program } | undefined;

/** The project's own `typescript`, if it has one that can be called as a library. */
export function findCompiler(path: string): Compiler | undefined {
  try {
    const compiler = createRequire(path)('typescript') as Partial<Compiler>;
    return typeof compiler.createProgram === 'function' ? (compiler as Compiler) : undefined;
  } catch {
    return undefined;
  }
}

/** Reads the types of one or two versions of a file. Both are in one program, so that the rest is checked once. */
export function compilerShapes(compiler: Compiler, sources: Source[], overlay: Map<string, string>): ShapeReader[] {
  const paths = sources.map(({ path }, at) => (at === sources.length - 1 ? path : path.replace(/\.\w+$/, `.v${at}$&`)));
  const texts = new Map([...overlay, ...sources.map(({ text }, at) => [paths[at] ?? '', text] as const)]);
  const program = programOf(compiler, paths, texts);
  const checker = program.getTypeChecker();
  const types = new TypeReader(compiler, checker);
  return paths.map((path) => (node, within) => {
    const file = program.getSourceFile(within?.path ?? path);
    return file ? types.declaredAt(file, node) : anything;
  });
}

/** A configuration may only refer to others, as Vite's does. The one that includes the file then counts. */
function configOf(compiler: Compiler, path: string, file: string): ts.ParsedCommandLine {
  const { sys } = compiler;
  // Listing the project's files is slow, and only those that this file imports matter.
  const unlisted = { ...sys, readDirectory: () => [] };
  const read = (each: string) => {
    const { config = {} } = compiler.readConfigFile(each, sys.readFile);
    return compiler.parseJsonConfigFileContent(config, unlisted, dirname(each), {}, each);
  };
  const includes = ({ fileNames, wildcardDirectories = {} }: ts.ParsedCommandLine) =>
    [...fileNames, ...Object.keys(wildcardDirectories)].some((each) => !relative(each, file).startsWith('..'));
  const own = read(path);
  if (includes(own)) return own;
  return own.projectReferences?.map((each) => read(compiler.resolveProjectReferencePath(each))).find(includes) ?? own;
}

function programOf(compiler: Compiler, roots: string[], texts: Map<string, string>): ts.Program {
  const { sys } = compiler;
  const configPath = compiler.findConfigFile(dirname(roots[0] ?? '.'), sys.fileExists);
  const own = configPath && configOf(compiler, configPath, roots.at(-1) ?? '');
  const defaults = {
    target: compiler.ScriptTarget.ESNext,
    module: compiler.ModuleKind.CommonJS,
    jsx: compiler.JsxEmit.Preserve,
  };
  const options: ts.CompilerOptions = {
    ...(own && own.options.target !== undefined ? own.options : { ...defaults, ...(own ? own.options : {}) }),
    // Without these, the compiler forgets `null` and gives no types to the parameters of an overloaded function.
    ...{ strictNullChecks: true, noImplicitAny: true },
    ...{ allowJs: true, noEmit: true, skipLibCheck: true, types: [], moduleDetection: 3 },
  };
  const host = compiler.createCompilerHost(options, true);
  const read = (path: string) => texts.get(resolve(path)) ?? sys.readFile(path);
  host.fileExists = (path) => texts.has(resolve(path)) || sys.fileExists(path);
  host.readFile = read;
  host.getSourceFile = (path, version) => {
    const known = parsedFiles.get(path);
    const text = known && /[\\/]typescript[\\/]lib[\\/]/.test(path) ? known.text : read(path);
    if (text === undefined) return undefined;
    const file = known?.text === text ? known.file : compiler.createSourceFile(path, text, version, true);
    parsedFiles.set(path, { text, file });
    return file;
  };
  const key = JSON.stringify([roots, options]);
  const isCurrent = (file: ts.SourceFile) => host.getSourceFile(file.fileName, file.languageVersion) === file;
  if (lastProgram?.key !== key || !lastProgram.program.getSourceFiles().every(isCurrent))
    lastProgram = { key, program: compiler.createProgram(roots, options, host) };
  return lastProgram.program;
}

class TypeReader {
  private readonly shapes = new Map<ts.Type, Shape>();

  constructor(
    private readonly compiler: Compiler,
    private readonly checker: ts.TypeChecker,
  ) {}

  declaredAt(file: ts.SourceFile, node: Node): Shape {
    const { compiler, checker } = this;
    const inner = node.type === 'TSParameterProperty' ? node.parameter : node;
    const named =
      inner.type === 'AssignmentPattern' ? inner.left : inner.type === 'RestElement' ? inner.argument : inner;
    const place = 'id' in named && named.id ? named.id : named;
    const offset = isClass(node) ? endOf(node) - 1 : startOf(place);
    const isWanted = (each: ts.Node) =>
      isClass(node)
        ? compiler.isClassLike(each)
        : (compiler.isParameter(each) ||
            compiler.isVariableDeclaration(each) ||
            compiler.isBindingElement(each) ||
            compiler.isFunctionDeclaration(each)) &&
          each.name?.getStart(file) === offset;
    let found: ts.Node | undefined;
    const descend = (each: ts.Node): void => {
      if (each.pos > offset || each.end <= offset) return;
      if (isWanted(each)) found = each;
      compiler.forEachChild(each, descend);
    };
    descend(file);
    if (!found) return anything;
    // In JavaScript the compiler guesses from a default value, which excludes nothing.
    const isGuess = /\.[cm]?jsx?$/.test(file.fileName) && !compiler.getJSDocType(found);
    if (isGuess) return anything;
    const type = checker.getTypeAtLocation(found);
    return this.shapeOf(
      (compiler.isClassExpression(found) && type.getConstructSignatures()[0]?.getReturnType()) || type,
    );
  }

  private shapeOf(type: ts.Type | undefined): Shape {
    if (!type) return anything;
    const shape = this.shapes.get(type) ?? once(() => this.variantsOf(type));
    this.shapes.set(type, shape);
    return shape;
  }

  private variantsOf(type: ts.Type): Variant[] {
    const { checker } = this;
    const { TypeFlags: is } = this.compiler;
    const { flags } = type;
    // A name that cannot be resolved is an `any` too, but not the compiler's own.
    if (flags & is.Any) return Reflect.get(type, 'intrinsicName') === 'any' ? declaredAnything() : anything();
    if (flags & is.Unknown) return declaredAnything();
    if (flags & is.Boolean) return [{ kind: 'bool' }];
    if (type.isUnion()) return type.types.slice(0, mostVariants).flatMap((each) => this.shapeOf(each)());
    if (flags & (is.Undefined | is.Void)) return [{ kind: 'none' }];
    if (flags & is.Never) return [];
    if (flags & is.Null) return [{ kind: 'value', plan: nullPlan }];
    if (flags & is.BooleanLiteral) return [valueVariant(checker.typeToString(type) === 'true')];
    if (type.isStringLiteral() || type.isNumberLiteral())
      return [{ ...valueVariant(type.value), member: this.memberOf(type) }];
    if (flags & is.TemplateLiteral) return [valueVariant((type as ts.TemplateLiteralType).texts.join('1'))];
    if (flags & is.StringLike) return [{ kind: 'str', isWider: !(flags & is.String) }];
    if (flags & is.NumberLike) return [{ kind: 'number' }];
    if (flags & is.BigIntLike) return bigIntegers;
    if (flags & is.ESSymbolLike) return [{ kind: 'builtin', name: 'Symbol' }];
    if (flags & is.NonPrimitive) return anyObject;
    if (flags & is.Instantiable) {
      const constraint = checker.getBaseConstraintOfType(type);
      if (!constraint || constraint === type) return flags & is.TypeParameter ? typeVariable() : anything();
      // What `keyof T` allows depends on another input.
      const written = flags & is.TypeParameter ? type.symbol?.declarations?.[0]?.getText() : undefined;
      const isExact = written !== undefined && !/\bkeyof\b/.test(written);
      return isExact ? this.shapeOf(constraint)() : widened(this.shapeOf(constraint)());
    }
    const branded = type.isIntersection() && type.types.find((each) => each.flags & (is.StringLike | is.NumberLike));
    return branded ? widened(this.shapeOf(branded)()) : [this.objectOf(type)];
  }

  private memberOf({ symbol }: ts.LiteralType): string | undefined {
    const declaration = (symbol as ts.Symbol | undefined)?.valueDeclaration;
    const isMember = declaration && this.compiler.isEnumMember(declaration);
    return isMember ? `${declaration.parent.name.text}.${symbol.name}` : undefined;
  }

  private originOf(type: ts.Type): Origin | undefined {
    const declaration = type.symbol.valueDeclaration;
    if (!declaration || !this.compiler.isClassDeclaration(declaration) || !declaration.name) return undefined;
    return { from: resolve(declaration.getSourceFile().fileName), name: declaration.name.text };
  }

  private functionOf(signatures: ts.Signature[]): Variant {
    const { checker, compiler } = this;
    const takes = (count: number, { parameters }: ts.Signature) => {
      const declared = parameters.flatMap(({ valueDeclaration: each }) =>
        each && compiler.isParameter(each) ? [each] : [],
      );
      const required = declared.filter((each) => !each.dotDotDotToken && !checker.isOptionalParameter(each));
      return required.length <= count && (count <= parameters.length || declared.some((each) => each.dotDotDotToken));
    };
    const resultOf = (signature: ts.Signature | undefined) => this.shapeOf(signature?.getReturnType());
    const overload = (count: number) => resultOf(signatures.find((each) => takes(count, each)) ?? signatures[0]);
    return { kind: 'function', of: resultOf(signatures[0]), ...(signatures.length > 1 && { overload }) };
  }

  private objectOf(type: ts.Type): Variant {
    const { checker, compiler } = this;
    const { symbol } = type as Partial<ts.Type>;
    const { objectFlags = 0, target } = type as Partial<ts.TypeReference>;
    const given =
      objectFlags & compiler.ObjectFlags.Reference ? checker.getTypeArguments(type as ts.TypeReference) : [];
    const [first, second] = [this.shapeOf(given[0]), this.shapeOf(given[1])];
    if ((target?.objectFlags ?? 0) & compiler.ObjectFlags.Tuple)
      return { kind: 'tuple', elements: given.map((each) => this.shapeOf(each)) };
    const name = symbol?.declarations?.some((each) => each.getSourceFile().isDeclarationFile) ? symbol.name : '';
    if (lists.test(name))
      return { kind: 'list', of: first, isWider: name === 'AsyncIterable', isIterable: name === 'Iterable' };
    if (/^(Readonly)?Set$/.test(name)) return { kind: 'set', of: first };
    if (/^(Readonly)?Map$/.test(name)) return { kind: 'map', key: first, of: second };
    if (/^Promise(Like)?$/.test(name)) return { kind: 'promise', of: first };
    // A package's `Request` is not the standard class of that name.
    const isStandard = (file: ts.SourceFile) => !compiler.isExternalModule(file) || runtimeTypes.test(file.fileName);
    if (builtinTypes.test(name) && symbol?.declarations?.some((each) => isStandard(each.getSourceFile())))
      return { kind: 'builtin', name };
    const signatures = [...type.getCallSignatures(), ...type.getConstructSignatures()];
    if (signatures.length > 0 || name === 'Function') return this.functionOf(signatures);
    const properties = checker.getPropertiesOfType(type).filter((each) => !String(each.escapedName).startsWith('__@'));
    const [byText, byNumber] = [type.getStringIndexType(), type.getNumberIndexType()];
    if (properties.length === 0 && (byText ?? byNumber))
      return { kind: 'dict', key: () => [{ kind: byText ? 'str' : 'number' }], of: this.shapeOf(byText ?? byNumber) };
    const className = symbol && symbol.flags & compiler.SymbolFlags.Class ? symbol.name : undefined;
    if (properties.length === 0 && !className) return { kind: 'any' };
    const fields = properties.map((each): [string, Field] => [
      each.name,
      {
        shape: once(() => this.shapeOf(checker.getTypeOfSymbol(each))()),
        isOptional: (each.flags & compiler.SymbolFlags.Optional) !== 0,
        isMethod: (each.flags & compiler.SymbolFlags.Method) !== 0,
      },
    ]);
    const origin = className ? this.originOf(type) : undefined;
    return { kind: 'object', fields: new Map(fields), className, origin };
  }
}
