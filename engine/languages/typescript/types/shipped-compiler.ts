import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type * as ts from 'typescript';
import { shippedPath } from '../../../workspace/paths';
import { isPackageFile, Resolver } from '../resolver';
import { standInDeclarations } from './stand-in-declarations';

export type Compiler = typeof ts;

/** A file as the compiler sees it, with what it imports. */
export interface CheckedFile {
  compiler: Compiler;
  program: ts.Program;
  checker: ts.TypeChecker;
  file: ts.SourceFile;
}

/** Files that are on no disk. */
const builtIn = '/inquest/';
const wordsInTypePlaces = /(?:[:<|&,({[=>?]|\b(?:as|extends|implements|keyof|new) )\s*([A-Z]\w+)/g;
const mostFilesKept = 2000;
/** The baseline and the present text, whose checkers have already worked out what a save needs. */
const mostProgramsKept = 2;
/** By path: its latest two texts, one for each version. */
const parsed = new Map<string, ts.SourceFile[]>();
const libraries = new Map<string, string>();
let programs: ts.Program[] = [];

/** Inquest's own copy, since the project's is code of the workspace, which reading a type must not run. */
const shippedCompiler = (): Compiler => createRequire(import.meta.url)(shippedPath('dist', 'compiler.js'));

function library(name: string): string {
  if (!libraries.has(name)) libraries.set(name, readFileSync(shippedPath('dist', `compiler-${name}.txt`), 'utf8'));
  return libraries.get(name) ?? '';
}

/**
 * The resolver's overlay counts, and `text` wins over it. Beyond `mostFiles` an import stays unresolved, so that one
 * file of a large project is still quick to read. The project's compiler options are not read, but for its aliases
 * and any `strictness` that is given.
 */
export function checkFile(
  path: string,
  text: string,
  resolver: Resolver,
  mostFiles: number,
  strictness: ts.CompilerOptions = {},
): CheckedFile {
  const compiler = shippedCompiler();
  const options = optionsOf(compiler, strictness);
  const read = (name: string) => (resolve(name) === path ? text : textOf(name, resolver));
  const host = hostFor(compiler, options, read, resolver, mostFiles);
  const withLibraries = (...names: string[]) =>
    compiler.createProgram([...names.map((name) => `${builtIn}${name}.d.ts`), path], options, host);
  let program = withLibraries('library');
  if (needsBrowserTypes(program)) program = withLibraries('library', 'browser');
  program =
    programs.find((each) => hasSameFiles(each, program) && isDeepStrictEqual(each.getCompilerOptions(), options)) ??
    program;
  programs = [program, ...programs.filter((each) => each !== program)].slice(0, mostProgramsKept);
  return checkedIn(compiler, program, path);
}

/** Text that is on no disk and imports nothing, with the standard library alone. The ending of `name` gives its language. */
export function checkAlone(name: string, text: string): CheckedFile {
  const compiler = shippedCompiler();
  const [path, options, resolver] = [builtIn + name, optionsOf(compiler), new Resolver(new Map())];
  const host = hostFor(compiler, options, (each) => (each === path ? text : textOf(each, resolver)), resolver, 0);
  return checkedIn(compiler, compiler.createProgram([`${builtIn}library.d.ts`, path], options, host), path);
}

function checkedIn(compiler: Compiler, program: ts.Program, path: string): CheckedFile {
  const file = program.getSourceFile(path);
  if (!file) throw new Error(`The compiler does not read files such as ${path}`);
  return { compiler, program, checker: program.getTypeChecker(), file };
}

function optionsOf(compiler: Compiler, strictness: ts.CompilerOptions = {}): ts.CompilerOptions {
  return {
    strict: true,
    ...strictness,
    allowJs: true,
    allowImportingTsExtensions: true,
    noEmit: true,
    noLib: true,
    types: [],
    jsx: compiler.JsxEmit.Preserve,
    target: compiler.ScriptTarget.ES2022,
    module: compiler.ModuleKind.ESNext,
    moduleDetection: compiler.ModuleDetectionKind.Force,
    moduleResolution: compiler.ModuleResolutionKind.Bundler,
  };
}

const decidesWhatPasses =
  /^(strict|no(Implicit|Unchecked|Unused|PropertyAccess|Fallthrough)|exactOptional|useUnknownIn)/;

/** The options of the nearest tsconfig.json that decide which code is accepted, and not where files are. */
export function strictnessFor(path: string): ts.CompilerOptions {
  const compiler = shippedCompiler();
  const settings = compiler.findConfigFile(dirname(path), compiler.sys.fileExists);
  const host = { ...compiler.sys, readDirectory: () => [], onUnRecoverableConfigFileDiagnostic: () => {} };
  const options = settings && compiler.getParsedCommandLineOfConfigFile(settings, undefined, host)?.options;
  return Object.fromEntries(Object.entries(options || {}).filter(([name]) => decidesWhatPasses.test(name)));
}

function textOf(path: string, resolver: Resolver): string | undefined {
  const name = path.startsWith(builtIn) && path.slice(builtIn.length, -'.d.ts'.length);
  try {
    return name ? (standInDeclarations.get(name) ?? library(name)) : resolver.read(resolve(path));
  } catch {
    return undefined;
  }
}

function hasSameFiles(one: ts.Program, other: ts.Program): boolean {
  const [first, second] = [one.getSourceFiles(), other.getSourceFiles()];
  return first.length === second.length && first.every((file, at) => file === second[at]);
}

/** They take longer to read than all the rest, so they come only for code that names one, or for React's own types. */
function needsBrowserTypes(program: ts.Program): boolean {
  const names = new Set(library('browser-names').split(' '));
  return program.getSourceFiles().some(({ fileName, text }) => {
    if (isPackageFile(fileName)) return fileName.includes('/@types/react/');
    const isLibrary = fileName === `${builtIn}library.d.ts`;
    return !isLibrary && [...text.matchAll(wordsInTypePlaces)].some(([, word = '']) => names.has(word));
  });
}

function hostFor(
  compiler: Compiler,
  options: ts.CompilerOptions,
  readFile: (path: string) => string | undefined,
  resolver: Resolver,
  mostFiles: number,
): ts.CompilerHost {
  const taken = new Set<string>();
  const cache = compiler.createModuleResolutionCache('/', (name) => name, options);
  const moduleAt = (name: string, from: string): ts.ResolvedModuleFull | undefined => {
    // The resolver knows the project's path aliases, and the compiler where a package keeps its declarations.
    const own = isPackageFile(from) ? undefined : resolver.resolve(name, from, ['.d.ts']);
    const extension = own && /(\.d)?\.[cm]?[jt]sx?$/.exec(own)?.[0];
    const isTyped = extension?.includes('t');
    const declared = isTyped
      ? undefined
      : compiler.resolveModuleName(name, from, options, compiler.sys, cache).resolvedModule;
    let found = declared?.extension.includes('t') ? declared : undefined;
    if (own && extension && (isTyped || !isPackageFile(own))) found ??= { resolvedFileName: own, extension };
    const standIn = name.replace(/^node:/, '');
    if (standInDeclarations.has(standIn))
      found ??= { resolvedFileName: `${builtIn}${standIn}.d.ts`, extension: '.d.ts' };
    if (found && taken.size < mostFiles) taken.add(found.resolvedFileName);
    return found && taken.has(found.resolvedFileName) ? found : undefined;
  };
  return {
    ...compiler.createCompilerHost(options),
    readFile,
    resolveModuleNameLiterals: (names, from) => names.map(({ text }) => ({ resolvedModule: moduleAt(text, from) })),
    getSourceFile(path, version) {
      const text = readFile(path);
      if (text === undefined) return undefined;
      const known = parsed.get(path) ?? [];
      const file = known.find((each) => each.text === text) ?? compiler.createSourceFile(path, text, version, true);
      if (parsed.size >= mostFilesKept) parsed.clear();
      parsed.set(path, [file, ...known.filter((each) => each !== file)].slice(0, 2));
      return file;
    },
  };
}
