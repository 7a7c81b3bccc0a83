import type { Project } from '../../merging';
import type { PlainNode } from '../plain-tree';
import type { StructureRules } from '../rules';
import type { Copy } from './copy';
import type { TextEdit } from './layout';
import type { Plan } from './plan';
import type { Source, Variable } from './source';

/** What merging must know of one language. */
export interface Dialect {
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
  /** The same text for two names from outside if they mean the same in both copies. */
  meaningOf(leaf: PlainNode, copy: Copy, project: Project): string;
  /** Where a parameter cannot stand for a constant or a name. */
  fixedPlaces: RegExp;
  /** How the words of a new name are joined. */
  spell(words: string[]): string;
  /** Whether the others could call this function, given that all have the same parameters. */
  isCallable(copy: Copy, plan: Plan): boolean;
  /** Matches the code whose imports do not run when the file is loaded. */
  lateImports?: RegExp;
  /** Why a copy in another file must not call a function in this copy's. */
  whyNotHome(home: Copy, others: Copy[], project: Project): string | undefined;
  /** The name of the function that all copies then call, and each file's edits. It may refuse. */
  write(plan: Plan, project: Project): { name: string; edits: Map<Source, TextEdit[]> };
  /** The statement or the part of one that brings in a name, and nothing else that is used. */
  importOf(
    declaration: PlainNode,
    source: Source,
  ): { statement: PlainNode; item: PlainNode; items: PlainNode[] } | undefined;
}
