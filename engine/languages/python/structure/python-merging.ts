import type { Merging } from '../../merging';
import { bodyOf } from '../../shared-structure/functions';
import type { Copy } from '../../shared-structure/merging/copy';
import type { Dialect } from '../../shared-structure/merging/dialect';
import { mergingFrom } from '../../shared-structure/merging/merge-copies';
import { importsOf, meaningInModule, whyNoImport } from '../../shared-structure/merging/modules';
import { ancestors, closest, holds, namedIn } from '../../shared-structure/merging/nodes';
import type { Source } from '../../shared-structure/merging/source';
import { childAt, type PlainNode } from '../../shared-structure/plain-tree';
import { rules } from './python-structure';
import { writeMerge } from './write-merge';

const scopes = /^(function_definition|lambda|class_definition|module)$/;
const comprehension = /_comprehension$|^generator_expression$/;

function importOf(leaf: PlainNode): ReturnType<Dialect['importOf']> {
  const statement = closest(leaf, /^import_(from_)?statement$/);
  const items = statement?.children.filter(({ field }) => field === 'name') ?? [];
  const item = items.find(({ type, children }) => (type === 'aliased_import' ? children.at(-1) : children[0]) === leaf);
  return statement && item && { statement, item, items };
}

function scopeOf(leaf: PlainNode, source: Source): PlainNode | undefined {
  const isCaptured =
    leaf.parent?.parent?.type === 'case_pattern' ||
    (/^(splat|as)_pattern$/.test(leaf.parent?.type ?? '') && closest(leaf, /^case_pattern$/));
  const isUnpacked =
    /^(tuple|list)$/.test(leaf.parent?.type ?? '') && leaf.parent?.parent?.type === 'as_pattern_target';
  if (!source.tree.tokens[leaf.from]?.binds && !importOf(leaf) && !isCaptured && !isUnpacked) return undefined;
  const clause = closest(leaf, /^for_in_clause$/);
  if (clause && holds(childAt(clause, 'left') ?? clause, leaf)) return closest(leaf, comprehension);
  const scope = closest(
    leaf.field === 'name' && leaf.parent?.type.endsWith('_definition') ? leaf.parent : leaf,
    scopes,
  );
  const word = source.textOf(leaf);
  const isOuter = ({ type, children }: PlainNode) =>
    /^(global|nonlocal)_statement$/.test(type) && children.some((each) => source.textOf(each) === word);
  return scope && scope.type !== 'module' && namedIn(bodyOf(scope)).some(isOuter) ? undefined : scope;
}

const isTarget = (node: PlainNode | undefined): boolean =>
  /^(tuple|list|expression_list|parenthesized_expression)$/.test(node?.parent?.type ?? '')
    ? isTarget(node?.parent)
    : (/^(left|alias)$/.test(node?.field ?? '') && !/^(binary|boolean)_/.test(node?.parent?.type ?? '')) ||
      /pattern|^delete_statement$/.test(node?.parent?.type ?? '');

/** What it does when it is imported, beyond defining things. */
const actsOnImport = ({ source }: Copy): boolean =>
  namedIn(source.root).some(
    (node) =>
      /^(for|while|with|raise|assert)_statement$/.test(node.type) ||
      (node.type === 'expression_statement' && node.children[0]?.type === 'call'),
  );

const dialect: Dialect = {
  rules,
  grammarOf: () => 'python',
  callable: /^(function_definition|lambda)$/,
  scopeOf,
  keyOf: (leaf, source) => (closest(leaf, /^(future_)?import_/) && !importOf(leaf) ? undefined : source.textOf(leaf)),
  sees(leaf, { scope }) {
    // The first iterable of a comprehension, and a function's defaults, are worked out in the scope around it.
    const clause = comprehension.test(scope.type)
      ? scope.children.find(({ type }) => type === 'for_in_clause')
      : undefined;
    if (clause) return !holds(childAt(clause, 'right') ?? clause, leaf);
    if (scope.type === 'class_definition')
      return ancestors(leaf).find((node) => scopes.test(node.type) && holds(bodyOf(node), leaf)) === scope;
    return holds(bodyOf(scope), leaf);
  },
  isHoisted: () => true,
  meaningOf: (leaf, source, project) =>
    /^__\w+__$/.test(source.textOf(leaf)) ? source.path : meaningInModule(leaf, source, project),
  fixedPlaces: /\b(case_pattern|concatenated_string|type|format_specifier|interpolation|decorator|import\w*) /,
  // `setattr` reads badly, and a name with two underscores is spelled otherwise within its class.
  isMemberByName: (leaf, source) =>
    leaf.field === 'attribute' &&
    !source.textOf(leaf).startsWith('__') &&
    !isTarget(leaf.parent) &&
    !source.topLevel('getattr'),
  spell: (words) => words.join('_'),
  isCallable: ({ holder, source, original }) =>
    holder.parent === source.root && source.topLevel(original.name)?.declarations.length === 1 && !original.isTest,
  lateImports: /^(async def|def|class|if (\w+\.)?TYPE_CHECKING)\b.*\n(([ \t)].*)?\n)*/gm,
  whyNotHome(home, others, project) {
    const isNew = others.some(({ source }) => !importsOf(source.path, project, dialect).includes(home.source.path));
    if (isNew && actsOnImport(home)) return `The file of ${home.original.name} runs code when it is imported.`;
    return whyNoImport(home, others, project);
  },
  write: writeMerge,
  importOf,
};

export const pythonMerging: Merging = mergingFrom(dialect);
