import type { Language } from 'web-tree-sitter';
import type { TokenKind } from '../structure';
import type { StructureRules } from './rules';

const punctuation = new Set(['(', ')', '[', ']', '{', '}', ',', ';', ':', '.', '?.', '${', '`']);
const unseen = new Set(['comment', 'line_comment', 'block_comment', 'html_comment', 'line_continuation']);
const commonExpression =
  /^(attribute|member_expression|field_access|subscript|comparison_operator|expression_statement)$/;

/** What a node's type settles. */
export interface Traits {
  type: string;
  named: boolean;
  /** Of its token. Undefined where the text decides. */
  kind: TokenKind | undefined;
  isUnseen: boolean;
  isFunction: boolean;
  isClass: boolean;
  isLoop: boolean;
  isIdentifier: boolean;
  isLiteral: boolean;
  isStatement: boolean;
  closesBlock: boolean;
  /** Whether only an analysis, and no listing of functions, reads the fields of its children. */
  hasInnerFields: boolean;
}

export const kindOfWord = (word: string): TokenKind =>
  punctuation.has(word) ? 'punctuation' : /^\w/.test(word) ? 'keyword' : 'operator';

const known = new Map<Language, Traits[]>();

/** Looks up a grammar's traits by the id of a type. */
export function traitsIn(language: Language, rules: StructureRules): (id: number) => Traits {
  const table =
    known.get(language) ??
    Array.from(language.types, (type = 'ERROR', id) => traitsOf(type, language.nodeTypeIsNamed(id), rules));
  known.set(language, table);
  const error = traitsOf('ERROR', true, rules);
  return (id) => table[id] ?? error;
}

function traitsOf(type: string, named: boolean, rules: StructureRules): Traits {
  const is = (types?: ReadonlySet<string>) => named && types?.has(type) === true;
  return {
    type,
    named,
    kind: !named ? kindOfWord(type) : is(rules.literals) ? 'literal' : type.includes('identifier') ? 'name' : undefined,
    isUnseen: unseen.has(type),
    isFunction: is(rules.functions),
    isClass: is(rules.classes),
    isLoop: (named && rules.roles[type] === 'loop') || is(rules.comprehensions),
    isIdentifier: named && type.endsWith('identifier') && !/^(scoped|nested)/.test(type),
    isLiteral: is(rules.literals),
    isStatement: type.endsWith('_statement'),
    closesBlock: rules.emptyBlock !== undefined && is(rules.blocks),
    hasInnerFields: [rules.calls, rules.lists, rules.binaries, rules.blocks].some(is) || commonExpression.test(type),
  };
}
