import { dirname, join } from 'node:path';
import type { SyntaxNode } from '../../../syntax/grammar';
import type { Workspace } from '../../../workspace/workspace';
import { loadReader, type ReadTree } from '../parse';

/** The names at the top of a module, in either module system. */
interface ModuleNames {
  /** Those that it declares and that exist at run time. */
  values: Set<string>;
  /** Its classes, interfaces, enums and type aliases. */
  types: Set<string>;
  /** By local name. `name` is `default`, or `*` for the whole module. */
  imports: Map<string, { module: string; name: string; isType: boolean }>;
  /** The modules whose every export it passes on. */
  passesOn: string[];
  /** What a local name is exported as. All of `module.exports` counts as `default`. */
  exports: Map<string, string>;
}

const endings = ['', '.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs', '.d.ts', '/index.ts', '/index.js'];
const mostHops = 6;
const textAt = (node: SyntaxNode | null | undefined, field: string) => node?.childForFieldName(field)?.text;

/** Reads each of a project's modules once. */
export class Modules {
  private readonly known = new Map<string, ModuleNames>();

  private constructor(
    private readonly workspace: Workspace,
    readonly read: ReadTree,
  ) {}

  static async of(workspace: Workspace): Promise<Modules> {
    return new Modules(workspace, await loadReader());
  }

  namesOf(path: string): ModuleNames {
    const names = this.known.get(path) ?? this.read(this.workspace.read(path) ?? '', readNames);
    this.known.set(path, names);
    return names;
  }

