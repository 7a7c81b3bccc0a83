import { isPackageFile, type Resolver } from '../../../../engine/languages/typescript/resolver';
import { boundIn, dottedName, isCall, type Node, unexported, walk } from '../source/ast';
import { parseSource, type Source } from '../source/parse';

interface TypeDeclaration {
  source: Source;
  node: Node;
}

const declares = /^(TS(Interface|TypeAlias|Enum)Declaration|ClassDeclaration)$/;
const deepestExport = 8;

/** Finds the source of a class or an alias, through the imports and exports of the project's files. */
export class TypeNames {
  private readonly tables = new WeakMap<Source, Map<string, Node[]>>();

  constructor(private readonly resolver: Resolver) {}

  /** An interface may be declared more than once. */
  find(source: Source, dotted: string, depth = 0): TypeDeclaration[] {
    const [head = '', ...rest] = dotted.split('.');
    const own = this.tableOf(source).get(head) ?? this.tableOf(source).get(rest.at(-1) ?? '');
    if (own) return own.map((node) => ({ source, node }));
    for (const node of depth < deepestExport ? source.tree.body : []) {
      const from = 'source' in node && node.source ? node.source.value : requiredAs(head, node);
      const inOther = (name: string) => {
        const other = from === undefined ? source : this.read(from, source);
        return other ? this.find(other, name, depth + 1) : [];
      };
      if (node.type === 'VariableDeclaration' && from !== undefined) return inOther(dotted);
      if (node.type === 'ExportAllDeclaration' && inOther(dotted).length > 0) return inOther(dotted);
      for (const each of 'specifiers' in node ? (node.specifiers ?? []) : []) {
        const isExport = each.type === 'ExportSpecifier';
        if (dottedName('exported' in each ? each.exported : each.local) !== head) continue;
        if (/Namespace/.test(each.type)) return inOther(rest.join('.'));
        const name = isExport
          ? each.local.name
          : each.type === 'ImportSpecifier'
            ? dottedName(each.imported)
            : 'default';
        if (from !== undefined || name !== head) return inOther([name, ...rest].join('.'));
      }
    }
    return [];
  }

  /** The file at a path, unless it is the one that is at hand. */
  sourceAt(path: string, known: Source): Source | undefined {
    return path === known.path ? known : this.read(path, known);
  }

  private read(specifier: string, from: Source): Source | undefined {
    const path = this.resolver.resolve(specifier, from.path, ['.d.ts']);
    try {
      const isReadable = path && (/\.[cm]?tsx?$/.test(path) || (/\.[cm]?jsx?$/.test(path) && !isPackageFile(path)));
      return isReadable ? parseSource(path, this.resolver.read(path)) : undefined;
    } catch {
      return undefined;
    }
  }

  private tableOf(source: Source): Map<string, Node[]> {
    const known = this.tables.get(source);
    if (known) return known;
    const table = new Map<string, Node[]>();
    const add = (name: string | undefined, node: Node) => name && table.set(name, [...(table.get(name) ?? []), node]);
    walk(source.tree, (node) => {
      if (node.type === 'ExportDefaultDeclaration' && declares.test(node.declaration.type))
        add('default', unexported(node));
      if (declares.test(node.type) && 'id' in node && node.id) add(dottedName(node.id), node);
    });
    this.tables.set(source, table);
    return table;
  }
}

/** The module that a statement requires under this name. */
function requiredAs(name: string, statement: Node): string | undefined {
  const declarators = statement.type === 'VariableDeclaration' ? statement.declarations : [];
  const call = declarators.find(({ id }) => boundIn(id).some((each) => each.name === name))?.init ?? undefined;
  const [module] = isCall(call) && dottedName(call.callee) === 'require' ? call.arguments : [];
  return module?.type === 'StringLiteral' ? module.value : undefined;
}
