import { loadGrammar } from '../../../syntax/grammar';
import type { Project } from '../../merging';
import type { Span } from '../../structure';
import { copyTree, type PlainNode, type PlainTree } from '../plain-tree';
import { isAt, type StructureRules } from '../rules';
import { ancestors, descendants, refuse } from './nodes';

/** How a language declares, finds and imports names. */
export interface Naming {
  rules: StructureRules;
  grammarOf(path: string): string;
  /** Whatever has a `return` of its own. */
  callable: RegExp;
  /** The scope in which a name declares itself. Undefined for a mere use. */
  scopeOf(leaf: PlainNode, source: Source): PlainNode | undefined;
  /** Tells apart names that do not hide each other. Undefined for a word that is no reference. */
  keyOf(leaf: PlainNode, source: Source): string | undefined;
  /** Whether a use can mean a variable of a scope around it. */
  sees(leaf: PlainNode, variable: Variable): boolean;
  /** Whether it lives for the whole of its function, wherever it is declared. */
  isHoisted(variable: Variable, source: Source): boolean;
  /** The same text for two names from outside if they mean the same in both files. */
  meaningOf(leaf: PlainNode, source: Source, project: Project): string;
  /** Where a parameter cannot stand for a constant or a name. */
  fixedPlaces: RegExp;
  /** Whether the field or method that this word names could be looked up by a name that is handed over. */
  isMemberByName?(leaf: PlainNode, source: Source): boolean;
  /** A new function may stand in a block, where it sees and assigns the variables around it. */
  nests?: boolean;
  /** How the words of a new name are joined. */
  spell(words: string[]): string;
  /** Matches the code whose imports do not run when the file is loaded. */
  lateImports?: RegExp;
  /** The statement or the part of one that brings in a name, and nothing else that is used. */
  importOf(
    declaration: PlainNode,
    source: Source,
  ): { statement: PlainNode; item: PlainNode; items: PlainNode[] } | undefined;
}

export interface Variable {
  name: string;
  scope: PlainNode;
  declarations: PlainNode[];
  /** Its declarations too, in the order of the text. */
  uses: PlainNode[];
  /** It belongs to a function, and not to a class or the file. */
  isLocal: boolean;
}

/** A file, with each name joined to its declaration. */
export class Source {
  /** By the index of their tokens. The end of a block that indentation marks has none. */
  readonly leaves: (PlainNode | undefined)[] = [];
  readonly variables = new Map<PlainNode, Variable>();
  private readonly scopes = new Map<PlainNode, Map<string, Variable>>();

  private constructor(
    readonly path: string,
    readonly text: string,
    readonly tree: PlainTree,
    readonly root: PlainNode,
    readonly dialect: Naming,
  ) {
    for (const node of descendants(root)) {
      if (node.children.length === 0 && node.from < node.to && node.start < node.end) this.leaves[node.from] = node;
    }
    const names = this.leaves.flatMap((leaf) => (leaf && this.isName(leaf) ? [leaf] : []));
    for (const leaf of names) this.declare(leaf);
    for (const leaf of names) {
      const variable = this.variables.get(leaf) ?? this.lookUp(leaf);
      if (variable) this.variables.set(leaf, variable).get(leaf)?.uses.push(leaf);
    }
  }

  static async read(path: string, text: string, dialect: Naming): Promise<Source> {
    const tree = await parse(path, text, dialect);
    if (tree.hasError || !tree.root)
      refuse('A file of these copies does not parse as a whole.', 'Mend its syntax first.');
    return new Source(path, text, tree, tree.root, dialect);
  }

  textOf({ start, end }: Span): string {
    return this.text.slice(start, end);
  }

  isName(leaf: PlainNode): boolean {
    return this.tree.tokens[leaf.from]?.kind === 'name' && this.dialect.keyOf(leaf, this) !== undefined;
  }

  /** Whether this use gives its variable a value. */
  writes(leaf: PlainNode): boolean {
    return (
      this.isTarget(leaf) ||
      (this.variables.get(leaf)?.declarations.includes(leaf) ?? false) ||
      this.tree.tokens[leaf.from]?.binds === true
    );
  }

  reads(leaf: PlainNode): boolean {
    return (
      !this.writes(leaf) ||
      /^(augmented_|update_)/.test(leaf.parent?.type ?? '') ||
      /^.+=$/.test(leaf.parent?.children[1]?.type ?? '')
    );
  }

  /** What the file declares at its top under this name. */
  topLevel(name: string): Variable | undefined {
    return this.scopes.get(this.root)?.get(name);
  }

  private isTarget({ parent, field }: PlainNode): boolean {
    return isAt(this.dialect.rules.targets, parent?.type ?? '', field);
  }

  private declare(leaf: PlainNode): void {
    const [scope, key] = [this.dialect.scopeOf(leaf, this), this.dialect.keyOf(leaf, this)];
    if (!scope || key === undefined) return;
    const known = this.scopes.get(scope) ?? new Map<string, Variable>();
    const isLocal =
      [scope, ...ancestors(scope)].some(({ type }) => this.dialect.callable.test(type)) && !/^class_/.test(scope.type);
    const variable = known.get(key) ?? { name: this.textOf(leaf), scope, declarations: [], uses: [], isLocal };
    variable.declarations.push(leaf);
    this.scopes.set(scope, known.set(key, variable));
    this.variables.set(leaf, variable);
  }

  private lookUp(leaf: PlainNode): Variable | undefined {
    const key = this.dialect.keyOf(leaf, this) ?? '';
    for (let scope = leaf.parent; scope; scope = scope.parent) {
      const variable = this.scopes.get(scope)?.get(key);
      if (variable && this.dialect.sees(leaf, variable)) return variable;
    }
    return undefined;
  }
}

export const parse = async (path: string, text: string, { grammarOf, rules }: Naming): Promise<PlainTree> =>
  (await loadGrammar(grammarOf(path))).read(text, (root) => copyTree(root, text, rules));
