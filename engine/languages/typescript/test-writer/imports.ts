import { dirname, extname, isAbsolute } from 'node:path';
import { lastLine, type SyntaxNode } from '../../../syntax/grammar';
import { portablePath } from '../../../workspace/paths';
import { type Modules, readNames } from '../contract-checks/module-names';
import { isTypeScript, type TestStyle } from './test-style';

export interface TestImport {
  /** A package, or the absolute path of a file. */
  from: string;
  name: string;
  /** `name` is then the local name of the module's default export, or of all that it exports by `module.exports`. */
  isDefault?: boolean;
  /** `name` is then that of the module itself. */
  isWhole?: boolean;
  /** The module's own name for it, if that differs. */
  exported?: string;
}

const isImport = (node: SyntaxNode) =>
  node.type === 'import_statement' || (/declaration$/.test(node.type) && /=\s*require\(/.test(node.text));

/** Where the file declares a name itself, its tests rely on that. The new test then knows its own by an alias. */
export function withoutClashes(
  root: SyntaxNode,
  imports: TestImport[],
): { imports: TestImport[]; aliases: Map<string, string> } {
  const { values, types } = readNames(root);
  const clashing = imports.filter(({ name }) => values.has(name) || types.has(name));
  const aliases = new Map(clashing.map(({ name }) => [name, `${name}UnderTest`]));
  const withAlias = (each: TestImport) => ({
    ...each,
    exported: each.exported ?? each.name,
    name: aliases.get(each.name) ?? each.name,
  });
  return { imports: imports.map((each) => (clashing.includes(each) ? withAlias(each) : each)), aliases };
}

/** The statements that a file lacks. A name that it imports from anywhere is taken to be the one meant. */
export function importLines(root: SyntaxNode, file: string, imports: TestImport[], style: TestStyle): string[] {
  const bound = root.namedChildren
    .filter((node) => isImport(node) && !/^import\s+type\b/.test(node.text))
    .flatMap((node) => node.descendantsOfType(['identifier', 'shorthand_property_identifier_pattern']))
    .filter((node) => node.nextSibling?.type !== 'as')
    .map(({ text }) => text);
  const wanted = imports.filter(({ name }) => !bound.includes(name));
  return [...new Set(wanted.map(({ from }) => from))].flatMap((from) => {
    const source = style.quote + specifierOf(from, file, style) + style.quote;
    const namesOf = (isDefault: boolean) => [
      ...new Set(
        wanted
          .filter((each) => each.from === from && !each.isWhole && Boolean(each.isDefault) === isDefault)
          .map(({ name, exported }) =>
            exported && !isDefault ? `${exported}${style.usesRequire ? ':' : ' as'} ${name}` : name,
          ),
      ),
    ];
    const named = namesOf(false).sort();
    const wholes = wanted
      .filter((each) => each.from === from && each.isWhole)
      .map(({ name }) => (style.usesRequire ? name : `* as ${name}`));
    return [...wholes, ...namesOf(true), ...(named.length > 0 ? [`{ ${named.join(', ')} }`] : [])].map(
      (names) =>
        (style.usesRequire ? `const ${names} = require(${source})` : `import ${names} from ${source}`) +
        (style.hasSemicolons ? ';' : ''),
    );
  });
}

const namedImport = /^((?:import|const) \{ )([\w$, :]+)( \} (?:from |= require).+)$/;
const longestImport = 100;

/** Puts the names of a statement into the line that imports others from the same module. False if there is none. */
export function joinImport(root: SyntaxNode, lines: string[], statement: string): boolean {
  const [, opening, names, source] = namedImport.exec(statement) ?? [];
  const { row = -1 } =
    root.namedChildren.find(({ text }) => source && namedImport.exec(text)?.[3] === source)?.startPosition ?? {};
  const earlier = namedImport.exec(lines[row] ?? '')?.[2];
  const joined = `${opening}${`${earlier}, ${names}`.split(', ').sort().join(', ')}${source}`;
  if (!earlier || joined.length > longestImport) return false;
  lines[row] = joined;
  return true;
}

/** The line after which a new import goes: the last of the imports and directives that the file starts with. */
export function lineForImports(root: SyntaxNode): number {
  const statements = root.namedChildren.filter(({ type }) => type !== 'comment');
  const end = statements.findIndex((node) => !isImport(node) && !/^(['"]use |#!)/.test(node.text));
  const last = (end < 0 ? statements : statements.slice(0, end)).at(-1);
  return last ? lastLine(last) : 0;
}

function specifierOf(from: string, file: string, { ending, usesRequire }: TestStyle): string {
  if (!isAbsolute(from)) return from;
  const path = portablePath(dirname(file), from).replace(/^(?!\.\.\/)/, './');
  const extension = extname(path);
  if (!isTypeScript(path)) return usesRequire && extension === '.js' ? path.slice(0, -3) : path;
  if (ending === 'source') return path;
  const isNeeded = ending === 'compiled' || /^\.[cm]/.test(extension);
  return path.slice(0, -extension.length) + (isNeeded ? extension.replace(/tsx?$/, 'js') : '');
}

/** How a test gets at what a module knows by this name. Undefined if it cannot. */
export function importFor({ from, name }: Pick<TestImport, 'from' | 'name'>, modules: Modules): TestImport | undefined {
  const { exports, imports } = modules.namesOf(from);
  const imported = imports.get(name);
  const source = imported ? (modules.resolve(imported.module, from) ?? imported.module) : from;
  const exported = imported ? imported.name.replace('*', 'default') : exports.get(name);
  if (!exported) return undefined;
  return { from: source, name, isDefault: exported === 'default', ...(exported !== name && { exported }) };
}
