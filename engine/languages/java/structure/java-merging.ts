import { dirname } from 'node:path';
import type { Merging } from '../../merging';
import type { Copy } from '../../shared-structure/merging/copy';
import type { Dialect } from '../../shared-structure/merging/dialect';
import { mergingFrom } from '../../shared-structure/merging/merge-copies';
import { camelCase } from '../../shared-structure/merging/names';
import { closest, descendants, hasWord } from '../../shared-structure/merging/nodes';
import type { Source } from '../../shared-structure/merging/source';
import type { PlainNode } from '../../shared-structure/plain-tree';
import { rules } from './java-structure';
import { classOf, modifiersOf, writeMerge } from './write-merge';

const scopeTypes = [
  'block|constructor_body|switch_block|(enhanced_)?for_statement|catch_clause|lambda_expression',
  'try_with_resources_statement|(method|constructor|record)_declaration',
  '(class|interface|enum)_body|program',
].join('|');
const scopes = new RegExp(`^(${scopeTypes})$`);
const isMethod = ({ field, parent }: PlainNode): boolean =>
  field === 'name' && /^method_(invocation|declaration)$/.test(parent?.type ?? '');

function importOf(leaf: PlainNode, source: Source): ReturnType<Dialect['importOf']> {
  const statement = closest(leaf, /^import_declaration$/);
  return statement && source.leaves[statement.to - 2] === leaf
    ? { statement, item: statement, items: [statement] }
    : undefined;
}

function scopeOf(leaf: PlainNode, source: Source): PlainNode | undefined {
  const { parent, field } = leaf;
  if (importOf(leaf, source)) return source.root;
  if (
    parent &&
    field === 'name' &&
    /^(method|class|interface|enum|record)_declaration$|^enum_constant$/.test(parent.type)
  )
    return closest(parent, scopes);
  return source.tree.tokens[leaf.from]?.binds || (parent?.type === 'type_pattern' && leaf.type === 'identifier')
    ? closest(leaf, scopes)
    : undefined;
}

/** A name that nothing in the file declares is a type of the package, or is inherited. */
function meaningOf(leaf: PlainNode, source: Source): string {
  const word = source.textOf(leaf);
  const [declaration] = (source.variables.get(leaf) ?? source.topLevel(word))?.declarations ?? [];
  const imported = declaration && importOf(declaration, source);
  if (imported) return source.textOf(imported.statement);
  if (declaration?.parent?.parent === source.root || (!declaration && /^[A-Z]\w*[a-z]|^[A-Z]$/.test(word))) return word;
  return `${source.path} ${(declaration ?? closest(leaf, /^(class|interface|enum)_body$/))?.start}`;
}

const dialect: Dialect = {
  rules,
  grammarOf: () => 'java',
  callable: /^((compact_)?constructor_declaration|method_declaration|lambda_expression)$/,
  scopeOf,
  keyOf(leaf, source) {
    const isLabel = /^(labeled|break|continue)_statement$/.test(leaf.parent?.type ?? '');
    if (isLabel || source.tree.tokens[leaf.from - 1]?.text === '::') return undefined;
    return source.textOf(leaf) + (isMethod(leaf) ? '()' : '');
  },
  sees: (leaf, { isLocal, declarations: [first] }) => !isLocal || (first?.start ?? 0) < leaf.start,
  isHoisted: () => false,
  meaningOf,
  fixedPlaces: /\b(switch_label|annotation\w*) /,
  spell: camelCase,
  isCallable(home, { copies }) {
    const modifiers = modifiersOf(home.holder);
    const isAlone = copies.every((copy) => classOf(copy) === classOf(home));
    const isOverloaded =
      (home.source.variables.get(home.holder.children.find(({ field }) => field === 'name') ?? home.holder)
        ?.declarations.length ?? 0) > 1;
    const isTop = classOf(home)?.parent?.parent === home.source.root;
    const isOpen =
      isTop &&
      !hasWord(modifiers, 'private') &&
      !descendants(modifiers ?? home.holder).some(({ type }) => type.endsWith('annotation'));
    return hasWord(modifiers, 'static') && !hasWord(modifiers, 'synchronized') && !isOverloaded && (isAlone || isOpen);
  },
  whyNotHome(home, others) {
    const packageOf = ({ source }: Copy) => /^package\s+([\w.]+)/m.exec(source.text)?.[1];
    const isApart = (copy: Copy) =>
      packageOf(copy) !== packageOf(home) ||
      (!copy.original.isTest && dirname(copy.source.path) !== dirname(home.source.path));
    if (others.some(isApart))
      return 'The copies are in different packages, so the shared method would have to become public.';
    const initialises = home.source.leaves.some((leaf) => leaf?.parent?.type === 'static_initializer');
    return initialises ? `The class of ${home.original.name} runs code when it is first used.` : undefined;
  },
  write: writeMerge,
  importOf,
};

export const javaMerging: Merging = mergingFrom(dialect);