  /** Undefined for a package. The usual aliases, `@/` and `~/`, are looked for in the project and its `src`. */
  resolve(specifier: string, from: string): string | undefined {
    const { project } = this.workspace;
    const isAlias = /^[@~#]\//.test(specifier);
    const folders = isAlias ? [join(project, 'src'), project] : specifier.startsWith('.') ? [dirname(from)] : [];
    return folders
      .map((folder) => join(folder, isAlias ? specifier.slice(2) : specifier))
      .flatMap((base) => [base, ...endings.map((ending) => join(base.replace(/\.[cm]?jsx?$/, '') + ending))])
      .find((path) => this.workspace.read(path) !== undefined);
  }

  /** Follows imports from a name in one module to the module that declares it, and its name there. */
  declarationOf(name: string, path: string, hops = 0): { path: string; name: string } | undefined {
    const { values, types, imports } = this.namesOf(path);
    const [first = '', second] = name.split('.');
    const imported = imports.get(first);
    if (!imported) return values.has(name) || types.has(name) ? { path, name } : undefined;
    const other = this.resolve(imported.module, path);
    const wanted = imported.name === '*' ? (second ?? 'default') : imported.name;
    return other ? this.exportOf(wanted, other, hops + 1) : undefined;
  }

  exportOf(exported: string, path: string, hops = 0): { path: string; name: string } | undefined {
    if (hops > mostHops) return undefined;
    const { exports, passesOn, values } = this.namesOf(path);
    const local = [...exports].find(([, name]) => name === exported)?.[0];
    if (local) return this.declarationOf(local, path, hops) ?? (values.has(local) ? undefined : { path, name: local });
    return passesOn
      .flatMap((module) => this.resolve(module, path) ?? [])
      .map((other) => this.exportOf(exported, other, hops + 1))
      .find((found) => found !== undefined);
  }
}

export function readNames(root: SyntaxNode): ModuleNames {
  const names: ModuleNames = {
    values: new Set(),
    types: new Set(),
    imports: new Map(),
    passesOn: [],
    exports: new Map(),
  };
  for (const statement of root.namedChildren) {
    if (statement.type === 'import_statement') readImport(statement, names);
    else if (statement.type === 'export_statement') readExport(statement, names);
    else if (statement.type === 'expression_statement') readAssignedExports(statement.firstNamedChild, names);
    else readDeclaration(statement, names);
  }
  return names;
}

function readDeclaration(node: SyntaxNode, { values, types, imports }: ModuleNames): string[] {
  const name = textAt(node, 'name');
  if (name) {
    if (/class|interface|enum|type_alias/.test(node.type)) types.add(name);
    if (/class|enum|function(_declaration|_expression)/.test(node.type)) values.add(name);
    return [name];
  }
  return node.namedChildren
    .filter(({ type }) => type === 'variable_declarator')
    .flatMap((declarator) => {
      const pattern = declarator.childForFieldName('name');
      const [, module, member] =
        /^require\(['"](.+)['"]\)(?:\.([\w$]+))?$/.exec(textAt(declarator, 'value') ?? '') ?? [];
      const parts = pattern?.type === 'object_pattern' ? pattern.namedChildren : pattern ? [pattern] : [];
      return parts.flatMap((part) => {
        const local = textAt(part, 'value') ?? part.text;
        if (!/^[\p{L}\d_$]+$/u.test(local)) return [];
        const whole = member ?? '*';
        if (!module) values.add(local);
        else
          imports.set(local, {
            module,
            name: part === pattern ? whole : (textAt(part, 'key') ?? local),
            isType: false,
          });
        return [local];
      });
    });
}

function readImport(node: SyntaxNode, { imports }: ModuleNames): void {
  const module = textAt(node, 'source')?.slice(1, -1);
  const clause = node.namedChildren.find(({ type }) => type === 'import_clause');
  if (!module || !clause) return;
  const isType = /^import\s+type\b/.test(node.text);
  for (const part of clause.namedChildren) {
    if (part.type === 'identifier') imports.set(part.text, { module, name: 'default', isType });
    if (part.type === 'namespace_import') imports.set(part.lastChild?.text ?? '', { module, name: '*', isType });
  }
  for (const each of clause.descendantsOfType('import_specifier')) {
    const name = textAt(each, 'name') ?? '';
    imports.set(textAt(each, 'alias') ?? name, { module, name, isType: isType || /^type\s/.test(each.text) });
  }
}

function readExport(node: SyntaxNode, names: ModuleNames): void {
  const module = textAt(node, 'source')?.slice(1, -1);
  const isDefault = /^export\s*(default\b|=)/.test(node.text);
  const inner = node.childForFieldName('declaration') ?? node.childForFieldName('value') ?? node.lastNamedChild;
  if (module && /^export\s*\*\s*from/.test(node.text)) names.passesOn.push(module);
  if (inner?.type === 'identifier') exportAs(inner.text, 'default', names);
  else if (inner) for (const name of readDeclaration(inner, names)) exportAs(name, isDefault ? 'default' : name, names);
  for (const each of node.namedChildren.find(({ type }) => type === 'export_clause')?.namedChildren ?? []) {
    const name = textAt(each, 'name') ?? '';
    const exported = textAt(each, 'alias') ?? name;
    // What is only passed on has no value in this module.
    if (module) names.imports.set(exported, { module, name, isType: true });
    exportAs(module ? exported : name, exported, names);
  }
}

function readAssignedExports(assignment: SyntaxNode | null, names: ModuleNames): void {
  const match = /^(?:module\.exports|exports(?=\.))(?:\.([\w$]+))?$/.exec(textAt(assignment, 'left') ?? '');
  const value = assignment?.childForFieldName('right');
  if (!match || !value) return;
  const [, member] = match;
  if (value.type === 'object' && !member) {
    for (const each of value.namedChildren)
      exportAs(textAt(each, 'value') ?? each.text, textAt(each, 'key') ?? each.text, names);
  } else {
    const local = value.type === 'identifier' ? value.text : (member ?? textAt(value, 'name'));
    if (local) exportAs(local, member ?? 'default', names);
  }
}

/** A name of its own is the plainer one to import by. */
function exportAs(local: string, exported: string, { exports }: ModuleNames): void {
  if (exports.get(local) !== local) exports.set(local, exported);
}
