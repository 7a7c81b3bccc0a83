import type { Merging } from '../../merging';
import { extentOf } from '../../shared-structure/functions';
import type { Copy } from '../../shared-structure/merging/copy';
import type { Dialect } from '../../shared-structure/merging/dialect';
import { mergingFrom } from '../../shared-structure/merging/merge-copies';
import { importsOf, meaningInModule, whyNoImport } from '../../shared-structure/merging/modules';
import { camelCase } from '../../shared-structure/merging/names';
import { ancestors, closest, namedIn } from '../../shared-structure/merging/nodes';
import type { Source } from '../../shared-structure/merging/source';
import type { PlainNode } from '../../shared-structure/plain-tree';
import { refuseNewErrors } from './checked-types';
import { isModule, usesThis } from './modules';
import { grammarOf, rules } from './typescript-structure';
import { writeMerge } from './write-merge';

const callable =
  /^(function_declaration|generator_function(_declaration)?|function_expression|arrow_function|method_definition)$/;
const block = /^(statement_block|switch_body|for_statement|for_in_statement|program)$/;
const hoisting = new RegExp(`${callable.source}|^program$`);

function importOf(leaf: PlainNode, source: Source): ReturnType<Dialect['importOf']> {
  const statement = closest(leaf, /^(import_statement|lexical_declaration|variable_declaration)$/);
  if (!statement) return undefined;
  const isRequired = /^\w+\s[^=]+=\s*require\([^()]+\);?$/.test(source.textOf(statement));
  if (statement.type !== 'import_statement' && !isRequired) return undefined;
  const list = closest(leaf, /^(named_imports|object_pattern)$/);
  const item = list && [leaf, ...ancestors(leaf)].find(({ parent }) => parent === list);
  const clause = namedIn(closest(leaf, /^import_clause$/));
  if (list && item && (namedIn(list).length > 1 || clause.length < 2)) return { statement, item, items: namedIn(list) };
  const own = clause.find((node) => node === leaf || ancestors(leaf).includes(node)) ?? leaf;
  return { statement, item: own, items: clause.length > 0 ? clause : [own] };
}

/** The parameter list, declaration or clause that a name in a pattern belongs to. */
const ownerOf = (leaf: PlainNode): PlainNode | undefined =>
  ancestors(leaf).find(({ type }) => !/pattern$|_parameter$|^variable_declarator$/.test(type));

function scopeOf(leaf: PlainNode, source: Source): PlainNode | undefined {
  const { parent, field } = leaf;
  if (!parent) return undefined;
  if (closest(leaf, /^import_clause$/)) return source.root;
  if (field === 'name' && parent.type === 'type_parameter') return undefined;
  if (field === 'name' && /^(function_expression|generator_function|class)$/.test(parent.type)) return parent;
  if (field === 'name' && parent.type.endsWith('_declaration')) return closest(parent, block);
  const owner = source.tree.tokens[leaf.from]?.binds ? ownerOf(leaf) : undefined;
  if (owner?.type === 'formal_parameters') return owner.parent;
  if (owner?.type === 'arrow_function' || owner?.type === 'catch_clause') return owner;
  if (owner?.type === 'lexical_declaration') return closest(owner, block);
  const keyword = owner?.children.find(({ type }) => /^(var|let|const)$/.test(type))?.type;
  return keyword === 'var' ? closest(leaf, hoisting) : keyword ? owner : undefined;
}

const actsOnImport = ({ source }: Copy): boolean =>
  namedIn(source.root).some(
    ({ type, children: [first] }) =>
      /^(for|for_in|while|if|try)_statement$/.test(type) ||
      (type === 'expression_statement' && /^(call|await)_expression$/.test(first?.type ?? '')),
  );

const dialect: Dialect = {
  rules,
  grammarOf,
  callable,
  scopeOf,
  keyOf(leaf, source) {
    const { type, parent } = leaf;
    const isForeign = parent?.type === 'import_specifier' && namedIn(parent).at(-1) !== leaf;
    const isTag = /^jsx_\w+_element$/.test(parent?.type ?? '') && /^[a-z]/.test(source.textOf(leaf));
    return isForeign || isTag || /^(statement|private_property)_identifier$/.test(type)
      ? undefined
      : source.textOf(leaf);
  },
  sees: () => true,
  isHoisted: ({ declarations }) =>
    declarations.some((leaf) => ownerOf(leaf)?.children.some(({ type }) => type === 'var')),
  meaningOf: (leaf, source, project) =>
    /^(require|module|exports|__dirname|__filename)$/.test(source.textOf(leaf))
      ? source.path
      : meaningInModule(leaf, source, project),
  fixedPlaces: new RegExp(
    [
      String.raw`\b(type_annotation|type_arguments|literal_type|type_query|decorator|enum_body|jsx_closing_element) `,
      '^jsx_(opening|self_closing)_element |^template_string call_expression ',
    ].join('|'),
  ),
  isMemberByName: ({ type, parent }, source) =>
    type === 'property_identifier' &&
    parent?.type === 'member_expression' &&
    !/^jsx_\w+_element$/.test(closest(parent, /^(?!member_expression$)/)?.type ?? '') &&
    // A bundler replaces these by their text.
    !/^(process\.env|import\.meta)\b/.test(source.textOf(parent)),
  nests: true,
  spell: camelCase,
  isCallable(copy, { copies }) {
    const { parent } = extentOf(copy.holder);
    const isAlone = copies.every(({ source }) => source === copy.source);
    const isExported = parent?.type === 'export_statement' && !parent.children.some(({ type }) => type === 'default');
    const variable = copy.source.topLevel(copy.original.name);
    const isSteady = variable?.uses.filter((use) => copy.source.writes(use)).length === 1;
    return isSteady && !usesThis(copy) && (isExported || (isAlone && parent === copy.source.root));
  },
  lateImports: /^(import|export) type\s[^'"=]*['"].*$/gm,
  whyNotHome(home, others, project) {
    const kindOf = ({ source }: Copy) => `${isModule(source)} ${/\.[cm]?tsx?$/.test(source.path)}`;
    if (others.some((copy) => kindOf(copy) !== kindOf(home)))
      return 'The files are not all of one kind: TypeScript or JavaScript, and ES modules or CommonJS.';
    const directive = ({ source }: Copy) => /^\s*['"]use (client|server)['"]/m.exec(source.text)?.[1];
    if (directive(home) === 'server' || others.some((copy) => directive(home) && !directive(copy)))
      return `The file of ${home.original.name} runs on one side of the network alone.`;
    const isNew = others.some(({ source }) => !importsOf(source.path, project, dialect).includes(home.source.path));
    if (isNew && actsOnImport(home)) return `The file of ${home.original.name} runs code when it is imported.`;
    // A module's functions exist before any of its code runs, so a circle that is there already does no harm.
    return !isNew && isModule(home.source) ? undefined : whyNoImport(home, others, project);
  },
  check: (texts, { files }) => refuseNewErrors(texts, files),
  write: writeMerge,
  importOf,
};

export const typescriptMerging: Merging = mergingFrom(dialect);
